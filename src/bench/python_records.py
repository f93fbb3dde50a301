"""The whole time of a job that transforms 200 records of different lengths, once each.

Each way runs in a new process with empty caches, and then in a second one that finds them.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

WAYS = ("scipy", "cupy", "quick", "full")


def transform_for(way: str) -> Callable[[Any], Any]:
    """From a NumPy array to a NumPy array. The device is open when this returns."""
    if way == "scipy":
        import scipy.fft

        return partial(scipy.fft.rfft)
    if way == "cupy":
        import cupy

        cupy.zeros(1).get()
        return lambda x: cupy.fft.rfft(cupy.asarray(x)).get()
    import clfft

    print(clfft.get_queue().device.name, clfft.__file__, file=sys.stderr)
    return lambda x: clfft.rfft(x, effort="quick" if way == "quick" else "full")


def job(way: str) -> float:
    random = np.random.default_rng(1)
    lengths = np.exp2(random.uniform(10, 17, 200)).astype(int)
    records = [random.standard_normal(length, np.float32) for length in lengths]
    transform = transform_for(way)
    start = time.perf_counter()
    for record in records:
        transform(record)
    return time.perf_counter() - start


def main(ways: list[str]) -> None:
    print("| way | nothing cached, s | second process, s |")
    for way in ways:
        with tempfile.TemporaryDirectory() as caches:
            names = "CLFFT_CACHE_PATH", "POCL_CACHE_DIR", "CUDA_CACHE_PATH", "CUPY_CACHE_DIR"
            environment = {**os.environ, **{name: os.path.join(caches, name) for name in names}}
            command = [sys.executable, __file__, "--job", way]
            times = [float(subprocess.check_output(command, env=environment)) for _ in range(2)]
        print(f"| {way} | {times[0]:.3f} | {times[1]:.3f} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--job"]:
        print(job(sys.argv[2]))
    else:
        main(sys.argv[1:] or list(WAYS))
