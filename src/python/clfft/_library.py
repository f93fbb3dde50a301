"""Makes the library's plans from layouts in NumPy's terms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pyopencl as cl

from . import _core
from ._arrays import DType, HostArray, Layout, Shape, real_of

# The real types that a plan converts as it loads them.
STORAGES: dict[DType, int] = {
    np.dtype(np.float16): _core.STORAGE_HALF,
    np.dtype(np.bool_): _core.STORAGE_UINT8,
    np.dtype(np.int8): _core.STORAGE_INT8,
    np.dtype(np.uint8): _core.STORAGE_UINT8,
    np.dtype(np.int16): _core.STORAGE_INT16,
    np.dtype(np.uint16): _core.STORAGE_UINT16,
    np.dtype(np.int32): _core.STORAGE_INT32,
    np.dtype(np.uint32): _core.STORAGE_UINT32,
}

Effort: TypeAlias = Literal["full", "quick"] | None  # None leaves it to CLFFT_EFFORT
_EFFORTS = {"full": _core.EFFORT_FULL, "quick": _core.EFFORT_QUICK}


def checked_effort(effort: Effort) -> Effort:
    if effort not in (None, *_EFFORTS):
        raise ValueError(f'effort must be "full", "quick" or None, not {effort!r}')
    return effort


def loads_as(stored: DType, computed: DType) -> bool:
    """Whether a plan that computes with one type can have an input of the other."""
    if stored == np.float16:
        return computed == np.float32
    return stored == computed or (stored in STORAGES and computed.kind == "f")


class Axis(NamedTuple):
    """A clfftAxis, with its starts and its weights. Here the strides count bytes."""

    kind: int
    length: int
    in_stride: int
    out_stride: int
    in_length: int = 0
    out_length: int = 0
    filter_length: int = 0
    filter_origin: int = 0
    starts: tuple[int, int] = (0, 0)
    weights: tuple[HostArray | None, HostArray | None] = (None, None)


def create(
    context: cl.Context,
    axes: Sequence[Axis],
    source: DType,
    target: DType,
    *,
    result: DType | None = None,
    halves: bool = False,
    in_place: bool = False,
    backward: bool = False,
    exponent_sign: int = -1,
    scale: float = 1.0,
    effort: Effort = None,
) -> _core.Plan:
    """A plan from elements of the type `source` to those of `target`.

    If it `halves`, its complex side is half of a spectrum. If it is to store magnitudes, `result`
    is the type of what they are taken from.
    """
    result = target if result is None else result
    complex_layout = _core.HERMITIAN_INTERLEAVED if halves else _core.COMPLEX_INTERLEAVED
    in_layout, out_layout = (
        complex_layout if dtype.kind == "c" else _core.REAL for dtype in (source, result)
    )
    counted = tuple(
        axis._replace(
            in_stride=axis.in_stride // source.itemsize,
            out_stride=axis.out_stride // target.itemsize,
        )[:8]
        for axis in axes
    )
    plan = _core.Plan(
        context,
        counted,
        layouts=(in_layout, out_layout),
        units=(source.itemsize, target.itemsize),
        double=real_of(target).itemsize == 8,
        in_storage=STORAGES.get(source, _core.STORAGE_FULL),
        in_place=in_place,
        backward=backward,
        scale=scale,
    )
    plan.set_exponent_sign(exponent_sign)
    if effort is not None:
        plan.set_effort(_EFFORTS[effort])
    for number, axis in enumerate(axis for axis in axes if axis.kind != _core.AXIS_BATCH):
        if any(axis.starts):
            plan.set_start(number, *axis.starts)
        for side, weights in zip((_core.INPUT, _core.OUTPUT), axis.weights, strict=True):
            if weights is not None:
                plan.set_weights(side, number, weights.tobytes())
    return plan


def without_idle(axes: Sequence[Axis]) -> list[Axis]:
    """NumPy allows more axes than the library does, but only if most of them have one element.

    The first axis stays, since it is the one that a real transform halves.
    """
    idle = (_core.AXIS_BATCH, _core.AXIS_FOURIER)
    return [axes[0], *(axis for axis in axes[1:] if axis.length > 1 or axis.kind not in idle)]


def filter_layout(shape: Shape, dtype: DType, order: Sequence[int]) -> Layout:
    """Packed, with the axes from the fastest to the slowest in this order, as a plan wants it."""
    strides = [0] * len(shape)
    stride = dtype.itemsize
    for axis in order:
        strides[axis] = stride
        stride *= shape[axis]
    return Layout(shape, tuple(strides), dtype)
