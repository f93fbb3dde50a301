"""A problem that is baked for the layouts of its arrays."""

from __future__ import annotations

import threading

import numpy as np
import pyopencl as cl

from . import _core
from ._arrays import (
    DType,
    HostArray,
    Layout,
    LayoutKey,
    OnDevice,
    Results,
    Shape,
    check_fit,
    real_of,
    window,
)
from ._elementwise import assign, scalar_name
from ._host import bake_if_it_fits, delivered, host_layout, is_usable, packed, result_for
from ._library import Axis, create, loads_as, without_idle
from ._problem import Family, Problem, Request, problem_of
from ._stages import Stage, upload

# Such a NumPy array is put in C's order: a copy takes microseconds, and a plan for other strides
# must build kernels.
SMALL_BYTES = 32 << 10


def _unit(problem: Problem, dtype: DType) -> DType:
    """The library takes complex data for cosines as two real arrays."""
    return real_of(dtype) if problem.type else dtype


def _create(
    context: cl.Context, problem: Problem, x: Layout, out: Layout, in_place: bool = False
) -> _core.Plan:
    kind = _core.AXIS_FOURIER
    if problem.type:
        kind = _core.AXIS_DCT1 if problem.family == Family.COSINE else _core.AXIS_DST1
        kind += problem.type - 1
    halves = problem.family in (Family.REAL_TO_HERMITIAN, Family.HERMITIAN_TO_REAL)
    first = problem.axes[-1] if halves else None
    axes = []
    # Of the batch axes, the library can shorten the first.
    for a in sorted(
        range(len(out.shape)),
        key=lambda a: (
            a != first,
            out.shape[a] == 1,
            a > 0 or a in problem.axes,
            abs(out.steps[a]),
        ),
    ):
        axis = Axis(_core.AXIS_BATCH, problem.lengths[a], x.steps[a], out.steps[a])
        if a in problem.axes:
            axis = axis._replace(
                kind=kind,
                in_length=max(problem.read[a], 1),
                weights=(problem.weights(a, True), problem.weights(a, False)),
            )
        axes.append(axis)
    source, target = _unit(problem, x.dtype), _unit(problem, out.dtype)
    if target != out.dtype:
        axes.append(Axis(_core.AXIS_BATCH, 2, source.itemsize, target.itemsize))
    return create(
        context,
        without_idle(axes),
        source,
        target,
        halves=halves,
        in_place=in_place,
        backward=problem.inverse and problem.family == Family.COMPLEX,
        exponent_sign=problem.exponent_sign,
        scale=problem.scale,
        effort=problem.effort,
    )


def _with_batch(problem: Problem, batch: int) -> Problem:
    lengths, read, shape = ((batch, *s[1:]) for s in (problem.lengths, problem.read, problem.shape))
    return problem._replace(lengths=lengths, read=read, shape=shape)


def _copy_for(plan: _core.Plan, context: cl.Context, batch: int) -> _core.Plan:
    """It keeps the kernels of the plan, if that has run."""
    copy = plan.copy(context)
    copy.set_batch(batch)
    return copy


