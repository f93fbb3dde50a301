"""The queue for arrays that have none, and what the package needs of any queue."""

from __future__ import annotations

import os
import threading
from typing import Any

import pyopencl as cl

from . import _core
from ._process import calls, note_use

# PyPI's PoCL does not know recent processors. Intel's runtime there neither registers itself nor
# asks for the second package, without which it does not load.
_INSTALL = """Install your GPU's OpenCL driver, or one for the CPU.
With apt:
    sudo apt install pocl-opencl-icd
With conda (or take ocl-icd-system, to use the system's drivers):
    conda install -c conda-forge pocl
With pip, in a virtual environment on Linux for x86-64:
    pip install intel-opencl-rt intel-cmplr-lib-rt
    export OCL_ICD_VENDORS="$VIRTUAL_ENV/lib/libintelocl.so"
"""
_lock = threading.Lock()
_queue: cl.CommandQueue | None = None
_faults: dict[cl.Device, str] = {}  # of the devices that were tried in vain


class NoDeviceError(RuntimeError):
    """No device is there, or none that works."""


def _devices_of(platform: cl.Platform) -> list[cl.Device]:
    try:
        return list(platform.get_devices())
    except cl.Error:  # a driver without its hardware
        return []


def _candidates() -> list[cl.Device]:
    """The devices to try, the best first."""
    try:
        devices = [device for platform in cl.get_platforms() for device in _devices_of(platform)]
    except cl.Error:  # no driver
        return []
    if devices and os.environ.get("PYOPENCL_CTX"):
        return [cl.create_some_context(interactive=False).devices[0]]
    return sorted(devices, key=lambda device: not device.type & cl.device_type.GPU)


def _queue_on(device: cl.Device, properties: Any = 0) -> cl.CommandQueue:
    context = cl.Context([device])
    return checked(cl.CommandQueue(context, device, properties))


def _best_queue() -> cl.CommandQueue:
    """A driver can list a device that is taken, or a processor that its compiler does not know."""
    note_use()
    devices = _candidates()
    for device in devices:
        if device not in _faults:
            try:
                queue = _queue_on(device)
                fault = _core.compiler_fault(queue.context, device)
            except cl.Error as error:
                fault = str(error)
            if fault is None:
                return queue
            _faults[device] = fault
    if not devices:
        raise NoDeviceError(f"no OpenCL device was found. {_INSTALL}")
    faults = "".join(
        f"{device.name}, of {device.platform.version}: {_faults[device]}\n" for device in devices
    )
    raise NoDeviceError(f"no OpenCL device that was tried can build a kernel.\n{faults}{_INSTALL}")


def get_queue() -> cl.CommandQueue:
    """The queue on which NumPy arrays are transformed.

    Unless `set_queue` has chosen one, it is on the device that the variable PYOPENCL_CTX names, or
    else on the first GPU, or else on the first device of any kind. A device that cannot build
    kernels is passed over.
    """
    global _queue
    with calls.lock, _lock:
        if _queue is None:
            _queue = _best_queue()
        return _queue


def set_queue(queue: cl.CommandQueue | None) -> None:
    """Chooses the queue for NumPy arrays, in all threads. None goes back to the best device."""
    global _queue
    with calls.lock, _lock:
        _queue = None if queue is None else checked(queue)


def checked(queue: object) -> cl.CommandQueue:
    """The queue to use for the one that a caller gave, which is nearly always the same."""
    if queue is None:
        raise ValueError("the array has no queue: pass queue=, or use its with_queue()")
    if not isinstance(queue, cl.CommandQueue):
        raise TypeError(f"queue must be a pyopencl.CommandQueue, not {type(queue).__name__}")
    kept = queue.__dict__.get("_clfft_kept")
    if kept is None:
        kept = queue.__dict__.setdefault("_clfft_kept", _to_keep_with(queue))
    return kept if isinstance(kept, cl.CommandQueue) else queue


def _to_keep_with(queue: cl.CommandQueue) -> cl.Context | cl.CommandQueue:
    """Its context, which a queue of Intel's CPU runtime does not keep alive by itself.

    If that is gone already, no array can be in it, so a new queue on the device does as well.
    """
    note_use()
    try:
        return queue.context
    except cl.LogicError:
        return _queue_on(queue.device, queue.properties)
