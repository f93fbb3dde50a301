#!/usr/bin/env python3
"""Times calls from a NumPy array to a NumPy array, beside SciPy with all cores.

Every result is checked against SciPy's. Each figure is a median, and GB/s counts the input and the
output. PYOPENCL_CTX chooses the device.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import scipy.fft
from python_common import noise, print_heading

import clfft

ROUNDS = 15


class Case(NamedTuple):
    function: str
    shape: tuple[int, ...]
    dtype: str
    axis: int | None = None

    def __str__(self) -> str:
        text = f"`{self.function}` {'×'.join(map(str, self.shape))}, {np.dtype(self.dtype)}"
        return text if self.axis is None else f"{text}, `axis={self.axis}`"

    def call(self, module: Any, x: Any, **more: Any) -> Callable[[], Any]:
        more |= {} if self.axis is None else {"axis": self.axis}
        return partial(getattr(module, self.function), x, **more)


CASES = (
    Case("fft", (1024,), "c8"),
    Case("fft", (1024, 1024), "c8"),
    Case("fft", (4096, 1024), "c8"),
    Case("fft2", (2048, 2048), "c8"),
    Case("fftn", (128, 128, 128), "c16"),
    Case("rfft2", (2048, 4096), "f4"),
    Case("fft", (16384, 2048), "c8"),
    Case("fft", (2048, 16384), "c8", axis=0),
    Case("rfftn", (512, 512, 512), "f4"),
)


def seconds(call: Callable[[], Any]) -> float:
    """Until the result is there. Freeing it is not counted."""
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
        del result
    return statistics.median(times)


def measure(case: Case) -> list[float]:
    x = noise(case.shape, case.dtype)
    theirs = case.call(scipy.fft, x, workers=-1)
    expected = theirs()
    calls = case.call(clfft, x), case.call(clfft, x, out=np.zeros_like(expected))
    for call in calls:
        if not np.linalg.norm(call() - expected) < 1e-5 * np.linalg.norm(expected):
            sys.exit(f"{case}: a wrong result")
    new, with_out = map(seconds, calls)
    moved = (x.nbytes + expected.nbytes) / 1e9
    return [x.nbytes / 2**20, 1e3 * new, moved / new, moved / with_out, 1e3 * seconds(theirs)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--most", type=int, default=512, help="the MiB of the largest input")
    most = parser.parse_args().most << 20
    print_heading("scipy")
    print("| Call | MiB in | ms | GB/s | with `out=`, GB/s | SciPy, ms |")
    print("|---" * 6 + "|")
    for case in CASES:
        if np.prod(case.shape) * np.dtype(case.dtype).itemsize <= most:
            print(f"| {case} |", *(f"{figure:.3g} |" for figure in measure(case)), flush=True)


if __name__ == "__main__":
    main()
