"""scipy.signal's fftconvolve."""

from __future__ import annotations

import math
import threading
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, overload

import numpy as np
import pyopencl as cl
from numpy.typing import ArrayLike
from pyopencl.array import Array

from . import _core
from ._arrays import (
    DType,
    HostArray,
    Layout,
    LayoutKey,
    OnDevice,
    Results,
    Shape,
    as_array,
    check_fit,
    check_out,
    floating,
    layout_key,
    window,
)
from ._cache import cached, making_room
from ._elementwise import assign, scalar_name
from ._host import delivered, packed, result_for
from ._library import Axis, Effort, checked_effort, create, filter_layout, loads_as, without_idle
from ._problem import distinct_axes, integers
from ._process import calls, watch
from ._queues import checked, get_queue
from ._stages import Stage, Uploads

Mode: TypeAlias = Literal["full", "same", "valid"]


class _Geometry(NamedTuple):
    """The result is the part of the full convolution that has this shape, from these starts on."""

    axes: Shape  # where both inputs have several elements; the other axes are broadcast
    full: Shape
    starts: Shape
    shape: Shape
    dtype: DType


def _geometry(a: Layout, b: Layout, mode: str, given: Shape | None) -> _Geometry:
    rank = len(a.shape)
    if len(b.shape) != rank:
        raise ValueError(f"in1 and in2 need the same dimensionality: {a.shape} and {b.shape}")
    if 0 in a.shape + b.shape:
        return _Geometry((), (0,), (0,), (0,), np.dtype(np.float64))
    if rank == 0:
        return _Geometry((), (), (), (), np.promote_types(a.dtype, b.dtype))
    if given == ():
        raise ValueError("when provided, axes cannot be empty")
    pairs = [(int(m), int(k)) for m, k in zip(a.shape, b.shape, strict=True)]
    chosen = range(rank) if given is None else distinct_axes(given, rank)
    axes = tuple(sorted(axis for axis in chosen if 1 not in pairs[axis]))
    if any(i not in axes and m != k and 1 not in (m, k) for i, (m, k) in enumerate(pairs)):
        raise ValueError(f"incompatible shapes for in1 and in2: {a.shape} and {b.shape}")

    full = shape = tuple(m + k - 1 if i in axes else max(m, k) for i, (m, k) in enumerate(pairs))
    if mode == "same":
        shape = tuple(m for m, _ in pairs)
    elif mode == "valid":
        excess = [pairs[axis][0] - pairs[axis][1] for axis in axes]
        if excess and min(excess) < 0 < max(excess):
            raise ValueError(
                "For 'valid' mode, one must be at least as large as the other in every dimension"
            )
        shape = tuple(abs(m - k) + 1 if i in axes else full[i] for i, (m, k) in enumerate(pairs))
    elif mode != "full":
        raise ValueError(f"acceptable mode flags are 'valid', 'same', or 'full', not {mode!r}")
    starts = tuple((whole - part) // 2 for whole, part in zip(full, shape, strict=True))
    dtypes = (floating(a.dtype), floating(b.dtype)) if axes else (a.dtype, b.dtype)
    return _Geometry(axes, full, starts, shape, np.promote_types(*dtypes))


class _Convolution:
    """A convolution that is baked for the layouts of its arrays."""

    def __init__(
        self,
        queue: cl.CommandQueue,
        keys: tuple[LayoutKey, LayoutKey],
        out_key: LayoutKey | None,
        mode: str,
        axes: Shape | None,
        on_device: bool,
        effort: Effort,
    ) -> None:
        self.context = queue.context
        inputs = [Layout(*key) for key in keys]
        for x in inputs:
            scalar_name(x.dtype)
        geometry = self.geometry = _geometry(inputs[0], inputs[1], mode, axes)
        self.packed = Layout.packed(geometry.shape, geometry.dtype)
        self.results = Results(self.context, self.packed)
        out = self.packed if out_key is None else Layout(*out_key)
        check_fit(out, geometry.shape, geometry.dtype)
        self.uploads = Uploads()
        self.lock = threading.Lock()  # for the stages, and for the plan's filter
        self.route: _ByFilter | _Product
        if not geometry.axes:
            self.route = _Product(self.packed)
            return
        inputs = [x._replace(shape=self._part(x.shape)[1]) for x in inputs]
        # The smaller input is the cheaper filter. The second one always has the result's origin.
        first_will_do = all(geometry.starts[a] < inputs[0].shape[a] for a in geometry.axes)
        first = first_will_do and math.prod(inputs[0].shape) < math.prod(inputs[1].shape)
        self.route = _ByFilter(queue, geometry, inputs, 0 if first else 1, out, effort)
        if on_device:
            self.route.plan.bake(queue)

    def held_bytes(self) -> int:
        return self.route.held_bytes()

    def _part(self, shape: Shape) -> tuple[Shape, Shape]:
        """The starts and the shape of what counts of an input. "same" crops broadcast axes too."""
        geometry = self.geometry
        whole = [axis in geometry.axes or n == 1 for axis, n in enumerate(shape)]
        return (
            tuple(0 if whole[axis] else start for axis, start in enumerate(geometry.starts)),
            tuple(int(shape[axis]) if whole[axis] else n for axis, n in enumerate(geometry.shape)),
        )

    def enqueue(self, queue: cl.CommandQueue, inputs: Sequence[OnDevice], out: OnDevice) -> None:
        if 0 in self.geometry.shape:
            return
        parts = [window(x, *self._part(x.shape)) for x in inputs]
        with self.lock:
            self.route.enqueue(queue, parts, out)

    def compute(
        self, queue: cl.CommandQueue, inputs: Sequence[HostArray], out: HostArray | None
    ) -> HostArray:
        """The inputs have the layouts that it was made for."""
        parts = []
        for x in inputs if 0 not in self.geometry.shape else []:
            starts, shape = self._part(x.shape)
            parts.append(x[tuple(slice(a, a + n) for a, n in zip(starts, shape, strict=True))])
        if isinstance(self.route, _ByFilter):
            result = result_for(self.packed, parts[1 - self.route.filter_index], out)
            with self.lock:
                self.route.compute(queue, parts, result)
        else:
            result = np.empty(self.packed.shape, self.packed.dtype)
            if out is not None:
                check_fit(out, result.shape, result.dtype)
            if parts:
                np.multiply(parts[0], parts[1], out=result)
        return delivered(result, out)


class _Product:
    """With no axis to convolve along, the inputs are only multiplied."""

    def __init__(self, layout: Layout) -> None:
        self.stage = Stage(layout)  # since the output may overlap an input

    def held_bytes(self) -> int:
        return self.stage.held_bytes()

    def enqueue(self, queue: cl.CommandQueue, inputs: Sequence[OnDevice], out: OnDevice) -> None:
        product = self.stage.on(queue)
        assign(queue, product, *inputs)
        assign(queue, out, product)


def _copy(queue: cl.CommandQueue, x: OnDevice, stage: Stage | None) -> OnDevice:
    """`x` in the stage, if there is one."""
    if stage is None:
        return x
    copy = stage.on(queue)
    assign(queue, copy, x)
    return copy


class _ByFilter:
    """The library's own convolution, with one of the inputs as its filter."""

    def __init__(
        self,
        queue: cl.CommandQueue,
        geometry: _Geometry,
        inputs: list[Layout],
        filter_index: int,
        out: Layout,
        effort: Effort,
    ) -> None:
        dtype = geometry.dtype
        x, taps = inputs[1 - filter_index], inputs[filter_index]
        self.filter_index = filter_index

        def usable(layout: Layout) -> bool:
            return layout.dtype == dtype and layout.suits_library(dtype.itemsize)

        self.x_stage = self.out_stage = self.filter_stage = None
        if not (loads_as(x.dtype, dtype) and x.suits_library(x.dtype.itemsize)):
            self.x_stage = Stage(x := Layout.packed(x.shape, dtype))
        if not usable(out):
            self.out_stage = Stage(out := Layout.packed(out.shape, dtype))
        order = sorted(range(len(x.shape)), key=lambda a: (a not in geometry.axes, -a))
        wanted = filter_layout(taps.shape, dtype, order)
        if not usable(taps) or taps.steps != wanted.steps:
            self.filter_stage = Stage(wanted)
        axes = []
        for a in order:
            axis = Axis(_core.AXIS_BATCH, out.shape[a], x.steps[a], out.steps[a])
            axis = axis._replace(filter_length=taps.shape[a])
            if a in geometry.axes:
                axis = axis._replace(
                    kind=_core.AXIS_LINEAR_CONVOLUTION,
                    length=max(x.shape[a], out.shape[a]),
                    in_length=x.shape[a],
                    out_length=out.shape[a],
                    filter_origin=geometry.starts[a],
                )
            axes.append(axis)
        self.plan = create(queue.context, without_idle(axes), x.dtype, dtype, effort=effort)
        self.order = order

    def held_bytes(self) -> int:
        parts = self.plan, self.x_stage, self.out_stage, self.filter_stage
        return sum(part.held_bytes() for part in parts if part is not None)

    def enqueue(self, queue: cl.CommandQueue, inputs: Sequence[OnDevice], out: OnDevice) -> None:
        taps = _copy(queue, inputs[self.filter_index], self.filter_stage)
        x = _copy(queue, inputs[1 - self.filter_index], self.x_stage)
        result = out if self.out_stage is None else self.out_stage.on(queue)
        self.plan.enqueue_filter(queue, taps)
        self.plan.enqueue(queue, x, result)
        if result is not out:
            assign(queue, out, result)

    def compute(self, queue: cl.CommandQueue, inputs: Sequence[HostArray], out: HostArray) -> None:
        taps = packed(inputs[self.filter_index].transpose(self.order[::-1]), out.dtype)
        x = inputs[1 - self.filter_index]
        if self.x_stage is not None:
            x = packed(x, out.dtype)
        self.plan.set_host_filter(taps.ctypes.data)
        self.plan.run_on_host(queue, x.ctypes.data, out.ctypes.data, False)


def _layout_on_device(x: Array | HostArray) -> LayoutKey:
    if isinstance(x, Array):
        return layout_key(x)
    as_it_is = x.dtype.kind in "biu" or x.dtype.char == "e"
    return Layout.packed(x.shape, x.dtype.newbyteorder("=") if as_it_is else floating(x.dtype))


@overload
def fftconvolve(
    in1: Array,
    in2: Array | ArrayLike,
    mode: Mode = ...,
    axes: int | Sequence[int] | None = ...,
    *,
    out: Array | None = ...,
    queue: cl.CommandQueue | None = ...,
    effort: Effort = ...,
) -> Array: ...


@overload
def fftconvolve(
    in1: ArrayLike,
    in2: Array,
    mode: Mode = ...,
    axes: int | Sequence[int] | None = ...,
    *,
    out: Array | None = ...,
    queue: cl.CommandQueue | None = ...,
    effort: Effort = ...,
) -> Array: ...


@overload
def fftconvolve(
    in1: ArrayLike,
    in2: ArrayLike,
    mode: Mode = ...,
    axes: int | Sequence[int] | None = ...,
    *,
    out: HostArray | None = ...,
    queue: cl.CommandQueue | None = ...,
    effort: Effort = ...,
) -> HostArray: ...


@making_room
def fftconvolve(
    in1: Any,
    in2: Any,
    mode: Mode = "full",
    axes: int | Sequence[int] | None = None,
    *,
    out: Any = None,
    queue: Any = None,
    effort: Effort = None,
) -> Any:
    """The linear convolution of two arrays: y[n] = sum of in1[j] in2[n - j].

    As scipy.signal.fftconvolve.

    Parameters
    ----------
    in1, in2
        PyOpenCL arrays or array-likes, with equally many dimensions.
    mode
        "full" for every overlap, "same" for the middle of that in the shape of `in1`, or "valid"
        for where one array covers the other.
    axes
        The axes to convolve along, all by default. The others are broadcast.
    out
        An array of the result's shape and dtype to store it in. It may overlap the inputs.
    queue
        By default the queue of the first PyOpenCL array, or `get_queue()` if there is none.
    effort
        "quick" takes slower kernels that many sizes share, so a new size seldom compiles.

    Returns
    -------
    A PyOpenCL array, which the call does not wait for, if either input is one. Otherwise NumPy's.
    """
    inputs = [x if isinstance(x, Array) else as_array(x) for x in (in1, in2)]
    resident = next((x for x in inputs if isinstance(x, Array)), None)
    if out is not None:
        check_out(out, on_device=resident is not None)
    keys = tuple(_layout_on_device(x) for x in inputs)
    out_key = layout_key(out) if isinstance(out, Array) else None
    with calls.lock:
        if queue is None:
            queue = get_queue() if resident is None else resident.queue
        else:
            queue = checked(queue)
        chosen = integers(axes, "axes")
        on_device = resident is not None
        entry = cached(
            _Convolution, queue, keys, out_key, mode, chosen, on_device, checked_effort(effort)
        )
        convolution = entry.plan
        pairs: list[tuple[Any, Layout]] = [
            (x, Layout(*key)) for x, key in zip(inputs, keys, strict=True)
        ]
        if resident is None:
            host = convolution.compute(queue, [packed(x, to.dtype) for x, to in pairs], out)
            entry.recount()
            return host[()] if out is None and host.ndim == 0 else host
        upload = convolution.uploads.copy
        operands = [x if isinstance(x, Array) else upload(queue.context, x, to) for x, to in pairs]
        out = convolution.results.new(queue, resident) if out is None else out
        convolution.enqueue(queue, operands, out)
        watch(queue)
        entry.recount()
    return out
