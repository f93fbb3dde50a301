"""SciPy's rules: what the arguments of a transform mean, and which are refused."""

from __future__ import annotations

import enum
import math
import operator
import os
from typing import Any, NamedTuple

import numpy as np

from ._arrays import DType, HostArray, Shape, complex_of, floating, real_of
from ._library import Effort, checked_effort


class Family(enum.IntEnum):
    COMPLEX = enum.auto()
    REAL_TO_HERMITIAN = enum.auto()
    HERMITIAN_TO_REAL = enum.auto()
    COSINE = enum.auto()
    SINE = enum.auto()


# Each name stands for its 2D and n-D forms too.
_FAMILIES = {
    **{"fft": Family.COMPLEX, "ifft": Family.COMPLEX},
    **{"rfft": Family.REAL_TO_HERMITIAN, "irfft": Family.HERMITIAN_TO_REAL},
    **{"hfft": Family.HERMITIAN_TO_REAL, "ihfft": Family.REAL_TO_HERMITIAN},
    **{"dct": Family.COSINE, "idct": Family.COSINE, "dst": Family.SINE, "idst": Family.SINE},
}

# The function's name, n or s, axis or axes, norm, type, orthogonalize and effort. Equal requests
# must mean the same, so numbers are converted to int first: 8.0 equals 8, but is refused.
Request = tuple[str, Any, Any, Any, int, Any, Effort]


def integers(value: Any, name: str) -> Shape | None:
    """The argument `s` or `axes`, which may be one number or several."""
    if value is None:
        return None
    try:
        return tuple(map(operator.index, value))
    except TypeError:
        if hasattr(value, "__index__") and getattr(value, "ndim", 0) == 0:
            return (operator.index(value),)
        raise ValueError(f"{name} must be a scalar or iterable of integers") from None


def one_axis(
    name: str, n: Any, axis: Any, norm: Any, type: Any, orthogonalize: Any, effort: Effort
) -> Request:
    n = None if n is None else operator.index(n)
    return name, n, operator.index(axis), norm, operator.index(type), orthogonalize, effort


def several_axes(
    name: str, s: Any, axes: Any, norm: Any, type: Any, orthogonalize: Any, effort: Effort
) -> Request:
    s, axes = integers(s, "shape"), integers(axes, "axes")
    return name, s, axes, norm, operator.index(type), orthogonalize, effort


def check_workers(workers: int) -> None:
    """The device chooses its own threads, but what SciPy refuses is refused."""
    if operator.index(workers) == 0:
        raise ValueError("workers must not be zero")
    if workers < -(os.cpu_count() or 1):
        raise ValueError(f"workers value out of range: {workers}, with {os.cpu_count()} processors")


def distinct_axes(axes: Shape, rank: int) -> Shape:
    if not all(-rank <= axis < rank for axis in axes):
        raise ValueError(f"axes exceeds dimensionality of input: {axes}, with {rank} dimensions")
    counted = tuple(axis % rank for axis in axes)
    if len(set(counted)) < len(axes):
        raise ValueError(f"all axes must be unique, but they are {axes}")
    return counted


def _several_axes(shape: Shape, s: Shape | None, axes: Shape | None) -> dict[int, int]:
    rank = len(shape)
    if axes is None:
        if s is not None and len(s) > rank:
            raise ValueError(f"shape requires more axes than are present: {s}, for {shape}")
        axes = tuple(range(0 if s is None else rank - len(s), rank))
    axes = distinct_axes(axes, rank)
    if s is None or not axes:
        s = (-1,) * len(axes)
    if len(s) != len(axes):
        raise ValueError(
            f"when given, axes and shape arguments have to be of the same length: {axes} and {s}"
        )
    lengths = {axis: shape[axis] if n == -1 else n for axis, n in zip(axes, s, strict=True)}
    if any(n < 1 for n in lengths.values()):
        raise ValueError(f"invalid number of data points ({list(lengths.values())}) specified")
    return lengths


def _lengths(request: Request, shape: Shape, hermitian: bool) -> dict[int, int]:
    """The length of the transform along each of its axes."""
    name, given, axes = request[:3]
    if name[-1] in "2n":
        lengths = _several_axes(shape, given, axes)
        if hermitian and given is None and lengths:
            last = list(lengths)[-1]
            lengths[last] = max(2 * (shape[last] - 1), 1)
        return lengths
    if given is None or given >= 1 or (hermitian and given == 0):
        if not -len(shape) <= axes < len(shape):
            raise IndexError(f"axis {axes} is out of range for {len(shape)} dimensions")
        default = 2 * (shape[axes] - 1) if hermitian else shape[axes]
        given = default if given is None else max(given, 1)  # SciPy's irfft takes n=0 for 1
    if given < 1:
        raise ValueError(f"invalid number of data points ({given}) specified")
    return {axes % len(shape): given}


