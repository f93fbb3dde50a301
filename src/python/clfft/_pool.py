"""The memory of new results. Allocating it takes longer than most transforms do.

The pool keeps a reference to each buffer that it hands out, and hands it out again once it has the
only one left. By then PyOpenCL's own operations, which leave no event on their inputs, may still be
reading it in any queue. So a buffer also waits for a marker in each other queue of its context.
"""

from __future__ import annotations

import contextlib
import gc
import sys
import threading
from dataclasses import dataclass
from typing import Any

import pyopencl as cl

MEMORY_SHARE = 1 / 8  # of a device's memory, for the buffers in the pool, whether in use or not
MOST_OF_A_SIZE = 8
MOST_SIZES = 64


class _Buffer(cl.Buffer):
    """Notes the uses that neither Python's count of references nor OpenCL's would show."""

    is_shared = False

    def get_sub_region(self, *args: Any, **kwargs: Any) -> cl.Buffer:
        self.is_shared = True
        return super().get_sub_region(*args, **kwargs)

    def __getitem__(self, region: Any) -> cl.Buffer:
        self.is_shared = True
        return super().__getitem__(region)

    def release(self) -> None:
        self.is_shared = True
        super().release()


@dataclass(slots=True)
class _Slot:
    buffer: Any
    markers: dict[int, cl.Event] | None = None  # by queue; None until it is seen to be dropped

    def references(self) -> int:
        return sys.getrefcount(self.buffer)

    def is_dropped(self) -> bool:
        return self.references() == _ALONE and not self.buffer.is_shared


_ALONE = _Slot(object()).references()


def _with_subclasses(base: type) -> list[type]:
    children: list[type] = base.__subclasses__()
    return [base, *(each for child in children for each in _with_subclasses(child))]


def _references_to_classes() -> int:
    if not cl.CommandQueue.__subclasses__():
        return sys.getrefcount(cl.CommandQueue)
    return sum(map(sys.getrefcount, _with_subclasses(cl.CommandQueue)))


class _Queues:
    """All queues of the process. Each adds a reference to its class, which is cheap to watch."""

    def __init__(self) -> None:
        self._count = 0
        self._found: list[tuple[cl.CommandQueue, cl.CommandQueue]] | None = None
        self._by_context: dict[int, list[tuple[int, bool, cl.CommandQueue]]] = {}

    def have_changed(self) -> bool:
        if _references_to_classes() == self._count:
            return False
        self.forget()
        return True

    def forget(self) -> None:
        self._found = None
        self._by_context.clear()
        self._count = _references_to_classes()

    def of(self, context: int) -> list[tuple[int, bool, cl.CommandQueue]]:
        """Each with its address, and whether it is in order."""
        if self._found is None:
            # Holding them makes sure that a new queue changes the count. PyOpenCL warns of the
            # caller's own object once its `with` has ended, so each gets a second one.
            self._found = [
                (queue, cl.CommandQueue.from_int_ptr(queue.int_ptr))
                for queue in gc.get_referrers(*_with_subclasses(cl.CommandQueue))
                if isinstance(queue, cl.CommandQueue)
            ]
            any_order = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
            for address, queue in {own.int_ptr: own for _, own in self._found}.items():
                with contextlib.suppress(cl.LogicError):  # its context is gone: see _queues.py
                    entry = address, not queue.properties & any_order, queue
                    self._by_context.setdefault(queue.context.int_ptr, []).append(entry)
            self._count = _references_to_classes()
        return self._by_context.get(context, [])


_lock = threading.Lock()
_queues = _Queues()
_slots: dict[tuple[int, int], list[_Slot]] = {}  # by context and size, the latest last


def _is_idle(slot: _Slot, context: int, queue: int) -> bool:
    """Whether commands in `queue` would follow all that use a dropped buffer."""
    queues = _queues.of(context)
    if not any(address == queue for address, _, _ in queues):
        return False  # so there may be more that were not found
    if slot.markers is None:
        slot.markers = {}
    is_idle = True
    for address, is_in_order, other in queues:
        if address == queue and is_in_order:
            continue
        if address not in slot.markers:
            slot.markers[address] = cl.enqueue_marker(other)
            other.flush()
        status = slot.markers[address].command_execution_status
        is_idle = is_idle and status <= cl.command_execution_status.COMPLETE
    return is_idle and slot.buffer.reference_count == 1


def take(context: cl.Context, queue: cl.CommandQueue, size: int) -> cl.Buffer:
    """A buffer for a result that `queue` will write."""
    key = context.int_ptr, size
    with _lock:
        if _queues.have_changed():  # work in a queue that is gone could not be waited for
            _slots.clear()
        slots = _slots[key] = _slots.pop(key, [])
        for slot in slots:
            if slot.is_dropped() and _is_idle(slot, key[0], queue.int_ptr):
                slot.markers = None
                reused: cl.Buffer = slot.buffer
                return reused
    buffer = _Buffer(context, cl.mem_flags.READ_WRITE, size)
    room = MEMORY_SHARE * min(device.global_mem_size for device in context.devices)
    with _lock:
        slots = _slots[key] = _slots.pop(key, [])
        slots.append(_Slot(buffer))
        del slots[:-MOST_OF_A_SIZE]
        _keep_within(key[0], room)
    return buffer


def _keep_within(context: int, room: float) -> None:
    """Forgets the oldest. One that is in use is then freed when it is dropped, as any other."""
    for number, (key, slots) in enumerate(reversed(list(_slots.items()))):
        if key[0] == context:
            del slots[: max(len(slots) - int(room // key[1]), 0)]
            room -= len(slots) * key[1]
        if not slots or number >= MOST_SIZES:
            del _slots[key]


def clear() -> bool:
    """Frees the memory that no array uses. False if there was none."""
    with _lock:
        return _clear()


def _clear() -> bool:
    frees = any(slot.is_dropped() for slots in _slots.values() for slot in slots)
    _slots.clear()
    _queues.forget()
    return frees


def _on_collection(phase: str, details: dict[str, int]) -> None:
    """PyOpenCL asks for a full collection when an allocation fails, and then tries again."""
    if phase == "stop" and details["generation"] == 2 and _lock.acquire(blocking=False):
        try:
            _clear()
        finally:
            _lock.release()


gc.callbacks.append(_on_collection)
