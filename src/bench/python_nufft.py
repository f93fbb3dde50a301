"""Times non-uniform FFTs of types 1 and 2 beside their peers. The argument is how many random
problems follow the twelve fixed ones.

On a GPU the data stays on the device, and the peer is the library that CUFINUFFT names, or else
the figures that were recorded for it on an H100. On a CPU the fixed problems are smaller, all take
NumPy arrays, and the peers are FINUFFT and ducc0. There our tolerance is lowered until our measured
error is no greater than that of the faster peer. "Once" is the time to set the points and run.
"""

import contextlib
import itertools
import math
import os
import sys
import time
from collections.abc import Callable
from typing import Any

import nufft_peers
import pyopencl as cl
from nufft_peers import Way
from nufft_problems import RECORDED, Checker, Figures, Problem, for_cpu, points_of, random_problems
from pyopencl.array import to_device
from python_common import noise, print_heading

import clfft

QUEUE = clfft.get_queue()
IS_CPU = bool(QUEUE.device.type & cl.device_type.CPU)


def least_ms(*steps: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < 3 or (len(times) < 25 and sum(times) < (0.3 if IS_CPU else 0.03)):
        start = time.perf_counter()
        for step in steps:
            step()
        times.append(time.perf_counter() - start)
    return 1e3 * min(times)


def figures_of(way: Way) -> Figures:
    return Figures(least_ms(way.run), least_ms(way.set_points, way.run))


def our_way(problem: Problem, nufft_type: int, points: list[Any], data: Any) -> tuple[Way, Any]:
    plan = clfft.nufft.Plan(nufft_type, problem.modes, eps=problem.eps, dtype=problem.dtype)
    if not IS_CPU:
        points, data = [to_device(QUEUE, each) for each in points], to_device(QUEUE, data)
    plan.setpts(*points)
    out = plan.execute(data)

    def run() -> None:
        plan.execute(data, out)
        QUEUE.finish()

    run()
    return Way(lambda: plan.setpts(*points), run, lambda: out if IS_CPU else out.get()), plan


def best_peer(problem: Problem, *given: Any, checker: Checker) -> tuple[str, Figures, float] | None:
    """Its name, its least times, and its error. A way that is far off the tolerance is left out."""
    peers = {"FINUFFT": nufft_peers.finufft_ways, "ducc0": nufft_peers.ducc_ways}
    if not IS_CPU:
        peers = {"cuFINUFFT": nufft_peers.cufinufft_ways} if "CUFINUFFT" in os.environ else {}
    timed = []
    for name, ways in peers.items():
        for way in ways(problem, *given):
            with contextlib.suppress(RuntimeError):
                way.set_points()
                way.run()
                error = checker.error(way.result())
                if error < 30 * problem.eps:
                    timed.append((name, figures_of(way), error))
    if timed:
        name, figures, error = min(timed, key=lambda each: each[1].run)
        return name, figures._replace(once=min(each[1].once for each in timed)), error
    if problem in RECORDED and not IS_CPU:
        return "recorded", Figures(*RECORDED[problem][given[0] - 1]), math.nan
    return None


def compare(problem: Problem, nufft_type: int) -> list[object]:
    """The cells of its row."""
    points = points_of(problem)
    shape = (problem.points,) if nufft_type == 1 else problem.modes
    given = nufft_type, points, noise((problem.vectors, *shape), problem.dtype)
    checker = Checker(problem, *given)
    peer = best_peer(problem, *given, checker=checker)
    lowest = 1e-6 if problem.dtype == "complex64" else 1e-13
    eps = min(5 * peer[2], 0.5) if peer and IS_CPU else problem.eps
    while True:
        way, plan = our_way(problem._replace(eps=max(eps, lowest)), *given)
        error = checker.error(way.result())
        if not (peer and IS_CPU) or error <= peer[2] or eps <= lowest:
            break
        eps /= 1.5
    if not error <= 2 * max(eps, lowest):
        sys.exit(f"{problem}: the error of type {nufft_type} is {error:.1e}")
    memory = plan.memory_usage / 2**20
    name, theirs, their_error = peer or ("", Figures(math.nan, math.nan), math.nan)
    ours = figures_of(way)._replace(memory=memory)
    return [problem, nufft_type, *ours, error, name, *theirs, their_error]


def print_row(*cells: object) -> None:
    texts = (
        f"{each:.4g}".replace("nan", "") if isinstance(each, float) else each for each in cells
    )
    print("|", *(f"{text} |" for text in texts), flush=True)


def main() -> None:
    print_heading(*(["finufft", "ducc0"] if IS_CPU else []))
    columns = "run ms", "once ms", "MiB", "error"
    print_row("group", "problem", "type", *columns, "peer", *(f"its {each}" for each in columns))
    print("|---" * 12 + "|")
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 12
    groups = {
        "fixed": [for_cpu(each) if IS_CPU else each for each in RECORDED],
        "random": random_problems(count, 2**19 if IS_CPU else 2**22),
    }
    for group, problems in groups.items():
        for problem, nufft_type in itertools.product(problems, (1, 2)):
            print_row(group, *compare(problem, nufft_type))


if __name__ == "__main__":
    main()
