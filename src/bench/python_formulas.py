#!/usr/bin/env python3
"""Times the jobs of the folder "formulas", beside the same jobs in SciPy with all cores.

Ours run on PyOpenCL arrays and on NumPy arrays. Every result is checked against SciPy's, and each
figure is a median. PYOPENCL_CTX chooses the device.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyopencl.array as cl_array
import scipy.fft
from formulas.functions import compare_all
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from python_common import noise, print_heading

import clfft

Values = NDArray[Any]


def short_time(signal: Values, window: Values, hop: int) -> Any:
    return scipy.fft.rfft(sliding_window_view(signal, len(window))[::hop] * window)


def abs2(z: Any) -> Any:
    return z.real**2 + z.imag**2


def cis(angle: Values) -> Values:
    """NumPy's complex exp is not vectorised, but its cos and sin are."""
    turn = np.empty(angle.shape, np.complex64)
    turn.real, turn.imag = np.cos(angle), np.sin(angle)
    return turn


def welch(signal: Values, window: Values, hop: int) -> Any:
    return abs2(short_time(signal, window, hop)).mean(axis=0, dtype=np.float64)


def denoise(signal: Values, window: Values, hop: int) -> Any:
    bins = short_time(signal, window, hop)
    power = abs2(bins)
    bins *= power / (power + 100)
    frames = scipy.fft.irfft(bins, overwrite_x=True) * window
    clean = np.zeros_like(signal).reshape(-1, hop)
    for part in range(len(window) // hop):
        clean[part : part + len(frames)] += frames[:, part * hop : (part + 1) * hop]
    return clean.ravel()


def channeliser(signal: Values, taps: Values) -> Any:
    rows = sliding_window_view(signal.view(np.float32).reshape(-1, 2 * taps.shape[1]), len(taps), 0)
    folded = np.einsum("fnt,tn->fn", rows, taps.repeat(2, axis=1))
    return scipy.fft.fft(folded.view(np.complex64), overwrite_x=True)


def split_step(psi: Values, potential: Values) -> Any:
    bins = scipy.fft.fft2(psi * cis(-0.01 * (potential + abs2(psi))), overwrite_x=True)
    turn = cis(-1e-6 * np.fft.fftfreq(len(psi), 1 / len(psi)) ** 2)
    bins *= turn
    bins *= turn[:, None]
    return scipy.fft.ifft2(bins, overwrite_x=True)


def phase_correlation(a: Values, b: Values) -> Any:
    cross = scipy.fft.rfft2(a) * scipy.fft.rfft2(b).conj()
    cross *= 1 / np.sqrt(abs2(cross) + np.float32(1e6))
    return scipy.fft.irfft2(cross, overwrite_x=True)


def navier_stokes(u: Values, v: Values, w: Values, n: int) -> Any:
    highest = u.shape[2] - 1
    modes = np.r_[0 : highest + 1, -highest:0]
    kept = np.ix_(modes, modes, modes[: highest + 1])
    c, b, a = (each.astype(np.float32) for each in kept)

    def on_grid(bins: Values) -> Any:
        whole = np.zeros((n, n, n // 2 + 1), np.complex64)
        whole[kept] = bins
        return scipy.fft.irfftn(whole, overwrite_x=True)

    ux, uy, uz = map(on_grid, (u, v, w))
    cx, cy, cz = (on_grid(1j * each) for each in (b * w - c * v, c * u - a * w, a * v - b * u))
    products = uy * cz - uz * cy, uz * cx - ux * cz, ux * cy - uy * cx
    fx, fy, fz = (scipy.fft.rfftn(each)[kept] for each in products)
    p = (a * fx + b * fy + c * fz) / np.maximum(a**2 + b**2 + c**2, 1)
    return fx - a * p, fy - b * p, fz - c * p


class Job(NamedTuple):
    with_scipy: Callable[..., Any]
    size: str
    inputs: tuple[Values, ...]
    sizes: dict[str, Any]


def jobs(samples: int, side: int, pairs: int, grid: int) -> Iterator[Job]:
    long, square = f"2^{samples.bit_length() - 1}", (side, side)
    for job in (welch, denoise):
        yield Job(job, long, (noise((samples,), "f4"), noise((1024,), "f4")), {"hop": 256})
    yield Job(channeliser, long, (noise((samples,), "c8"), noise((8, 1024), "f4")), {})
    yield Job(split_step, f"{side}²", (noise(square, "c8"), noise(square, "f4")), {})
    images = noise((2, pairs, side // 2, side // 2), "f4")
    yield Job(phase_correlation, f"{pairs} × {side // 2}²", tuple(images), {})
    half = (grid + 2) // 3
    velocity = noise((3, 2 * half - 1, 2 * half - 1, half), "c8")
    yield Job(navier_stokes, f"{grid}³", tuple(velocity), {"n": grid})


def seconds(call: Callable[[], Any]) -> float:
    """Of one call, among several in a row that take 20 ms together."""

    def timed(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            call()
        clfft.get_queue().finish()
        return (time.perf_counter() - start) / count

    count = int(0.02 / timed(1)) + 1
    return statistics.median(timed(count) for _ in range(5))


def measure(job: Job) -> list[float]:
    text = (Path(__file__).parent / "formulas" / f"{job.with_scipy.__name__}.txt").read_text()
    formula = clfft.Formula(text, **job.sizes)
    on_device = partial(formula, *(cl_array.to_device(clfft.get_queue(), x) for x in job.inputs))
    on_host, theirs = (
        partial(formula, *job.inputs),
        partial(job.with_scipy, *job.inputs, **job.sizes),
    )
    expected = np.array(theirs(), ndmin=1)
    results = on_device()
    fetched = [each.get() for each in results] if isinstance(results, tuple) else results.get()
    for result in (fetched, on_host()):
        if not np.linalg.norm(result - expected) < 1e-5 * np.linalg.norm(expected):
            sys.exit(f"{job.with_scipy.__name__}: a wrong result")
    return [1e3 * seconds(call) for call in (on_device, on_host, theirs)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="only the small size of each job")
    parser.add_argument(
        "--functions", action="store_true", help="sin, cos, exp and sqrt, beside a kernel apart"
    )
    parser.add_argument("names", nargs="*", help="only these jobs")
    arguments = parser.parse_args()
    print_heading("scipy")
    if arguments.functions:
        return compare_all(seconds)
    print("| Job | Size | PyOpenCL arrays, ms | NumPy arrays, ms | SciPy, ms |")
    print("|---" * 5 + "|")
    for sizes in [(1 << 16, 128, 2, 32), (1 << 26, 2048, 64, 256)][: 1 if arguments.small else 2]:
        for job in jobs(*sizes):
            name = job.with_scipy.__name__
            if name in (arguments.names or [name]):
                with scipy.fft.set_workers(-1):
                    figures = [f"{figure:.3g} |" for figure in measure(job)]
                print(f"| `{name}` | {job.size} |", *figures, flush=True)


if __name__ == "__main__":
    main()
