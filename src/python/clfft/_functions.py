"""The transforms, with SciPy's signatures."""

from __future__ import annotations

import inspect
import operator
from collections.abc import Callable
from typing import Any

import pyopencl as cl

from . import _core
from ._dispatch import run
from ._library import Effort
from ._plan import Plan
from ._problem import check_workers, one_axis, several_axes
from ._signatures import Fourier, FourierN, Integers, Norm, Trigonometric, TrigonometricN

_PARAMETERS = {
    "x": "A PyOpenCL array, or anything that NumPy can make an array of.",
    "type": "1, 2, 3 or 4.",
    "n": "The length of the transform. The input is cropped or padded with zeros to fit.",
    "s": "The length along each of `axes`, to which the input is cropped or padded. -1 keeps it.",
    "axis": "The axis to transform. The others are repeated over.",
    "axes": "The axes to transform. None means the last len(s), or all if there is no `s`.",
    "norm": 'Which direction is scaled: "backward" (or None), "forward", or both alike: "ortho".',
    "overwrite_x": "Has no effect. To transform in place, pass out=x.",
    "workers": "Has no effect.",
    "orthogonalize": 'Weighs the ends so that the matrix is orthogonal. By default, if "ortho".',
    "plan": "A `Plan` for these same arguments, to use instead of a cached one.",
    "out": "An array of the result's shape and dtype to store it in. It may overlap `x`.",
    "queue": "By default the queue of a PyOpenCL array, and `get_queue()` for any other.",
    "effort": '"quick" takes slower kernels that many sizes share, so a new size seldom compiles.',
}
_RETURNS = """Returns
-------
`out` or a new array, of the same library as `x`. The call does not wait for a PyOpenCL array."""


def _publish(function: Callable[..., Any], name: str, summary: str) -> Any:
    parameters = inspect.signature(function).parameters
    listed = "\n".join(f"{key}\n    {_PARAMETERS[key]}" for key in parameters)
    function.__name__ = function.__qualname__ = name
    function.__module__ = "clfft"
    function.__doc__ = (
        f"{summary}\n\nAs scipy.fft.{name}.\n\nParameters\n----------\n{listed}\n\n{_RETURNS}"
    )
    function.__dict__["_plannable"] = True
    return function


def _fourier(name: str, summary: str) -> Fourier:
    def transform(
        x: Any,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: Plan | None = None,
        out: Any = None,
        queue: cl.CommandQueue | None = None,
        effort: Effort = None,
    ) -> Any:
        if workers is not None:
            check_workers(workers)
        return run(one_axis(name, n, axis, norm, 0, None, effort), x, plan, out, queue)

    published: Fourier = _publish(transform, name, summary)
    return published


def _fourier_n(name: str, summary: str) -> FourierN:
    usual_axes = (-2, -1) if name.endswith("2") else None

    def transform(
        x: Any,
        s: Integers = None,
        axes: Integers = usual_axes,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: Plan | None = None,
        out: Any = None,
        queue: cl.CommandQueue | None = None,
        effort: Effort = None,
    ) -> Any:
        if workers is not None:
            check_workers(workers)
        return run(several_axes(name, s, axes, norm, 0, None, effort), x, plan, out, queue)

    published: FourierN = _publish(transform, name, summary)
    return published


def _trigonometric(name: str, summary: str) -> Trigonometric:
    def transform(
        x: Any,
        type: int = 2,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
        *,
        plan: Plan | None = None,
        out: Any = None,
        queue: cl.CommandQueue | None = None,
        effort: Effort = None,
    ) -> Any:
        if workers is not None:
            check_workers(workers)
        return run(one_axis(name, n, axis, norm, type, orthogonalize, effort), x, plan, out, queue)

    published: Trigonometric = _publish(transform, name, summary)
    return published


