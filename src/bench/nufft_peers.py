"""The other non-uniform FFTs. Each gives every way that it has to run a problem."""

import ctypes
import itertools
import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from nufft_problems import Problem


class Way(NamedTuple):
    """Each of the first two waits for its end."""

    set_points: Callable[[], object]
    run: Callable[[], object]
    result: Callable[[], Any]


def _output(problem: Problem, nufft_type: int) -> Any:
    shape = problem.modes if nufft_type == 1 else (problem.points,)
    return np.zeros((problem.vectors, *shape), problem.dtype)


def finufft_ways(problem: Problem, nufft_type: int, points: list[Any], data: Any) -> Iterator[Way]:
    import finufft

    out = _output(problem, nufft_type)
    for upsampling in (2.0, 1.25):
        try:
            plan = finufft.Plan(
                nufft_type,
                problem.modes,
                problem.vectors,
                problem.eps,
                dtype=problem.dtype,
                upsampfac=upsampling,
                showwarn=0,
                allow_tol_too_small=1,
            )
        except RuntimeError:
            continue
        yield Way(partial(plan.setpts, *points), partial(plan.execute, data, out), lambda: out)


def ducc_ways(problem: Problem, nufft_type: int, points: list[Any], data: Any) -> Iterator[Way]:
    import ducc0

    out, together = _output(problem, nufft_type), np.stack(points, axis=1)
    plans: list[Any] = []

    def set_points() -> None:
        plans[:] = [
            ducc0.nufft.plan(
                nu2u=nufft_type == 1, coord=together, grid_shape=problem.modes, epsilon=problem.eps
            )
        ]

    def run() -> None:
        if nufft_type == 1:
            plans[0].nu2u(forward=False, points=data, out=out)
        else:
            plans[0].u2nu(forward=True, grid=data, out=out)

    yield Way(set_points, run, lambda: out)


def cufinufft_ways(
    problem: Problem, nufft_type: int, points: list[Any], data: Any
) -> Iterator[Way]:
    """The library is the file that CUFINUFFT names. CuPy holds its arrays."""
    import cupy

    library = ctypes.CDLL(os.environ["CUFINUFFT"])
    prefix, real = (
        ("cufinufftf_", ctypes.c_float)
        if problem.dtype == "complex64"
        else ("cufinufft_", ctypes.c_double)
    )
    coordinates = [cupy.asarray(each) for each in points[::-1]]
    source, out = cupy.asarray(data), cupy.asarray(_output(problem, nufft_type))
    values, modes = (source, out) if nufft_type == 1 else (out, source)

    def call(name: str, *arguments: Any) -> None:
        given = [
            ctypes.c_void_p(a.data.ptr) if isinstance(a, cupy.ndarray) else a for a in arguments
        ]
        if status := getattr(library, prefix + name)(*given):
            raise RuntimeError(f"{prefix}{name} failed with {status}")
        cupy.cuda.Device().synchronize()

    class Options(ctypes.Structure):
        _fields_ = (
            ("upsampling", ctypes.c_double),
            ("method", ctypes.c_int),
            ("sort", ctypes.c_int),
            ("rest", ctypes.c_char * 256),
        )

    methods = ((1, 0), (1, 1), (2, 1), (3, 1))
    for (method, sort), upsampling in itertools.product(methods, (2.0, 1.25)):
        options, plan = Options(), ctypes.c_void_p()
        library.cufinufft_default_opts(ctypes.byref(options))
        options.upsampling, options.method, options.sort = upsampling, method, sort
        lengths = (ctypes.c_int64 * 3)(*(*problem.modes[::-1], 1, 1)[:3])
        try:
            call(
                "makeplan",
                nufft_type,
                len(points),
                lengths,
                3 - 2 * nufft_type,
                problem.vectors,
                real(problem.eps),
                ctypes.byref(plan),
                ctypes.byref(options),
            )
        except RuntimeError:
            continue
        xyz = (*coordinates, None, None)[:3]
        count = ctypes.c_int64(problem.points)
        set_points = partial(call, "setpts", plan, count, *xyz, ctypes.c_int64(0), None, None, None)
        yield Way(set_points, partial(call, "execute", plan, values, modes), out.get)
        call("destroy", plan)
