#!/usr/bin/env python3
"""Times random calls of the Python package, as a user would write them: y = f(x).

Arrays on the device are timed beside CuPy, if that is installed. Every result is checked against
SciPy's. A seed always gives the same calls, in the same order. PYOPENCL_CTX chooses the device.
"""

import argparse
import importlib
import math
import random
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pyopencl.array as cl_array
import scipy.fft
from numpy.typing import NDArray
from python_common import noise, print_heading

import clfft

FAMILIES = {
    "complex": ("fft", "ifft"),
    "real to complex": ("rfft",),
    "complex to real": ("irfft",),
    "cosine and sine": ("dct", "idct", "dst"),
}
VIEWS = ("whole", "whole", "transposed", "cropped", "every other")
LEAST_POWER = 10
ROUNDS, ROUND_SECONDS = 5, 0.005
queue = clfft.get_queue()


class Case(NamedTuple):
    family: str
    function: str
    shape: tuple[int, ...]
    axes: tuple[int, ...]
    dtype: str
    view: str

    def __str__(self) -> str:
        shape = "x".join(map(str, self.shape))
        return f"{self.function} {shape} {np.dtype(self.dtype)}, axes {self.axes}, {self.view}"

    def stored(self) -> NDArray[Any]:
        *outer, last = self.shape[::-1] if self.view == "transposed" else self.shape
        last = {"cropped": last + 3, "every other": 2 * last}.get(self.view, last)
        return noise((*outer, last), self.dtype)

    def viewed(self, stored: Any) -> Any:
        """The same words for the arrays of all three libraries."""
        if self.view in ("whole", "transposed"):
            return stored if self.view == "whole" else stored.T
        last = slice(1, -2) if self.view == "cropped" else slice(None, None, 2)
        return stored[(slice(None),) * (len(self.shape) - 1) + (last,)]

    def call(self, module: Any, x: Any, **more: Any) -> Callable[[], Any]:
        function = getattr(module, self.function)
        more |= {"axes": self.axes} if len(self.axes) > 1 else {"axis": self.axes[0]}
        return lambda: function(x, **more)


def draw(dice: random.Random, most_power: int) -> Case:
    family = dice.choice(list(FAMILIES))
    rank = dice.choice((1, 2, 2, 3, 3, 4))
    axes = tuple(sorted(dice.sample(range(rank), dice.randint(1, min(rank, 3)))))
    shape: list[int] = []
    while not 2**LEAST_POWER <= math.prod(shape) <= 2**most_power:
        power, shares = (
            dice.uniform(LEAST_POWER, most_power),
            [dice.uniform(1, 3) for _ in range(rank)],
        )
        shape = []
        for share in shares:
            n = round(2 ** (power * share / sum(shares)))
            shape += [dice.choice((2 ** round(math.log2(n)), clfft.next_fast_len(n), n))]
    if family == "complex to real":
        shape[axes[-1]] = shape[axes[-1]] // 2 + 1
    dtype = dice.choice(("c8", "c8", "c16") if family.startswith("complex") else ("f4", "f4", "f8"))
    function = dice.choice(FAMILIES[family]) + ("n" if len(axes) > 1 else "")
    return Case(family, function, tuple(shape), axes, dtype, dice.choice(VIEWS))


