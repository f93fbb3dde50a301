"""fftshift and ifftshift."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Iterator
from typing import Any, NamedTuple, overload

import numpy as np
import pyopencl as cl
from numpy.typing import ArrayLike
from pyopencl.array import Array

from ._arrays import DType, HostArray, Layout, Results, View, as_array, layout_key
from ._cache import making_room
from ._elementwise import assign
from ._process import calls, watch
from ._queues import checked
from ._signatures import Integers


class _Part(NamedTuple):
    """Of an axis, as one or two axes of a copy. Starts and steps count the axis's elements."""

    lengths: tuple[int, ...]
    source: tuple[int, tuple[int, ...]]  # the start and the steps
    target: tuple[int, tuple[int, ...]]


def _parts(n: int, shift: int) -> Iterator[_Part]:
    """The copies that roll an axis."""
    if 2 * shift == n:  # one copy can swap equal halves, by stepping back from the second
        yield _Part((2, shift), (shift, (-shift, 1)), (0, (shift, 1)))
        return
    yield _Part((n - shift,), (0, (1,)), (shift, (1,)))
    if shift:
        yield _Part((shift,), (n - shift, (1,)), (0, (1,)))


def _view(x: Array, parts: tuple[_Part, ...], word: DType, is_target: bool) -> View:
    offset, shape, strides = x.offset, [x.dtype.itemsize // word.itemsize], [word.itemsize]
    for part, stride in zip(parts, x.strides, strict=True):
        start, steps = part.target if is_target else part.source
        offset += start * stride
        shape += part.lengths
        strides += [step * stride for step in steps]
    return View(x.base_data, offset, tuple(shape), tuple(strides), word, x.events)


def _shifts(shape: tuple[int, ...], axes: Any, sign: int) -> list[int]:
    """As in NumPy, an axis that is named twice is shifted twice."""
    rank = len(shape)
    if axes is None:
        axes = range(rank)
    shifts = [0] * rank
    for axis in map(operator.index, axes if np.iterable(axes) else [axes]):
        if not -rank <= axis < rank:
            raise IndexError(f"axis {axis} is out of range for {rank} dimensions")
        shifts[axis] = (shifts[axis] + sign * (shape[axis] // 2)) % max(shape[axis], 1)
    return shifts


@making_room
def _on_device(x: Array, axes: Any, sign: int, queue: cl.CommandQueue | None) -> Array:
    layout = Layout(*layout_key(x))
    shifts = _shifts(layout.shape, axes, sign)
    # Copying integers keeps every bit of any dtype, and needs no double precision.
    word = np.dtype(f"u{math.gcd(8, x.dtype.itemsize, x.offset, *layout.steps)}")
    with calls.lock:
        queue = checked(x.queue if queue is None else queue)
        packed = Layout.packed(layout.shape, layout.dtype, layout.is_fortran)
        out = Results(queue.context, packed).new(queue, x)
        for parts in itertools.product(*map(_parts, layout.shape, shifts)):
            assign(queue, _view(out, parts, word, True), _view(x, parts, word, False))
        watch(queue)
    return out


@overload
def fftshift(x: Array, axes: Integers = ..., *, queue: cl.CommandQueue | None = ...) -> Array: ...
@overload
def fftshift(
    x: ArrayLike, axes: Integers = ..., *, queue: cl.CommandQueue | None = ...
) -> HostArray: ...
def fftshift(x: Any, axes: Integers = None, *, queue: cl.CommandQueue | None = None) -> Any:
    """A copy of `x` with the frequency 0 in the middle of `axes`, by default of all.

    As scipy.fft.fftshift. A PyOpenCL array is copied in `queue`, by default its own, and the call
    does not wait. Anything else goes to NumPy.
    """
    if isinstance(x, Array):
        return _on_device(x, axes, 1, queue)
    return np.fft.fftshift(as_array(x), axes)


@overload
def ifftshift(x: Array, axes: Integers = ..., *, queue: cl.CommandQueue | None = ...) -> Array: ...
@overload
def ifftshift(
    x: ArrayLike, axes: Integers = ..., *, queue: cl.CommandQueue | None = ...
) -> HostArray: ...
def ifftshift(x: Any, axes: Integers = None, *, queue: cl.CommandQueue | None = None) -> Any:
    """The inverse of `fftshift`, with the same `x`, `axes` and `queue`."""
    if isinstance(x, Array):
        return _on_device(x, axes, -1, queue)
    return np.fft.ifftshift(as_array(x), axes)
