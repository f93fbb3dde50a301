"""Non-uniform FFTs, with the functions and the arguments of the finufft package.

    f = clfft.nufft.nufft2d1(x, y, c, (256, 256), eps=1e-5)

type 1    f[k] = sum over j of c[j] exp(+i k . x[j]), for N integers k an axis, from -(N // 2) on
type 2    c[j] = sum over k of f[k] exp(-i k . x[j])
type 3    f[m] = sum over j of c[j] exp(+i s[m] . x[j]), for any real frequencies s

Arrays may be NumPy's or PyOpenCL's. The precision is single if all of them have it. `c` and `f` may
have a leading axis of vectors. Further keywords are those of Plan.
"""

from __future__ import annotations

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from ._arrays import complex_of, floating
from ._cache import cached
from ._nufft_plan import Plan, array_of
from ._process import calls
from ._queues import get_queue

__all__ = [
    "Plan",
    "nufft1d1",
    "nufft1d2",
    "nufft1d3",
    "nufft2d1",
    "nufft2d2",
    "nufft2d3",
    "nufft3d1",
    "nufft3d2",
    "nufft3d3",
]


class _SharedPlan:
    """The size of the points is in its key, because the first ones decide the grid."""

    def __init__(
        self,
        queue: cl.CommandQueue,
        arguments: tuple[Any, ...],
        options: tuple[tuple[str, Any], ...],
        size: int,
    ) -> None:
        self.plan = Plan(*arguments, queue=queue, **dict(options))
        self.lock = threading.Lock()

    def held_bytes(self) -> int:
        return self.plan.memory_usage


def _once(
    nufft_type: int,
    points: Sequence[Any],
    data: Any,
    others: Any,
    out: Any,
    eps: float,
    isign: int,
    options: dict[str, Any],
) -> Any:
    """`others` is the shape of the modes for type 1, and the frequencies for type 3."""
    dim = len(points)
    data, points = array_of(data), [array_of(each) for each in points]
    frequencies = [array_of(each) for each in others] if nufft_type == 3 else []
    if nufft_type == 2:
        others = data.shape[-dim:]
    elif nufft_type == 1 and others is None:
        if out is None:
            raise TypeError("type 1 needs n_modes or out")
        others = np.shape(out)[-dim:]
    if nufft_type != 3:
        others = (others,) * dim if np.ndim(others) == 0 else tuple(others)
        if len(others) != dim:
            raise ValueError(f"the modes must have {dim} dimensions, but have the shape {others}")
    arrays = [data, *points, *frequencies]
    dtype = complex_of(np.result_type(*(floating(each.dtype) for each in arrays)))
    with calls.lock:
        queue = options.pop("queue", None)
        queue = (
            queue or next((a.queue for a in arrays if isinstance(a, Array)), None) or get_queue()
        )
        arguments = nufft_type, dim if nufft_type == 3 else others, 1, eps, isign, dtype
        size = int(points[0].size).bit_length()
        entry = cached(_SharedPlan, queue, arguments, tuple(options.items()), size)
        with entry.plan.lock:
            names = "xyz"[:dim] + "stu"[: len(frequencies)]
            entry.plan.plan.setpts(**dict(zip(names, arrays[1:], strict=True)))
            result = entry.plan.plan.execute(data, out)
        entry.recount()
    return result


def nufft1d1(
    x: Any,
    c: Any,
    n_modes: Any = None,
    out: Any = None,
    eps: float = 1e-6,
    isign: int = 1,
    **options: Any,
) -> Any:
    """From values `c` at the points to modes."""
    return _once(1, [x], c, n_modes, out, eps, isign, options)


def nufft1d2(
    x: Any, f: Any, out: Any = None, eps: float = 1e-6, isign: int = -1, **options: Any
) -> Any:
    """From modes `f` to values at the points."""
    return _once(2, [x], f, None, out, eps, isign, options)


def nufft1d3(
    x: Any, c: Any, s: Any, out: Any = None, eps: float = 1e-6, isign: int = 1, **options: Any
) -> Any:
    """From values `c` at the points to values at the frequencies."""
    return _once(3, [x], c, [s], out, eps, isign, options)


def nufft2d1(
    x: Any,
    y: Any,
    c: Any,
    n_modes: Any = None,
    out: Any = None,
    eps: float = 1e-6,
    isign: int = 1,
    **options: Any,
) -> Any:
    """From values `c` at the points to modes."""
    return _once(1, [x, y], c, n_modes, out, eps, isign, options)


def nufft2d2(
    x: Any, y: Any, f: Any, out: Any = None, eps: float = 1e-6, isign: int = -1, **options: Any
) -> Any:
    """From modes `f` to values at the points."""
    return _once(2, [x, y], f, None, out, eps, isign, options)


def nufft2d3(
    x: Any,
    y: Any,
    c: Any,
    s: Any,
    t: Any,
    out: Any = None,
    eps: float = 1e-6,
    isign: int = 1,
    **options: Any,
) -> Any:
    """From values `c` at the points to values at the frequencies."""
    return _once(3, [x, y], c, [s, t], out, eps, isign, options)


def nufft3d1(
    x: Any,
    y: Any,
    z: Any,
    c: Any,
    n_modes: Any = None,
    out: Any = None,
    eps: float = 1e-6,
    isign: int = 1,
    **options: Any,
) -> Any:
    """From values `c` at the points to modes."""
    return _once(1, [x, y, z], c, n_modes, out, eps, isign, options)


def nufft3d2(
    x: Any,
    y: Any,
    z: Any,
    f: Any,
    out: Any = None,
    eps: float = 1e-6,
    isign: int = -1,
    **options: Any,
) -> Any:
    """From modes `f` to values at the points."""
    return _once(2, [x, y, z], f, None, out, eps, isign, options)


def nufft3d3(
    x: Any,
    y: Any,
    z: Any,
    c: Any,
    s: Any,
    t: Any,
    u: Any,
    out: Any = None,
    eps: float = 1e-6,
    isign: int = 1,
    **options: Any,
) -> Any:
    """From values `c` at the points to values at the frequencies."""
    return _once(3, [x, y, z], c, [s, t, u], out, eps, isign, options)
