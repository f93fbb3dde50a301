#!/usr/bin/env python3
"""Times jobs of scipy.signal with the package as SciPy's backend, beside SciPy alone.

Each run is a new process with empty caches of kernels. The contenders take turns, and each figure
is the median of the rounds. The exit status is 1 if a job with a limit exceeds it in CPU time and
in elapsed time. PYOPENCL_CTX chooses the device.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import numpy as np
import scipy.fft
import scipy.signal
from python_common import noise, print_heading

import clfft

LIMIT = 1.25  # times SciPy's time
Job = Callable[[], object]


def welch() -> Job:
    x = noise((2_000_000,), "f8")
    return lambda: scipy.signal.welch(x, nperseg=256)


def short_time_fft() -> Job:
    x = noise((2_000_000,), "f8")
    return lambda: scipy.signal.ShortTimeFFT(np.hanning(512), hop=128, fs=1).stft(x)


def hilbert() -> Job:
    clips = [noise((int(n),), "f8") for n in np.random.default_rng(1).integers(40_000, 200_000, 12)]
    return lambda: [scipy.signal.hilbert(clip) for clip in clips]


def repeated() -> Job:
    x = noise((2048, 2048), "f4")
    return lambda: [scipy.fft.rfft2(x)[0, 0] for _ in range(500)]


LIMITED = {"welch": welch, "ShortTimeFFT": short_time_fft, "hilbert of 12 clips": hilbert}
JOBS = {**LIMITED, "500 rfft2 of 2048x2048": repeated}


def cpu_seconds() -> float:
    """With that of children, since a driver may run its linker as one."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def run_here(name: str, backend: str) -> None:
    job = JOBS[name]()
    with scipy.fft.set_backend(clfft if backend == "clfft" else "scipy"):
        start, cpu_start = time.perf_counter(), cpu_seconds()
        job()
        print(time.perf_counter() - start, cpu_seconds() - cpu_start)


def run_cold(name: str, backend: str) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        caches = "CLFFT_CACHE_PATH", "POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME"
        output = subprocess.check_output(
            [sys.executable, __file__, "--run", name, backend],
            env={**os.environ, **dict.fromkeys(caches, folder)},
        )
    return [float(word) for word in output.split()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", nargs="?", type=int, default=5)
    parser.add_argument("--run", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.run:
        run_here(*options.run)
        return 0
    if options.rounds < 1:
        parser.error("rounds must be 1 or more")
    print_heading("scipy")
    print("| Seconds | Elapsed: clfft | SciPy | Ratio | CPU: clfft | SciPy | Ratio |")
    print("|---" * 7 + "|")
    slower = []
    for name in JOBS:
        rounds = range(options.rounds if name in LIMITED else 1)
        runs = [run_cold(name, "clfft") + run_cold(name, "scipy") for _ in rounds]
        ours, our_cpu, theirs, their_cpu = map(statistics.median, zip(*runs, strict=True))
        pairs = (ours, theirs), (our_cpu, their_cpu)
        print(f"| {name} |", *(f"{a:.3f} | {b:.3f} | {a / b:.2f} |" for a, b in pairs), flush=True)
        if name in LIMITED and all(a > LIMIT * b for a, b in pairs):
            slower.append(name)
    if slower:
        print(f"\nMore than {LIMIT} times SciPy's time: {'; '.join(slower)}")
    return 1 if slower else 0


if __name__ == "__main__":
    sys.exit(main())
