"""The problems of the benchmark of non-uniform FFTs, with their points and their errors."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Problem(NamedTuple):
    modes: tuple[int, ...]
    points: int
    scatter: str
    dtype: str
    eps: float
    vectors: int = 1

    def __str__(self) -> str:
        modes = "x".join(map(str, self.modes)) + (f" *{self.vectors}" if self.vectors > 1 else "")
        precision = "single" if self.dtype == "complex64" else "double"
        return f"{modes} {self.points} {self.scatter} {precision} {self.eps:.0e}"


class Figures(NamedTuple):
    """In ms and MiB. `once` is for setting the points and one run."""

    run: float
    once: float
    memory: float = math.nan


# cuFINUFFT 2.6 on an H100, for types 1 and 2: its best over its methods, upsamplings and batches.
S, D = "complex64", "complex128"
RECORDED = {
    Problem((10**4,), 10**7, "uniform", S, 1e-4): ((0.48, 2.9, 77), (0.14, 0.17, 38)),
    Problem((10**6,), 10**7, "uniform", D, 1e-9): ((1.20, 2.0, 147), (0.65, 0.68, 108)),
    Problem((320, 320), 10**7, "uniform", S, 1e-5): ((1.26, 2.1, 79), (1.12, 1.15, 41)),
    Problem((2048, 2048), 2**24, "uniform", S, 1e-4): ((2.15, 3.1, 258), (2.53, 3.4, 256)),
    Problem((1024, 1024), 2**22, "uniform", D, 1e-9): ((1.53, 1.8, 97), (0.85, 1.19, 96)),
    Problem((1024, 1024), 2**22, "clustered", S, 1e-4): ((0.53, 2.8, 64), (0.20, 0.22, 48)),
    Problem((320, 320), 327680, "radial", S, 1e-4, 16): ((2.00, 2.1, 22), (0.49, 0.51, 53)),
    Problem((128,) * 3, 2**24, "uniform", S, 1e-5): ((9.68, 10.6, 257), (5.08, 5.9, 256)),
    Problem((256,) * 3, 2**23, "radial", S, 1e-4): ((7.87, 8.3, 1093), (4.26, 4.7, 314)),
    Problem((128,) * 3, 2**22, "clustered", S, 1e-5): ((2.74, 6.1, 161), (1.36, 1.40, 160)),
    Problem((128,) * 3, 2**22, "uniform", D, 1e-9): ((11.2, 11.6, 289), (7.08, 7.3, 288)),
    Problem((256,) * 3, 2**24, "uniform", D, 1e-6): ((32.7, 33.9, 2181), (19.1, 20.3, 2178)),
}


def for_cpu(problem: Problem) -> Problem:
    """The same density, in an eighth of the size or less."""
    shrink = (8, 3, 2)[len(problem.modes) - 1]
    modes = tuple(length // shrink for length in problem.modes)
    return problem._replace(modes=modes, points=problem.points // shrink ** len(modes))


def random_problems(count: int, most_modes: int, seed: int = 1) -> list[Problem]:
    rng = np.random.default_rng(seed)
    problems = []
    for _ in range(count):
        dim = int(rng.integers(1, 4))
        size = math.exp(rng.uniform(math.log(1000), math.log(most_modes)))
        modes = tuple(int(size ** (1 / dim) * rng.uniform(0.7, 1.3)) for _ in range(dim))
        dtype = S if rng.random() < 0.6 else D
        problems.append(
            Problem(
                modes,
                int(size * 2 ** rng.uniform(-2, 3)),
                str(rng.choice(["uniform", "clustered"] + ["radial"] * (dim > 1))),
                dtype,
                10.0 ** -int(rng.integers(2, 6 if dtype == S else 13)),
                int(rng.choice([1, 1, 1, 4])),
            )
        )
    return problems


def points_of(problem: Problem) -> list[NDArray[Any]]:
    """A cluster fills a box of 4 / N of the period. Spokes have 2 N samples, at golden angles."""
    dim, real = len(problem.modes), np.empty(0, problem.dtype).real.dtype
    if problem.scatter != "radial":
        box = np.random.default_rng(2).random((dim, problem.points), real)
        if problem.scatter == "uniform":
            return list((box - 0.5) * real.type(2 * np.pi))
        return [
            (row * (8 * np.pi / n)).astype(real) for row, n in zip(box, problem.modes, strict=True)
        ]
    samples = 2 * max(problem.modes)
    spokes = np.arange(-(-problem.points // samples))
    if dim == 2:
        angle = spokes * np.pi * (math.sqrt(5) - 1) / 2
        directions = [np.cos(angle), np.sin(angle)]
    else:
        height, angle = spokes * 0.465571232 % 1, 2 * np.pi * (spokes * 0.682327804 % 1)
        across = np.sqrt(1 - height**2)
        directions = [across * np.cos(angle), across * np.sin(angle), height]
    radii = np.linspace(-np.pi, np.pi, samples, endpoint=False)
    return [np.outer(each, radii).ravel()[: problem.points].astype(real) for each in directions]


class Checker:
    """The error of a result's first vector, from direct sums.

    Type 1 takes a box of a few modes an axis, and type 2 a few points.
    """

    def __init__(self, problem: Problem, nufft_type: int, points: list[Any], data: Any) -> None:
        rng = np.random.default_rng(3)
        modes = [np.arange(n) - n // 2 for n in problem.modes]
        self._shape = problem.modes if nufft_type == 1 else (problem.points,)
        if nufft_type == 1:
            each = (12, 4, 3)[len(modes) - 1]
            picks = [rng.choice(len(k), min(each, len(k)), replace=False) for k in modes]
            self._where: Any = np.ix_(*picks)
            c = data.reshape(-1, problem.points)[0]

            def sums_from(first: int) -> Any:
                part = slice(first, first + 2**16)
                axes = zip(modes, picks, points, strict=True)
                *outer, last = (_waves(k[p], x[part], 1) for k, p, x in axes)
                terms = c[part]
                for wave in outer:
                    terms = terms[..., None, :] * wave
                return np.einsum("...j,kj", terms, last)

            with ThreadPoolExecutor(os.cpu_count()) as pool:
                total: Any = sum(pool.map(sums_from, range(0, problem.points, 2**16)))
        else:
            self._where = rng.choice(problem.points, min(64, problem.points), replace=False)
            waves = [_waves(k, x[self._where], -1) for k, x in zip(modes, points, strict=True)]
            total = data.reshape(-1, *problem.modes)[0] @ waves[-1]
            for wave in waves[-2::-1]:
                total = (total * wave).sum(axis=-2)
        self._expected = total

    def error(self, result: Any) -> float:
        actual = result.reshape(-1, *self._shape)[0][self._where]
        return float(np.linalg.norm(actual - self._expected) / np.linalg.norm(self._expected))


def _waves(k: Any, x: Any, sign: int) -> Any:
    """exp(sign i k x). The product with the leading bits of x is exact."""
    leading = x.astype(np.float32).astype(np.float64)
    waves = np.exp(sign * 1j * np.outer(k, leading))
    return waves if x.dtype == np.float32 else waves * np.exp(sign * 1j * np.outer(k, x - leading))
