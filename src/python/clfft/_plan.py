"""The class for holding a plan."""

from __future__ import annotations

import contextlib
import inspect
import threading
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, overload

import numpy as np
import pyopencl as cl
from numpy.typing import ArrayLike
from pyopencl.array import Array

from ._arrays import DType, HostArray, Layout, LayoutKey, Shape, as_array, check_out, layout_key
from ._cache import making_room
from ._problem import Request, check_workers, one_axis, several_axes
from ._process import calls, watch
from ._queues import checked, get_queue
from ._transform import HostTransform, Transform, for_device

_Transform = TypeVar("_Transform", Transform, HostTransform)


class _Call(NamedTuple):
    """All that a plan is made from but its queue, and so all that is pickled."""

    request: Request
    shape: Shape
    strides: Shape
    dtype: DType
    layouts: tuple[LayoutKey, LayoutKey | None, bool] | None  # of PyOpenCL arrays; and out is x

    def bake(self, queue: cl.CommandQueue) -> Transform | HostTransform:
        with calls.lock:
            if self.layouts is not None:
                return for_device(queue, self.request, *self.layouts)
            transform = HostTransform(queue, self.request, self.shape, self.dtype)
            transform.bake(queue)
            return transform


def _request_of(name: str, given: dict[str, Any]) -> Request:
    rest = given["norm"], given.get("type", 0), given.get("orthogonalize"), given["effort"]
    if "n" in given:
        return one_axis(name, given["n"], given["axis"], *rest)
    return several_axes(name, given["s"], given["axes"], *rest)


