"""Arrays as the transforms see them."""

from __future__ import annotations

import math
import numbers
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
from numpy.typing import NDArray
from pyopencl.array import Array

from . import _pool

Shape: TypeAlias = tuple[int, ...]
DType: TypeAlias = np.dtype[Any]
HostArray: TypeAlias = NDArray[Any]


class Layout(NamedTuple):
    """All that a plan depends on. Strides count bytes."""

    shape: Shape
    strides: Shape
    dtype: DType
    misalignment: int = 0  # the offset modulo the size of an element

    def __str__(self) -> str:
        return f"the shape {self.shape}, strides {self.strides} and dtype {self.dtype}"

    @staticmethod
    def packed(shape: Shape, dtype: DType, fortran: bool = False) -> Layout:
        sizes = [max(length, 1) for length in shape]
        inner = (sizes[:axis] if fortran else sizes[axis + 1 :] for axis in range(len(shape)))
        return Layout(shape, tuple(dtype.itemsize * math.prod(part) for part in inner), dtype)

    @property
    def steps(self) -> Shape:
        """The strides, with 0 for any axis that has no second element."""
        pairs = zip(self.shape, self.strides, strict=True)
        return tuple(int(stride) if length > 1 else 0 for length, stride in pairs)

    @property
    def packed_bytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize

    @property
    def is_fortran(self) -> bool:
        """Whether it is contiguous in Fortran's order, and not in C's as well."""
        c, fortran = (Layout.packed(self.shape, self.dtype, order).steps for order in (False, True))
        return self.steps == fortran != c

    def suits_library(self, unit: int) -> bool:
        """Whether the strides and the offset are whole numbers of `unit` bytes."""
        return all(step % unit == 0 for step in (*self.steps, self.misalignment))


# A Layout as a plain tuple, which is faster to make, and equal to it.
LayoutKey: TypeAlias = tuple[Shape, Shape, DType, int]


def layout_key(x: OnDevice) -> LayoutKey:
    return x.shape, x.strides, x.dtype, x.offset % x.dtype.itemsize


class View(NamedTuple):
    """Part of a buffer. It stands in for a PyOpenCL array, which takes 20 times as long to make."""

    base_data: Any
    offset: int
    shape: Shape
    strides: Shape
    dtype: DType
    events: list[cl.Event]


OnDevice: TypeAlias = Array | View


def window(x: OnDevice, starts: Sequence[int], shape: Shape) -> View:
    """x[starts[0] : starts[0] + shape[0], ...]"""
    offset = x.offset + sum(start * step for start, step in zip(starts, x.strides, strict=True))
    return View(x.base_data, offset, shape, x.strides, x.dtype, x.events)


def temporary(context: cl.Context, layout: Layout) -> View:
    """Never from a memory pool, which would lend the memory again while kernels still use it."""
    return packed_view(context, layout, cl.mem_flags.READ_WRITE, None)


def packed_view(context: cl.Context, layout: Layout, flags: int, host: HostArray | None) -> View:
    size = layout.packed_bytes
    buffer = cl.Buffer(context, flags, size, host) if size else None
    return View(buffer, 0, layout.shape, layout.strides, layout.dtype, [])


class Results:
    """Makes new PyOpenCL arrays of one layout."""

    def __init__(self, context: cl.Context, layout: Layout) -> None:
        # With any `data`, nothing is allocated.
        model = Array(context, layout.shape, layout.dtype, strides=layout.strides, data=())
        self._model, self._attributes = model, vars(model)
        self._shelf = _pool.Shelf(context, model.nbytes) if model.nbytes else None

    def new(self, queue: cl.CommandQueue, like: Array) -> Array:
        if like.allocator is not None or self._shelf is None:
            array: Array = cl_array.empty_like(self._model, queue, like.allocator)
            return array
        # As copy.copy does it. Even empty_like would take as long as queuing the transform.
        array = Array.__new__(Array)
        array.__dict__ = self._attributes.copy()
        array.queue, array.base_data, array.events = queue, self._shelf.take(queue), []
        return array


def as_array(x: object) -> HostArray:
    """np.asarray(x), which would take any object for an array with no dimensions."""
    array = np.asarray(x)
    if array.ndim == 0 and array.dtype == object and not isinstance(array[()], numbers.Number):
        advice = ""
        if isinstance(x, cl.MemoryObjectHolder):
            advice = ": give it a shape with pyopencl.array.Array(queue, shape, dtype, data=buffer)"
        elif hasattr(x, "__dlpack__"):
            advice = ": if it is in the host's memory, numpy.from_dlpack converts it"
        raise TypeError(f"expected a NumPy or a PyOpenCL array, not {type(x).__name__}{advice}")
    return array


def check_out(out: object, on_device: bool) -> None:
    if not isinstance(out, Array if on_device else np.ndarray):
        library = "PyOpenCL" if on_device else "NumPy"
        raise TypeError(f"out must be a {library} array, like the input, not {type(out).__name__}")
    if isinstance(out, np.ndarray) and not out.flags.writeable:
        raise ValueError("out is read-only")


def check_fit(out: Layout | HostArray, shape: Shape, dtype: DType) -> None:
    if out.shape != shape:
        raise ValueError(f"out has the shape {out.shape}, but the result has {shape}")
    if out.dtype != dtype:
        raise TypeError(f"out has the dtype {out.dtype}, but the result has {dtype}")


def floating(dtype: DType) -> DType:
    """The type that SciPy computes in."""
    if dtype.kind not in "fc":
        return np.dtype(np.float64)
    if np.finfo(dtype).bits > 64:
        raise NotImplementedError(f"OpenCL has no {dtype}: convert it to double precision")
    return np.promote_types(dtype, np.float32)


def real_of(dtype: DType) -> DType:
    return np.dtype(f"f{dtype.itemsize // 2}") if dtype.kind == "c" else dtype


def complex_of(dtype: DType) -> DType:
    return np.promote_types(dtype, np.complex64)
