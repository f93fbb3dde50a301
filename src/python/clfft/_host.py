"""The way of NumPy arrays to the device and back."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
import pyopencl as cl

from ._arrays import HostArray, Layout, View, check_fit, packed_view, temporary

_FLAGS = cl.mem_flags


def works_in_host_memory(device: cl.Device) -> bool:
    """A CPU can work on NumPy's memory itself, which saves two copies."""
    return bool(device.type & cl.device_type.CPU and not device.type & cl.device_type.GPU)


def _packed(x: HostArray, layout: Layout) -> HostArray:
    packed: HostArray = np.require(x, layout.dtype, ("ALIGNED", "C_CONTIGUOUS"))
    return packed


def _is_numpys_own(x: HostArray) -> bool:
    while isinstance(x.base, np.ndarray):
        x = x.base
    return bool(x.flags.owndata)


def _may_overlap(a: HostArray, b: HostArray) -> bool:
    """A file or shared memory can be mapped twice, and is then at two addresses."""
    return bool(np.may_share_memory(a, b)) or not (_is_numpys_own(a) or _is_numpys_own(b))


def upload(context: cl.Context, x: HostArray, layout: Layout) -> View:
    """A copy of `x` in C's order."""
    return packed_view(context, layout, _FLAGS.READ_ONLY | _FLAGS.COPY_HOST_PTR, _packed(x, layout))


def _written(queue: cl.CommandQueue, x: HostArray, layout: Layout) -> View:
    """Like upload(), but it waits. On NVIDIA's driver that is 2 to 4 times as fast."""
    view = temporary(queue.context, layout)
    if x.size:
        cl.enqueue_copy(queue, view.base_data, _packed(x, layout))
    return view


def round_trip(
    queue: cl.CommandQueue,
    enqueue: Callable[[Sequence[View], View], object],
    inputs: Sequence[tuple[HostArray, Layout]],
    layout: Layout,
    out: HostArray | None,
) -> HostArray:
    """Calls enqueue(inputs, result) with arrays on the device, and waits for the result.

    All the layouts are packed in C's order.
    """
    host = None
    if out is not None:
        check_fit(out, layout.shape, layout.dtype)
        overlaps = any(_may_overlap(out, x) for x, _ in inputs)
        host = out if out.flags.carray and not overlaps else None
    if host is None:
        host = np.empty(layout.shape, layout.dtype)
    context = queue.context
    if works_in_host_memory(queue.device):
        reading = _FLAGS.READ_ONLY | _FLAGS.USE_HOST_PTR
        views = [packed_view(context, to, reading, _packed(x, to)) for x, to in inputs]
        result = packed_view(context, layout, _FLAGS.READ_WRITE | _FLAGS.USE_HOST_PTR, host)
    else:
        views = [_written(queue, x, to) for x, to in inputs]
        result = temporary(context, layout)
    try:
        enqueue(views, result)
        if host.size:  # if the buffer lies in `host`, this only waits
            cl.enqueue_copy(queue, host, result.base_data, wait_for=result.events)
    except BaseException:  # such as Ctrl-C: kernels may be using memory that is about to be freed
        queue.finish()
        raise
    if out is None or out is host:
        return host
    out[...] = host
    return out
