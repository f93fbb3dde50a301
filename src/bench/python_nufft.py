"""Times non-uniform FFTs of types 1 and 2 beside their peers. The argument is how many random
problems follow the twelve fixed ones.

On a GPU the data stays on the device, and the peer is the library that CUFINUFFT names, or else
the figures that were recorded for it on an H100. On a CPU the fixed problems are smaller, all take
NumPy arrays, and the peers are FINUFFT and ducc0. There our tolerance is lowered until our measured
error is no greater than that of the faster peer.
"""

import contextlib
import math
import os
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import nufft_peers
import numpy as np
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


def compare(problem: Problem, nufft_type: int) -> tuple[float, float] | None:
    """Prints a row, and gives the speed-ups of a run and of once."""
    points = points_of(problem)
    shape = (problem.count,) if nufft_type == 1 else problem.modes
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
    memory = plan.held_bytes() / 2**20
    ours = figures_of(way)
    row = f"{problem!s:46} {nufft_type} {ours.run:8.3f} {ours.once:8.3f} {memory:6.0f} {error:8.1e}"
    if peer is None:
        print(row, flush=True)
        return None
    name, theirs, their_error = peer
    gains = theirs.run / ours.run, theirs.once / ours.once
    print(
        f"{row} {name:>9} {theirs.run:8.3f} {theirs.once:8.3f} {theirs.memory:6.0f}",
        f"{their_error:8.1e} {gains[0]:5.2f} {gains[1]:5.2f}",
        flush=True,
    )
    return gains


def main() -> None:
    print_heading(*(["finufft", "ducc0"] if IS_CPU else []))
    columns = f"{'run ms':>8} {'once ms':>8} {'MiB':>6} {'error':>8}"
    print(f"{'problem':43} type {columns} {'peer':>9} {columns} {'run':>5} {'once':>5}")
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 12
    groups = {
        "fixed": [for_cpu(each) if IS_CPU else each for each in RECORDED],
        "random": random_problems(count, 2**19 if IS_CPU else 2**22),
    }
    for title, problems in groups.items():
        gains = [g for each in problems for kind in (1, 2) if (g := compare(each, kind))]
        for name, column in zip(("a run", "once"), np.transpose(gains), strict=False):
            mean = statistics.geometric_mean(column)
            print(f"{title}, {name}: {mean:.2f} times the peer, and {min(column):.2f} at worst")


if __name__ == "__main__":
    main()
