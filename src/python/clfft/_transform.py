"""A problem that is baked for the layouts of its arrays."""

from __future__ import annotations

import math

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
    View,
    check_fit,
    floating,
    real_of,
    temporary,
    window,
)
from ._elementwise import assign, scalar_name
from ._host import round_trip, upload
from ._library import Axis, bake
from ._problem import Family, Problem, Request, problem_of


class Transform:
    """The library's plan, and whatever has to happen around it.

    An array that the plan cannot take as it is goes through a *stage*: a packed, temporary copy.
    """

    def __init__(
        self,
        queue: cl.CommandQueue,
        problem: Problem,
        x: Layout,
        out: Layout | None = None,
        in_place: bool = False,
    ) -> None:
        scalar_name(x.dtype)
        if out is None:
            out = Layout.packed(problem.shape, problem.dtype, x.is_fortran)
        check_fit(out, problem.shape, problem.dtype)
        self.problem, self.x, self.out = problem, x, out
        self.context = queue.context
        self.results = Results(self.context, Layout.packed(out.shape, out.dtype, out.is_fortran))
        self._in_edges, self._out_edges = problem.edges(True), problem.edges(False)
        self._conjugates_in = problem.conjugates and not problem.inverse
        self._conjugates_out = problem.conjugates and problem.inverse

        # The library reads halves itself, and takes complex data for cosines as two real arrays.
        halves = x.dtype == np.float16 and problem.source == np.float32
        source = x.dtype if halves else problem.source
        self.in_stage = self.out_stage = None
        if not (
            x.dtype == source
            and x.suits_library(self._unit(source).itemsize)
            and not (self._in_edges or self._conjugates_in or 0 in problem.read)
        ):
            read = tuple(max(n, 1) for n in problem.read)
            self.in_stage = Layout.packed(read, problem.source, x.is_fortran)
        if not out.suits_library(self._unit(out.dtype).itemsize):
            self.out_stage = Layout.packed(out.shape, out.dtype)

        staged = self.in_stage is not None or self.out_stage is not None
        self.in_place = in_place and not staged
        self.plan = None
        if problem.axes and 0 not in problem.shape:
            self.plan = self._bake(queue, self.in_stage or x, self.out_stage or out)
        # The usual case needs no Python between the caller and the library.
        if self.plan is not None and not (staged or self._out_edges or self._conjugates_out):
            self.enqueue = self.plan.enqueue  # type: ignore[method-assign, assignment]

    @property
    def held_bytes(self) -> int:
        return 0 if self.plan is None else self.plan.scratch_bytes()

    def _unit(self, dtype: DType) -> DType:
        return real_of(dtype) if self.problem.type else dtype

    def _bake(self, queue: cl.CommandQueue, x: Layout, out: Layout) -> _core.Plan:
        problem = self.problem
        kind = _core.AXIS_FOURIER
        if problem.type:
            first = _core.AXIS_DCT1 if problem.family == Family.COSINE else _core.AXIS_DST1
            kind = first + problem.type - 1
        halved = problem.axes[-1] if x.dtype.kind != out.dtype.kind else None
        axes = []
        for a in sorted(range(len(out.shape)), key=lambda a: (a != halved, abs(out.steps[a]))):
            axis = Axis(_core.AXIS_BATCH, problem.lengths[a], x.steps[a], out.steps[a])
            if a in problem.axes:
                axis = axis._replace(kind=kind, in_length=max(problem.read[a], 1))
            axes.append(axis)
        source, target = self._unit(x.dtype), self._unit(out.dtype)
        if target != out.dtype:
            axes.insert(0, Axis(_core.AXIS_BATCH, 2, source.itemsize, target.itemsize))
        backward = problem.inverse and problem.family == Family.COMPLEX
        return bake(
            queue,
            axes,
            source,
            target,
            in_place=self.in_place,
            backward=backward,
            scale=problem.scale,
        )

    def _staged(self, queue: cl.CommandQueue, x: OnDevice, layout: Layout) -> View:
        if 0 in self.problem.read:  # all of the input is padding
            return upload(self.context, np.zeros(layout.shape, layout.dtype), layout)
        stage = temporary(self.context, layout)
        part = window(x, [0] * len(x.shape), layout.shape)
        assign(queue, stage, part, factors=(1, -1 if self._conjugates_in else 1))
        _weigh(queue, stage, self._in_edges, math.sqrt(2))
        return stage

    def enqueue(self, queue: cl.CommandQueue, x: OnDevice, out: OnDevice, /) -> None:
        if self.plan is None:  # no axes, or no elements
            stage = temporary(self.context, Layout.packed(out.shape, out.dtype))
            assign(queue, stage, x)
            assign(queue, out, stage)
            return
        if self.in_stage is not None:
            x = self._staged(queue, x, self.in_stage)
        result = out if self.out_stage is None else temporary(self.context, self.out_stage)
        self.plan.enqueue(queue, x, result)
        _weigh(queue, result, self._out_edges, math.sqrt(0.5))
        if self._conjugates_out or result is not out:
            assign(queue, out, result, factors=(1, -1 if self._conjugates_out else 1))

    def compute(self, queue: cl.CommandQueue, x: HostArray, out: HostArray | None) -> HostArray:
        """Takes the part of a NumPy array that counts to the device, and waits for the result."""
        part = x[tuple(slice(n) for n in self.problem.read)]
        return round_trip(
            queue, lambda xs, y: self.enqueue(queue, xs[0], y), [(part, self.x)], self.out, out
        )


def for_device(
    queue: cl.CommandQueue, request: Request, x: LayoutKey, out: LayoutKey | None, in_place: bool
) -> Transform:
    source = Layout(*x)
    problem = problem_of(request, source.shape, source.dtype)
    return Transform(queue, problem, source, None if out is None else Layout(*out), in_place)


def for_host(queue: cl.CommandQueue, request: Request, shape: Shape, dtype: DType) -> Transform:
    """NumPy arrays are packed in C's order, so that their own order changes no bit of a result."""
    problem = problem_of(request, shape, dtype)
    x = Layout.packed(problem.read, floating(dtype))
    return Transform(queue, problem, x, Layout.packed(problem.shape, problem.dtype))


def _weigh(queue: cl.CommandQueue, x: OnDevice, edges: list[tuple[int, int]], by: float) -> None:
    for axis, index in edges:
        starts = [index if a == axis else 0 for a in range(len(x.shape))]
        edge = window(x, starts, (*x.shape[:axis], 1, *x.shape[axis + 1 :]))
        assign(queue, edge, edge, factors=(by, by))