def seconds(call: Callable[[], Any], finish: Callable[[], Any]) -> float:
    """For a call among several in a row, until the device is done."""

    def mean_of(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            call()
        finish()
        return (time.perf_counter() - start) / calls

    calls = min(math.ceil(ROUND_SECONDS / mean_of(1)), 50)
    return statistics.median(mean_of(calls) for _ in range(ROUNDS))


def measure(case: Case, cupy: Any) -> dict[str, float]:
    stored = case.stored()
    here = case.viewed(stored)
    if case.family == "complex to real":  # libraries differ on what is no real array's spectrum
        samples = scipy.fft.irfftn(here, axes=case.axes, workers=-1)
        here[...] = scipy.fft.rfftn(samples, axes=case.axes, workers=-1)
    expected = case.call(scipy.fft, here, workers=-1)()

    def timed(
        name: str, call: Callable[[], Any], finish: Callable[[], Any] = queue.finish
    ) -> float:
        y = call()
        error = np.linalg.norm((y if isinstance(y, np.ndarray) else y.get()) - expected)
        if not error < 1e-4 * np.linalg.norm(expected):
            sys.exit(f"{case}: a wrong result from {name}")
        return seconds(call, finish)

    x = case.viewed(cl_array.to_device(queue, stored))
    ours = timed("clfft", case.call(clfft, x))
    with_out = timed("out=", case.call(clfft, x, out=case.call(clfft, x)()))
    on_host = timed("a NumPy array", case.call(clfft, here))
    figures = {"µs": 1e6 * ours, "out= over new": with_out / ours}
    figures["NumPy, GB/s"] = (here.nbytes + expected.nbytes) / on_host / 1e9
    if len(case.shape) > 1:
        c, fortran = (
            timed(f"a NumPy array in the order {order}", case.call(clfft, here.copy(order)))
            for order in "CF"
        )
        figures["NumPy, Fortran over C"] = fortran / c
    if cupy is not None:
        theirs = case.call(
            importlib.import_module("cupyx.scipy.fft"), case.viewed(cupy.array(stored))
        )
        figures["Over CuPy"] = ours / timed("CuPy", theirs, cupy.cuda.Device().synchronize)
        cupy.fft.config.get_plan_cache().clear()
        cupy.get_default_memory_pool().free_all_blocks()
    clfft.clear_plans()
    return figures


def print_row(name: str, figures: dict[str, float], columns: list[str]) -> None:
    cells = (f"{figures[key]:.2f} |" if key in figures else "|" for key in columns)
    print(f"| {name} |", *cells, flush=True)


def print_summary(results: list[tuple[Case, dict[str, float]]], columns: list[str]) -> None:
    print("\n| Geometric mean |", *(f"{key} |" for key in columns))
    print("|---" * (len(columns) + 1) + "|")
    for family in ("all", *FAMILIES):
        rows = [figures for case, figures in results if family in ("all", case.family)]
        values = {key: [row[key] for row in rows if key in row] for key in columns}
        means = {key: statistics.geometric_mean(some) for key, some in values.items() if some}
        print_row(f"{family} ({len(rows)} calls)", means, columns)
    print()
    for key in columns[1:]:
        if measured := [(figures[key], str(case)) for case, figures in results if key in figures]:
            value, name = (min if key.endswith("GB/s") else max)(measured)
            print(f"The worst of '{key}' is {value:.2f}: {name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=24, help="the number of calls")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--most", type=int, default=25, help="calls have up to 2**MOST points")
    options = parser.parse_args()
    if options.count < 1 or options.most <= LEAST_POWER:
        parser.error(f"count must be 1 or more, and --most more than {LEAST_POWER}")
    print_heading("scipy")
    columns = ["µs", "out= over new", "NumPy, GB/s", "NumPy, Fortran over C"]
    cupy: Any = None
    try:
        cupy = importlib.import_module("cupy")
    except ImportError as error:
        print(f"Without CuPy: {error}\n")
    else:
        name = cupy.cuda.runtime.getDeviceProperties(cupy.cuda.Device().id)["name"].decode()
        print(f"CuPy {cupy.__version__} on {name}\n")
        columns.insert(1, "Over CuPy")
    print("| Call |", *(f"{key} |" for key in columns))
    print("|---" * (len(columns) + 1) + "|")
    dice, results = random.Random(options.seed), []
    for _ in range(options.count):
        case = draw(dice, options.most)
        results.append((case, measure(case, cupy)))
        print_row(str(case), results[-1][1], columns)
    print_summary(results, columns)


if __name__ == "__main__":
    main()
