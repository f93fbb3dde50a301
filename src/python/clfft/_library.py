"""Makes the library's plans from layouts in NumPy's terms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import pyopencl as cl

from . import _core
from ._arrays import DType, Layout, Shape, real_of


class Axis(NamedTuple):
    """A clfftAxis. Here the strides count bytes."""

    kind: int
    length: int
    in_stride: int
    out_stride: int
    in_length: int = 0
    out_length: int = 0
    filter_length: int = 0
    filter_origin: int = 0


def create(
    context: cl.Context,
    axes: Sequence[Axis],
    source: DType,
    target: DType,
    *,
    result: DType | None = None,
    in_place: bool = False,
    backward: bool = False,
    scale: float = 1.0,
) -> _core.Plan:
    """A plan from elements of the type `source` to those of `target`.

    If it is to store magnitudes, `result` is the type of what they are taken from.
    """
    result = target if result is None else result
    complex_layout = (
        _core.COMPLEX_INTERLEAVED if source.kind == result.kind else _core.HERMITIAN_INTERLEAVED
    )
    in_layout, out_layout = (
        complex_layout if dtype.kind == "c" else _core.REAL for dtype in (source, result)
    )
    counted = tuple(
        axis._replace(
            in_stride=axis.in_stride // source.itemsize,
            out_stride=axis.out_stride // target.itemsize,
        )
        for axis in axes
    )
    return _core.Plan(
        context,
        counted,
        layouts=(in_layout, out_layout),
        units=(source.itemsize, target.itemsize),
        double=real_of(target).itemsize == 8,
        half_input=source.itemsize == 2,
        in_place=in_place,
        backward=backward,
        scale=scale,
    )


def bake(
    queue: cl.CommandQueue,
    axes: Sequence[Axis],
    source: DType,
    target: DType,
    *,
    in_place: bool = False,
    backward: bool = False,
    scale: float = 1.0,
) -> _core.Plan:
    """The same, baked."""
    # NumPy allows more axes than the library does, but only if most of them have one element.
    # The first axis stays, since it is the one that a real transform halves.
    idle = (_core.AXIS_BATCH, _core.AXIS_FOURIER)
    kept = [axes[0], *(axis for axis in axes[1:] if axis.length > 1 or axis.kind not in idle)]
    plan = create(
        queue.context, kept, source, target, in_place=in_place, backward=backward, scale=scale
    )
    plan.bake(queue)
    return plan


def filter_layout(shape: Shape, dtype: DType, order: Sequence[int]) -> Layout:
    """Packed, with the axes from the fastest to the slowest in this order, as a plan wants it."""
    strides = [0] * len(shape)
    stride = dtype.itemsize
    for axis in order:
        strides[axis] = stride
        stride *= shape[axis]
    return Layout(shape, tuple(strides), dtype)
