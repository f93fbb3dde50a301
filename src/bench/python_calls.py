#!/usr/bin/env python3
"""Times small calls of the Python package beside pyvkfft's.

The contenders take turns, and each figure is the median of the rounds. The exit status is 1 if a
small call takes the host longer than pyvkfft's does. PYOPENCL_CTX chooses the device.
"""

import statistics
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pyvkfft.fft
import scipy.fft
from numpy.typing import NDArray
from python_common import noise, print_heading
from pyvkfft.opencl import VkFFTApp

import clfft

Call = Callable[[], Any]
CALLS = 50
queue = clfft.get_queue()


class Contest(NamedTuple):
    name: str
    ours: Call
    theirs: Call
    expected: NDArray[Any]


def small_calls(name: str, shape: tuple[int, ...], dtype: str) -> list[Contest]:
    host = noise(shape, dtype)
    expected = getattr(scipy.fft, name)(host)
    x, out = cl_array.to_device(queue, host), cl_array.to_device(queue, 0 * expected)
    ours, theirs = getattr(clfft, name), getattr(pyvkfft.fft, name)
    plan = clfft.Plan(ours, x)
    app = VkFFTApp(shape, x.dtype, queue, inplace=False, r2c=name == "rfftn")
    title = f"{name} {'x'.join(map(str, shape))}"
    return [
        Contest(f"{title}, new array", lambda: ours(x), lambda: theirs(x), expected),
        Contest(f"{title}, out=", lambda: ours(x, out=out), lambda: theirs(x, out), expected),
        Contest(
            f"{title}, plan", lambda: plan(x, out=out), lambda: app.fft(x, out, queue), expected
        ),
    ]


def check(contest: Contest) -> None:
    for call in (contest.ours, contest.theirs):
        result = call()
        error = result.get() - contest.expected
        if not np.linalg.norm(error) < 1e-5 * np.linalg.norm(contest.expected):
            sys.exit(f"{contest.name}: {call} gives a wrong result")
        result.set(0 * contest.expected)


def host_seconds(call: Call) -> float:
    """The queue is held back, or a CPU device would take the processor from the caller."""
    gate = cl.UserEvent(queue.context)
    cl.enqueue_barrier(queue, [gate])
    start = time.perf_counter()
    for _ in range(CALLS):
        call()
    seconds = time.perf_counter() - start
    gate.set_status(cl.command_execution_status.COMPLETE)
    queue.finish()
    return seconds / CALLS


def total_seconds(call: Call) -> float:
    start = time.perf_counter()
    for _ in range(CALLS):
        call()
    queue.finish()
    return (time.perf_counter() - start) / CALLS


def medians(contest: Contest, measure: Callable[[Call], float], rounds: int) -> Sequence[float]:
    times = [(measure(contest.ours), measure(contest.theirs)) for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def main() -> int:
    print_heading("pyvkfft", "scipy")
    print("| µs for a call | Host: clfft | pyvkfft | Until done: clfft | pyvkfft |")
    print("|---" * 5 + "|")
    slower = []
    for contest in small_calls("fftn", (256,), "c8") + small_calls("rfftn", (32, 32), "f4"):
        check(contest)
        host, total = (medians(contest, measure, 201) for measure in (host_seconds, total_seconds))
        print(f"| {contest.name} |", *(f"{1e6 * seconds:.1f} |" for seconds in (*host, *total)))
        if host[0] > host[1]:
            slower.append(contest.name)
    if slower:
        print(f"\nThe host takes longer than with pyvkfft: {'; '.join(slower)}")
    return 1 if slower else 0


if __name__ == "__main__":
    sys.exit(main())
