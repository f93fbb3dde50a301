"""The class for holding a plan."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any, overload

import pyopencl as cl
from numpy.typing import ArrayLike
from pyopencl.array import Array

from ._arrays import HostArray, Layout, as_array, check_out, layout_key
from ._cache import making_room
from ._problem import Request, check_workers, one_axis, several_axes
from ._process import calls, watch
from ._queues import checked, get_queue
from ._transform import for_device, for_host


def _request_of(name: str, given: dict[str, Any]) -> Request:
    rest = given["norm"], given.get("type", 0), given.get("orthogonalize")
    if "n" in given:
        return one_axis(name, given["n"], given["axis"], *rest)
    return several_axes(name, given["s"], given["axes"], *rest)


class Plan:
    """One transform, baked for arrays like the given ones, and kept out of the cache.

    Give the function and the arguments of a call. The arrays are examples, and are not touched:

        plan = clfft.Plan(clfft.rfft2, x, norm="ortho")
        y = plan(x)

    Any number of threads may call a plan, with any queues of its context and device.
    """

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
        self._on_device = isinstance(x, Array)
        if out is not None:
            check_out(out, self._on_device)
        with calls.lock:
            if self._on_device:
                queue = x.queue if queue is None else queue
                layouts = layout_key(x), None if out is None else layout_key(out)
                self._transform = for_device(checked(queue), request, *layouts, out is x)
            else:
                x, queue = as_array(x), get_queue() if queue is None else checked(queue)
                self._transform = for_host(queue, request, x.shape, x.dtype)
        self._queue: cl.CommandQueue = queue
        self._x = x.shape, x.strides, x.dtype
        self._out = self._transform.out[:3]
        if not self._transform.problem.axes:
            raise ValueError("at least 1 axis must be transformed")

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
        """Transforms `x`. PyOpenCL arrays must have the examples' strides, but may lie anywhere."""
        if not (self._on_device and isinstance(x, Array)):
            return self._on_host(x, out, queue)
        transform = self._transform
        if (x.shape, x.strides, x.dtype) != self._x:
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
            if (out.shape, out.strides, out.dtype) != self._out:
                require_like(out, transform.out, "out")
            transform.enqueue(queue, x, out)
            watch(queue)
        return out

    def _on_host(self, x: Any, out: Any, queue: Any) -> HostArray:
        if self._on_device or isinstance(x, Array):
            library = "PyOpenCL" if self._on_device else "NumPy"
            raise TypeError(f"the plan was made for {library} arrays")
        x = as_array(x)
        shape, _, dtype = self._x
        if (x.shape, x.dtype) != (shape, dtype):
            raise ValueError(
                f"the plan was made for {shape} of {dtype}, not {x.shape} of {x.dtype}"
            )
        if out is not None:
            check_out(out, on_device=False)
        with calls.lock:
            return self._transform.compute(self._queue if queue is None else checked(queue), x, out)

    @making_room
    def tune(self) -> None:
        """Times several kernels for each pass, which takes seconds, and keeps the fastest.

        The choice is saved for this device, so later plans and other processes have it too.
        """
        with calls.lock:
            if self._transform.plan is not None:
                self._transform.plan.tune(self._queue)

    @property
    def memory_usage(self) -> int:
        """The bytes of device memory that it holds now. A call can add to them."""
        with calls.lock:
            return self._transform.held_bytes()

    @property
    def description(self) -> str:
        """Its passes, radices and memory, and any copies around it, for people to read."""
        transform = self._transform
        with calls.lock:
            text = "The result is empty.\n" if transform.plan is None else transform.plan.describe()
        for name, stage in (("input", transform.in_stage), ("output", transform.out_stage)):
            if stage is not None:
                text += f"The {name} goes through a temporary copy.\n"
        return text


def require_like(x: Array, layout: Layout, name: str) -> None:
    """The strides of axes with one element may differ."""
    if not isinstance(x, Array):
        raise TypeError(f"{name} must be a PyOpenCL array, not {type(x).__name__}")
    given = Layout(*layout_key(x))
    if (given.shape, given.steps, given.dtype) != (layout.shape, layout.steps, layout.dtype):
        raise ValueError(f"the plan was made for {name} with {layout}, not {given}")
