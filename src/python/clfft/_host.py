"""NumPy arrays as the library takes them."""

from __future__ import annotations

import contextlib

import numpy as np
import pyopencl as cl

from . import _core
from ._arrays import DType, HostArray, Layout, check_fit


def host_layout(x: HostArray) -> Layout:
    return Layout(x.shape, x.strides, x.dtype)


def is_usable(x: HostArray) -> bool:
    return x.flags.aligned and host_layout(x).suits_library(x.dtype.itemsize)


def packed(x: HostArray, dtype: DType) -> HostArray:
    """In C's order."""
    result: HostArray = np.require(x, dtype, ("ALIGNED", "C_CONTIGUOUS"))
    return result


def _is_numpys_own(x: HostArray) -> bool:
    while isinstance(x.base, np.ndarray):
        x = x.base
    return bool(x.flags.owndata)


def may_be_one_mapping(a: HostArray, b: HostArray) -> bool:
    """A file or shared memory can be mapped twice, and is then at two addresses."""
    return not (_is_numpys_own(a) or _is_numpys_own(b))


def result_for(layout: Layout, x: HostArray, out: HostArray | None) -> HostArray:
    """`out` if a plan with this packed layout can store to it, or else a new array."""
    if out is not None:
        check_fit(out, layout.shape, layout.dtype)
        span = sum(abs(step) * (n - 1) for n, step in zip(out.shape, out.strides, strict=True))
        if span + out.itemsize < out.nbytes:
            raise ValueError("the output strides put two results in one place")
        if out.flags.carray and not may_be_one_mapping(out, x):
            return out
    return np.empty(layout.shape, layout.dtype)


def delivered(result: HostArray, out: HostArray | None) -> HostArray:
    if out is None or out is result:
        return result
    out[...] = result
    return out


def bake_if_it_fits(plan: _core.Plan, queue: cl.CommandQueue) -> None:
    """Arrays that are larger than the device still run, in chunks that are baked then."""
    with contextlib.suppress(MemoryError):
        plan.bake(queue)