class Plan:
    """One transform, baked for arrays like the given ones, and kept out of the cache.

    Give the function and the arguments of a call. The arrays are examples, and are not touched:

        plan = clfft.Plan(clfft.rfft2, x, norm="ortho")
        y = plan(x)

    Any number of threads may call a plan, with any queues of its context and device.

    A pickled plan is baked again as it is loaded, for `get_queue()`. If its first call is in
    another context or on another device, it moves there.
    """

    _moving: threading.Lock | None = None  # from loading until the first call
    _shorter: Transform | HostTransform | None = None

    @making_room
    def __init__(self, function: Callable[..., Any], x: Any, /, *args: Any, **kwargs: Any) -> None:
        if not hasattr(function, "_plannable"):
            raise TypeError(f"expected a Fourier, cosine or sine transform of clfft: {function!r}")
        call = inspect.signature(function).bind(x, *args, **kwargs)
        call.apply_defaults()
        given = call.arguments
        if given["workers"] is not None:
            check_workers(given["workers"])
        request = _request_of(function.__name__, given)
        out, queue = given["out"], given["queue"]
        if out is not None:
            check_out(out, isinstance(x, Array))
        with calls.lock:
            if isinstance(x, Array):
                queue = checked(x.queue if queue is None else queue)
                layouts = layout_key(x), None if out is None else layout_key(out), out is x
            else:
                x, layouts = as_array(x), None
                queue = get_queue() if queue is None else checked(queue)
        self._describe(_Call(request, x.shape, x.strides, x.dtype, layouts))
        self._bake(queue)
        if not self._transform.problem.axes:
            raise ValueError("at least 1 axis must be transformed")

    def _describe(self, call: _Call) -> None:
        self._call = call
        self._on_device = call.layouts is not None
        self._x = call.shape, call.strides, call.dtype

    def _bake(self, queue: cl.CommandQueue) -> Transform | HostTransform:
        transform = self._call.bake(queue)
        self._queue, self._out, self._transform = queue, transform.out[:3], transform
        return transform

    @cached_property
    def _transform(self) -> Transform | HostTransform:
        """Only a plan that could not be baked as it was loaded comes here."""
        return self._bake(get_queue())

    def __getstate__(self) -> tuple[Any, ...]:
        return tuple(self._call)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._describe(_Call(*state))
        self._moving = threading.Lock()
        # The first use raises it instead. An error while loading a task would hang a Pool.
        with contextlib.suppress(RuntimeError, MemoryError, cl.Error):
            self._bake(get_queue())

    def _settle(self, moving: threading.Lock, x: Any, queue: Any) -> None:
        """Where a loaded plan belongs is known only from its first call."""
        if isinstance(x, Array) != self._on_device:
            return  # the call is refused
        if queue is None and self._on_device:
            queue = x.queue
        with calls.lock, moving:
            if self._moving is None:
                return
            queue = get_queue() if queue is None else checked(queue)
            place = queue.context, queue.device
            if "_transform" not in vars(self) or place != (self._queue.context, self._queue.device):
                self._bake(queue)
            self._queue, self._moving = queue, None

    @overload
    def __call__(
        self, x: Array, *, out: Array | None = None, queue: cl.CommandQueue | None = None
    ) -> Array: ...

    @overload
    def __call__(
        self, x: ArrayLike, *, out: HostArray | None = None, queue: cl.CommandQueue | None = None
    ) -> HostArray: ...

    @making_room
    def __call__(self, x: Any, *, out: Any = None, queue: Any = None) -> Any:
        """Transforms `x`. PyOpenCL arrays must have the examples' strides, but may lie anywhere.

        If axis 0 is not transformed, the arrays may be shorter along it.
        """
        if (moving := self._moving) is not None:
            self._settle(moving, x, queue)
        if isinstance(x, Array) != self._on_device:
            library = "PyOpenCL" if self._on_device else "NumPy"
            raise TypeError(f"the plan was made for {library} arrays")
        transform, expected = self._transform, self._out
        if isinstance(transform, HostTransform):
            return self._on_host(transform, x, out, queue)
        if (x.shape, x.strides, x.dtype) != self._x:
            transform = self._for_batch_of(x, transform)
            expected = transform.out[:3]
            require_like(x, transform.x, "x")
        if queue is None:
            queue = x.queue or self._queue
        elif queue is not self._queue:
            checked(queue)
        if transform.in_place and out is not x:
            raise ValueError("the plan was made with out=x, so it must be called with out=x")
        with calls.lock:
            if out is None:
                out = transform.results.new(queue, x)
            elif not isinstance(out, Array):
                check_out(out, on_device=True)
            if (out.shape, out.strides, out.dtype) != expected:
                require_like(out, transform.out, "out")
            transform.enqueue(queue, x, out)
            watch(queue)
        return out

    def _for_batch_of(self, x: Array | HostArray, whole: _Transform) -> _Transform:
        """The transform of fewer items, if `x` has fewer. The latest one is kept."""
        if 0 in whole.problem.axes or not x.shape or not 0 < x.shape[0] < self._call.shape[0]:
            return whole
        shorter = self._shorter
        if not isinstance(shorter, type(whole)) or shorter.problem.shape[0] != x.shape[0]:
            with calls.lock:
                shorter = self._shorter = whole.shortened(self._queue, x.shape[0])
        return shorter

    def _on_host(self, transform: HostTransform, x: Any, out: Any, queue: Any) -> HostArray:
        x = as_array(x)
        shape, _, dtype = self._x
        if x.shape != shape and x.shape[1:] == shape[1:]:
            transform = self._for_batch_of(x, transform)
            shape = transform.shape
        if (x.shape, x.dtype) != (shape, dtype):
            raise ValueError(
                f"the plan was made for {shape} of {dtype}, not {x.shape} of {x.dtype}"
            )
        if out is not None:
            check_out(out, on_device=False)
        with calls.lock:
            return transform.compute(self._queue if queue is None else checked(queue), x, out)

    @making_room
    def tune(self) -> None:
        """Times several kernels for each pass, which takes seconds, and keeps the fastest.

        The choice is saved for this device, so later plans and other processes have it too.
        """
        with calls.lock:
            if self._transform.plan is not None:
                self._transform.plan.tune(self._queue)
            self._shorter = None

    @property
    def memory_usage(self) -> int:
        """The bytes of device memory that it holds now. A call can add to them."""
        with calls.lock:
            parts = self._transform, self._shorter
            return sum(part.held_bytes() for part in parts if part is not None)

    @property
    def description(self) -> str:
        """Its passes, radices and memory, and any copies around it, for people to read."""
        transform = self._transform
        with calls.lock:
            text = "The result is empty.\n" if transform.plan is None else transform.plan.describe()
        if isinstance(transform, HostTransform):
            return text
        for name, stage in (("input", transform.in_stage), ("output", transform.out_stage)):
            if stage is not None:
                text += f"The {name} goes through a temporary copy.\n"
        return text


def require_like(x: object, layout: Layout, name: str, on_device: bool = True) -> None:
    """The strides of axes with one element may differ."""
    if not isinstance(x, Array | np.ndarray) or isinstance(x, Array) != on_device:
        library = "PyOpenCL" if on_device else "NumPy"
        raise TypeError(f"{name} must be a {library} array, not {type(x).__name__}")
    given = Layout(x.shape, x.strides, x.dtype)
    if (given.shape, given.steps, given.dtype) != (layout.shape, layout.steps, layout.dtype):
        raise ValueError(f"the plan was made for {name} with {layout}, not {given}")


def shortened(layout: Layout, like: object) -> Layout:
    """The layout with as few items along axis 0 as an array has, if that has fewer."""
    shape = getattr(like, "shape", ())
    if not (shape and 0 < shape[0] < layout.shape[0]):
        return layout
    return layout._replace(shape=(shape[0], *layout.shape[1:]))
