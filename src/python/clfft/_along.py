"""What a Pipeline does along one axis, and the checks of its arguments."""

from __future__ import annotations

import math
import numbers
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike
from pyopencl.array import Array

from . import _core
from ._arrays import HostArray
from ._problem import distinct_axes

KINDS = {
    "fft": _core.AXIS_FOURIER,
    **{f"dct{n + 1}": _core.AXIS_DCT1 + n for n in range(4)},
    **{f"dst{n + 1}": _core.AXIS_DST1 + n for n in range(4)},
    "convolve": _core.AXIS_LINEAR_CONVOLUTION,
    "correlate": _core.AXIS_LINEAR_CORRELATION,
    "circular_convolve": _core.AXIS_CIRCULAR_CONVOLUTION,
    "circular_correlate": _core.AXIS_CIRCULAR_CORRELATION,
}


@dataclass(frozen=True, eq=False)
class Along:
    """What a Pipeline does along one axis.

    Parameters
    ----------
    kind
        "fft", "dct1" to "dct4", "dst1" to "dst4", "convolve", "correlate", "circular_convolve"
        or "circular_correlate".
    length
        That of the transform. By default the longer of the two arrays', or the real array's
        along the axis that a real transform halves. What the arrays lack is padded or cropped.
    in_start, out_start
        The index of each array's first element, modulo the length.
    in_weights, out_weights
        A factor for each of the array's elements along the axis, such as a window.
    origin
        The tap of a filter that has no delay.
    """

    kind: str = "fft"
    _: KW_ONLY
    length: int | None = None
    in_start: int = 0
    out_start: int = 0
    in_weights: ArrayLike | None = None
    out_weights: ArrayLike | None = None
    origin: int = 0

    def __post_init__(self) -> None:
        chosen("kind", self.kind, KINDS)
        whole_number("in_start", self.in_start)
        whole_number("out_start", self.out_start)
        whole_number("origin", self.origin, least=0)
        if self.length is not None:
            whole_number("length", self.length, least=1)


def whole_number(name: str, number: object, least: float = -math.inf) -> int:
    if not isinstance(number, numbers.Integral):
        raise TypeError(f"{name} must be an integer, not {number!r}")
    if int(number) < least:
        raise ValueError(f"{name} must be at least {least}, not {number}")
    return int(number)


def chosen(name: str, given: str, choices: Mapping[str, int]) -> int:
    if given not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {given!r}")
    return choices[given]


def as_doubles(name: str, given: ArrayLike) -> HostArray:
    if isinstance(given, Array) or (array := np.asarray(given)).dtype.kind not in "biuf":
        raise TypeError(f"{name} must be real numbers in the host's memory")
    if array.ndim != 1:
        raise ValueError(f"{name} must have one dimension, not the shape {array.shape}")
    return array.astype(np.float64)


def as_weights(given: ArrayLike | None) -> HostArray | None:
    weights = None if given is None else as_doubles("weights", given)
    if weights is not None and weights.size == 0:
        raise ValueError("the weights are empty")
    return weights


def steps_of(axes: Mapping[int, Along | str], rank: int) -> dict[int, Along]:
    if not isinstance(axes, Mapping):
        raise TypeError(f'axes must say what to do along each, as in {{-1: "fft"}}, not {axes!r}')
    if not axes:
        raise ValueError("at least 1 axis must be transformed")
    keys = distinct_axes(tuple(whole_number("each key of axes", key) for key in axes), rank)
    steps = (each if isinstance(each, Along) else Along(each) for each in axes.values())
    return dict(zip(keys, steps, strict=True))
