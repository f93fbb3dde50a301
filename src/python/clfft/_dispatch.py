"""What every transform does once it has read its arguments."""

from __future__ import annotations

from typing import Any

from pyopencl.array import Array

from ._arrays import HostArray, as_array, check_fit, check_out, layout_key
from ._cache import cached, making_room
from ._plan import Plan
from ._problem import Request, problem_of
from ._process import calls, watch
from ._queues import checked, get_queue
from ._transform import HostTransform, for_device


@making_room
def run(request: Request, x: Any, plan: Plan | None, out: Any, queue: Any) -> Any:
    if plan is not None:
        return _run_plan(request, x, plan, out, queue)
    if not isinstance(x, Array):
        return _run_on_host(request, as_array(x), out, queue)
    if queue is None:
        queue = x.queue
    with calls.lock:
        if out is None:
            entry = cached(for_device, queue, request, layout_key(x), None, False)
            if not entry.plan.problem.axes:
                return x
            out = entry.plan.results.new(queue, x)
        else:
            if not isinstance(out, Array):
                check_out(out, on_device=True)
            entry = cached(for_device, queue, request, layout_key(x), layout_key(out), out is x)
        entry.plan.enqueue(queue, x, out)
        watch(queue)
        entry.recount()
    return out


def _run_plan(request: Request, x: Any, plan: Plan, out: Any, queue: Any) -> Any:
    if not isinstance(plan, Plan):
        raise NotImplementedError(f"plan must be a clfft.Plan, not {type(plan).__name__}")
    x = x if isinstance(x, Array) else as_array(x)
    held = plan._transform.problem
    shape = x.shape
    if shape and 0 not in held.axes:  # the plan checks the batch
        shape = (held.shape[0], *shape[1:])
    if problem_of(request, shape, x.dtype)._replace(effort=held.effort) != held:
        raise ValueError("the plan was made for another transform than this call's")
    return plan(x, out=out, queue=queue)


def _run_on_host(request: Request, x: HostArray, out: Any, queue: Any) -> HostArray:
    if out is not None:
        check_out(out, on_device=False)
    _, lengths, axes, *_ = request
    if () in (lengths, axes) or x.ndim == 0:
        return _untransformed(request, x, out)
    with calls.lock:
        queue = get_queue() if queue is None else checked(queue)
        entry = cached(HostTransform, queue, request, x.shape, x.dtype)
        result = entry.plan.compute(queue, x, out)
        entry.recount()
    return result


def _untransformed(request: Request, x: HostArray, out: HostArray | None) -> HostArray:
    """Along no axes, SciPy either refuses or returns the input itself, whatever its type."""
    problem_of(request, x.shape, x.dtype)
    if out is None:
        return x
    check_fit(out, x.shape, x.dtype)
    out[...] = x
    return out