class Problem(NamedTuple):
    """A transform of an array of some shape and type, wherever its elements lie."""

    family: Family
    type: int  # of the cosine or sine transform that is computed; otherwise 0
    inverse: bool
    axes: Shape  # a real transform halves the last of them
    lengths: Shape  # for every axis of the array; those of the real side
    read: Shape  # the part of the input that counts
    shape: Shape  # of the result
    source: DType  # that the transform takes
    dtype: DType  # of the result
    scale: float
    orthogonal: bool
    effort: Effort = None

    @property
    def exponent_sign(self) -> int:
        """That of the library's forward direction, which is from real samples to their bins."""
        hfft = Family.REAL_TO_HERMITIAN if self.inverse else Family.HERMITIAN_TO_REAL
        return 1 if self.family == hfft else -1

    def weights(self, axis: int, of_input: bool) -> HostArray | None:
        """For an orthogonal transform: √2 at ends of the input, or 1/√2 at ends of the result."""
        ends: tuple[int, ...] = ()
        if self.orthogonal and self.type == (3 if of_input else 2):
            ends = (0,) if self.family == Family.COSINE else (-1,)
        elif self.orthogonal and self.type == 1 and self.family == Family.COSINE:
            ends = (0, -1)
        if not ends:
            return None
        weights = np.ones(self.lengths[axis])
        weights[list(ends)] = math.sqrt(2 if of_input else 0.5)
        return weights[: max(self.read[axis], 1)] if of_input else weights


def _scale(norm: Any, inverse: bool, period: int) -> float:
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f'Invalid norm value {norm!r}, should be "backward", "ortho" or "forward"')
    if norm == "ortho":
        return 1 / math.sqrt(period)
    return 1 / period if inverse != (norm == "forward") else 1.0


def problem_of(request: Request, shape: Shape, dtype: DType) -> Problem:
    name, _, _, norm, type, orthogonalize, effort = request
    family, inverse = _FAMILIES[name.rstrip("2n")], name.startswith("i")
    shape = tuple(map(int, shape))
    source = floating(dtype)
    if family == Family.REAL_TO_HERMITIAN and source.kind == "c":
        raise TypeError(f"x must be a real sequence, but its dtype is {dtype}")
    transformed = _lengths(request, shape, family == Family.HERMITIAN_TO_REAL)
    axes = tuple(transformed)
    lengths = tuple(transformed.get(axis, n) for axis, n in enumerate(shape))
    halves = family in (Family.REAL_TO_HERMITIAN, Family.HERMITIAN_TO_REAL)
    if not axes:
        if halves:
            raise ValueError("at least 1 axis must be transformed")
        return Problem(family, 0, inverse, (), shape, shape, shape, dtype, dtype, 1.0, False)

    periods = list(transformed.values())
    if family in (Family.COSINE, Family.SINE):
        if type not in (1, 2, 3, 4):
            raise ValueError(f"invalid {name} type {type}: it must be 1, 2, 3 or 4")
        if inverse and type in (2, 3):
            type = 5 - type
        extra = 0 if type != 1 else -1 if family == Family.COSINE else 1
        periods = [2 * (n + extra) for n in periods]
        if 0 in periods:
            raise RuntimeError("a DCT of type 1 needs a length of 2 or more")
    elif family == Family.HERMITIAN_TO_REAL:
        source = complex_of(source)

    bins = tuple(n // 2 + 1 if axis == axes[-1] else n for axis, n in enumerate(lengths))
    taken, result, result_dtype = lengths, lengths, source
    if family == Family.COMPLEX:
        result_dtype = complex_of(source)
    elif family == Family.REAL_TO_HERMITIAN:
        result, result_dtype = bins, complex_of(source)
    elif family == Family.HERMITIAN_TO_REAL:
        taken, result_dtype = bins, real_of(source)
    if max(math.prod(result), *result) * result_dtype.itemsize >= 2**63:
        raise ValueError(f"a result of the shape {result} is too big")
    # SciPy disregards `orthogonalize` for complex input.
    by_norm = orthogonalize is None or source.kind == "c"
    return Problem(
        family=family,
        type=type,
        inverse=inverse,
        axes=axes,
        lengths=lengths,
        read=tuple(map(min, shape, taken)),
        shape=result,
        source=source,
        dtype=result_dtype,
        scale=_scale(norm, inverse, math.prod(periods)),
        orthogonal=type != 0 and (norm == "ortho" if by_norm else bool(orthogonalize)),
        effort=checked_effort(effort),
    )
