"""fftfreq and rfftfreq."""

from __future__ import annotations

from typing import Any, overload

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from ._arrays import HostArray
from ._cache import making_room
from ._process import calls
from ._queues import checked


@making_room
def _to_device(queue: cl.CommandQueue, values: HostArray) -> Array:
    """PyOpenCL's to_device would wait for all the work in the queue."""
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    with calls.lock:
        queue = checked(queue)
        data = cl.Buffer(queue.context, flags, hostbuf=values) if values.size else None
        return Array(queue, values.shape, values.dtype, data=data)


def _frequencies(name: str, n: int, d: float, xp: Any, device: Any, queue: Any) -> Any:
    if xp is not None and xp is not np and hasattr(xp, "fft"):
        if queue is not None:
            raise ValueError("queue asks for a PyOpenCL array, and xp for another library's")
        return getattr(xp.fft, name)(n, d=d, device=device)
    if device is not None:
        raise ValueError("device needs an xp that has devices: for a PyOpenCL array, pass queue=")
    values = getattr(np.fft, name)(n, d)
    return values if queue is None else _to_device(queue, values)


@overload
def fftfreq(n: int, d: float = ..., *, queue: cl.CommandQueue) -> Array: ...
@overload
def fftfreq(n: int, d: float = ..., *, queue: None = ...) -> HostArray: ...
@overload
def fftfreq(n: int, d: float = ..., *, xp: Any, device: Any = ...) -> Any: ...
def fftfreq(
    n: int, d: float = 1.0, *, xp: Any = None, device: Any = None, queue: Any = None
) -> Any:
    """The frequency of each bin of `fft`, for `n` samples that are `d` apart.

    As scipy.fft.fftfreq. The result is a NumPy array, or with a `queue` a PyOpenCL array, or with
    `xp` an array of that namespace on its `device`.
    """
    return _frequencies("fftfreq", n, d, xp, device, queue)


@overload
def rfftfreq(n: int, d: float = ..., *, queue: cl.CommandQueue) -> Array: ...
@overload
def rfftfreq(n: int, d: float = ..., *, queue: None = ...) -> HostArray: ...
@overload
def rfftfreq(n: int, d: float = ..., *, xp: Any, device: Any = ...) -> Any: ...
def rfftfreq(
    n: int, d: float = 1.0, *, xp: Any = None, device: Any = None, queue: Any = None
) -> Any:
    """As `fftfreq` with the same `n`, `d`, `xp`, `device` and `queue`, for the bins of `rfft`."""
    return _frequencies("rfftfreq", n, d, xp, device, queue)