def _trigonometric_n(name: str, summary: str) -> TrigonometricN:
    def transform(
        x: Any,
        type: int = 2,
        s: Integers = None,
        axes: Integers = None,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
        *,
        plan: Plan | None = None,
        out: Any = None,
        queue: cl.CommandQueue | None = None,
        effort: Effort = None,
    ) -> Any:
        if workers is not None:
            check_workers(workers)
        return run(
            several_axes(name, s, axes, norm, type, orthogonalize, effort), x, plan, out, queue
        )

    published: TrigonometricN = _publish(transform, name, summary)
    return published


fft = _fourier("fft", "The Fourier transform along one axis: y[k] = sum of x[j] exp(-2πi jk/n).")
ifft = _fourier("ifft", "The inverse of `fft`.")
rfft = _fourier("rfft", "The first n//2 + 1 bins of the Fourier transform of real data.")
irfft = _fourier("irfft", "The inverse of `rfft`. From m bins, n is 2(m - 1) by default.")
hfft = _fourier("hfft", "The real spectrum of m samples and their conjugates; n is 2(m - 1).")
ihfft = _fourier("ihfft", "The inverse of `hfft`.")

fft2 = _fourier_n("fft2", "`fftn`, by default along the last two axes.")
ifft2 = _fourier_n("ifft2", "The inverse of `fft2`.")
rfft2 = _fourier_n("rfft2", "`rfftn`, by default along the last two axes.")
irfft2 = _fourier_n("irfft2", "The inverse of `rfft2`.")
hfft2 = _fourier_n("hfft2", "`hfftn`, by default along the last two axes.")
ihfft2 = _fourier_n("ihfft2", "The inverse of `hfft2`.")

fftn = _fourier_n("fftn", "The Fourier transform along several axes.")
ifftn = _fourier_n("ifftn", "The inverse of `fftn`.")
rfftn = _fourier_n("rfftn", "`rfft` along the last of `axes`, and `fft` along the others.")
irfftn = _fourier_n("irfftn", "The inverse of `rfftn`. For an odd last length, give `s`.")
hfftn = _fourier_n("hfftn", "`fft` along all but the last of `axes`, and `hfft` along that one.")
ihfftn = _fourier_n("ihfftn", "The inverse of `hfftn`.")

dct = _trigonometric("dct", "The discrete cosine transform along one axis.")
idct = _trigonometric("idct", "The inverse of `dct` of the same type.")
dst = _trigonometric("dst", "The discrete sine transform along one axis.")
idst = _trigonometric("idst", "The inverse of `dst` of the same type.")

dctn = _trigonometric_n("dctn", "The discrete cosine transform along several axes.")
idctn = _trigonometric_n("idctn", "The inverse of `dctn` of the same type.")
dstn = _trigonometric_n("dstn", "The discrete sine transform along several axes.")
idstn = _trigonometric_n("idstn", "The inverse of `dstn` of the same type.")


def _checked_target(target: int) -> int:
    target = operator.index(target)
    if not 0 <= target < 2**59:
        raise ValueError(f"the target length must be from 0 to 2**59 - 1, not {target}")
    return target


def next_fast_len(target: int, real: bool = False) -> int:
    """The shortest length from `target` on that has no prime factor above 11, or 5 if `real`.

    These are the lengths that scipy.fft.next_fast_len gives.
    """
    target = _checked_target(target)
    if target == 0:
        return 0
    # The library's lengths have the factors 2, 3, 5 and 7.
    length = _core.fast_length(target)
    while real and length % 7 == 0:
        length = _core.fast_length(length + 1)
    power = 11
    while not real and power < length:
        length = min(length, power * _core.fast_length(-(-target // power)))
        power *= 11
    return length


def prev_fast_len(target: int, real: bool = False) -> int:
    """The longest length up to `target` that has no prime factor above 11, or 5 if `real`.

    These are the lengths that scipy.fft.prev_fast_len gives.
    """
    target = _checked_target(target)
    low, high = 0, target
    while low < high:
        middle = (low + high + 1) // 2
        length = next_fast_len(middle, real)
        low, high = (length, high) if length <= target else (low, middle - 1)
    return low