class Transform:
    """The library's plan, and copies of the arrays that it cannot take as they are."""

    def __init__(
        self,
        queue: cl.CommandQueue,
        problem: Problem,
        x: Layout,
        out: Layout | None = None,
        in_place: bool = False,
        longer: Transform | None = None,
    ) -> None:
        scalar_name(x.dtype)
        if out is None:
            out = Layout.packed(problem.shape, problem.dtype, x.is_fortran)
        check_fit(out, problem.shape, problem.dtype)
        self.problem, self.x, self.out = problem, x, out
        self.context = queue.context
        self.results = Results(self.context, Layout.packed(out.shape, out.dtype, out.is_fortran))
        self._lock = threading.Lock()  # for the stages

        source = x.dtype if loads_as(x.dtype, problem.source) else problem.source
        runs = bool(problem.axes) and 0 not in problem.shape
        self.in_stage = self.out_stage = self._zero = None
        if runs and 0 in problem.read:  # all of the input is padding
            self._zero = upload(self.context, np.zeros(1, source), Layout.packed((1,), source))
            x = Layout(x.shape, (0,) * len(x.shape), source)
        elif runs and not (x.dtype == source and x.suits_library(_unit(problem, source).itemsize)):
            x = Layout.packed(problem.read, problem.source, x.is_fortran)
            self.in_stage = Stage(x)
        if not (runs and out.suits_library(_unit(problem, out.dtype).itemsize)):
            out = Layout.packed(out.shape, out.dtype)
            self.out_stage = Stage(out)

        direct = all(part is None for part in (self.in_stage, self.out_stage, self._zero))
        self.in_place = in_place and direct
        self.direct = direct
        self.plan: _core.Plan | None = None
        if direct and longer is not None and longer.direct and longer.plan is not None:
            self.plan = _copy_for(longer.plan, self.context, problem.shape[0])
        elif runs:
            self.plan = _create(self.context, problem, x, out, self.in_place)
        if self.plan is not None:
            self.plan.bake(queue)
        # The usual case needs no Python between the caller and the library.
        if self.plan is not None and direct:
            self.enqueue = self.plan.enqueue  # type: ignore[method-assign, assignment]
            self.held_bytes = self.plan.held_bytes  # type: ignore[method-assign]

    def shortened(self, queue: cl.CommandQueue, batch: int) -> Transform:
        """For fewer items along axis 0."""
        x, out = (side._replace(shape=(batch, *side.shape[1:])) for side in (self.x, self.out))
        problem = _with_batch(self.problem, batch)
        if self.out.is_fortran and not self.in_place:  # a new result has other strides
            return Transform(queue, problem, x)
        return Transform(queue, problem, x, out, self.in_place, self)

    def held_bytes(self) -> int:
        parts = self.plan, self.in_stage, self.out_stage
        return sum(part.held_bytes() for part in parts if part is not None)

    def enqueue(self, queue: cl.CommandQueue, x: OnDevice, out: OnDevice, /) -> None:
        with self._lock:
            if self._zero is not None:
                x = self._zero._replace(events=[])
            elif self.in_stage is not None:
                part = window(x, [0] * len(x.shape), self.problem.read)
                x = self.in_stage.on(queue)
                assign(queue, x, part)
            result = out if self.out_stage is None else self.out_stage.on(queue)
            if self.plan is None:  # no axes, or no elements
                assign(queue, result, x)
            else:
                self.plan.enqueue(queue, x, result)
            if result is not out:
                assign(queue, out, result)


class HostTransform:
    """The same for NumPy arrays, with a plan for each of the input's latest strides."""

    _MOST_PLANS = 4

    def __init__(
        self, queue: cl.CommandQueue, request: Request, shape: Shape, dtype: DType
    ) -> None:
        problem = self.problem = problem_of(request, shape, dtype)
        self.context, self.shape, self._given = queue.context, shape, (request, dtype)
        self.out = Layout.packed(problem.shape, problem.dtype)
        self._source = dtype if loads_as(dtype, problem.source) else problem.source
        self._part = tuple(slice(n) for n in problem.read)
        self._plans: dict[Shape, _core.Plan] = {}
        self._lock = threading.Lock()
        self.plan: _core.Plan | None = None

    def held_bytes(self) -> int:
        with self._lock:
            return sum(plan.held_bytes() for plan in self._plans.values())

    def shortened(self, queue: cl.CommandQueue, batch: int) -> HostTransform:
        """For fewer items along axis 0."""
        request, dtype = self._given
        shorter = HostTransform(queue, request, (batch, *self.shape[1:]), dtype)
        with self._lock:
            for steps, plan in self._plans.items():
                shorter._plans[steps] = _copy_for(plan, self.context, batch)
        return shorter

    def _plan_for(self, x: Layout) -> _core.Plan:
        with self._lock:
            plan = self._plans.pop(x.steps, None) or _create(
                self.context, self.problem, x, self.out
            )
            self._plans[x.steps] = plan
            if len(self._plans) > self._MOST_PLANS:
                del self._plans[next(iter(self._plans))]
        return plan

    def bake(self, queue: cl.CommandQueue) -> None:
        """Ahead of the first call, for an input in C's order."""
        if self.problem.axes and 0 not in self.problem.shape:
            self.plan = self._plan_for(Layout.packed(self.problem.read, self._source))
            bake_if_it_fits(self.plan, queue)

    def compute(self, queue: cl.CommandQueue, x: HostArray, out: HostArray | None) -> HostArray:
        result = result_for(self.out, x, out)
        x = x[self._part]
        if x.size == 0:  # all of it is padding, or there are no results
            result[...] = 0
            return delivered(result, out)
        if x.nbytes <= SMALL_BYTES:
            x = packed(x, self._source)
        elif x.dtype != self._source or not is_usable(x):
            x = x.astype(self._source)
        self._plan_for(host_layout(x)).run_on_host(queue, x.ctypes.data, result.ctypes.data, False)
        return delivered(result, out)


def for_device(
    queue: cl.CommandQueue, request: Request, x: LayoutKey, out: LayoutKey | None, in_place: bool
) -> Transform:
    source = Layout(*x)
    problem = problem_of(request, source.shape, source.dtype)
    return Transform(queue, problem, source, None if out is None else Layout(*out), in_place)
