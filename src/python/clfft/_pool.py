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
import warnings
from dataclasses import dataclass, field
from typing import Any

import pyopencl as cl

MEMORY_SHARE = 1 / 8  # of a device's memory, for the buffers in the pool, whether in use or not
MOST_OF_A_SIZE = 8
MOST_SIZES = 64
_REFERENCE_COUNT = cl.mem_info.REFERENCE_COUNT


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
    markers: dict[int, cl.Event] = field(default_factory=dict)  # by queue, since it was dropped

    def references(self) -> int:
        """Counted as in is_dropped, which saves the call."""
        return sys.getrefcount(self.buffer)

    def is_dropped(self) -> bool:
        return sys.getrefcount(self.buffer) == _ALONE and not self.buffer.is_shared


_ALONE = _Slot(object()).references()


def _with_subclasses(base: type) -> list[type]:
    children: list[type] = base.__subclasses__()
    return [base, *(each for child in children for each in _with_subclasses(child))]


def _references_to_classes() -> int:
    if not cl.CommandQueue.__subclasses__():
        return sys.getrefcount(cl.CommandQueue)
    return sum(map(sys.getrefcount, _with_subclasses(cl.CommandQueue)))


def _objects_count_on_their_class() -> bool:
    """On a free-threaded Python they do not. A new queue would go unseen, so it has no pool."""
    kind = type("Probe", (), {})
    before, _instance = sys.getrefcount(kind), kind()
    return sys.getrefcount(kind) > before


IS_ON = _objects_count_on_their_class()


class _Queues:
    """All queues of the process. Each adds a reference to its class, which is cheap to watch."""

    def __init__(self) -> None:
        self.count = 0
        self.rivals: dict[int, dict[int, cl.CommandQueue]] = {}  # by the addresses of both
        self._found: list[tuple[cl.CommandQueue, cl.CommandQueue]] | None = None

    def forget(self) -> None:
        self._found = None
        self.rivals.clear()
        self.count = _references_to_classes()

    def find(self) -> None:
        """Lists the rivals of each: the queues whose commands its own do not follow anyway."""
        if self._found is not None:
            return
        # Holding them makes sure that a new queue changes the count. PyOpenCL warns of the
        # caller's own object once its `with` has ended, so each gets a second one.
        referrers = gc.get_referrers(*_with_subclasses(cl.CommandQueue))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Command queue used after exit")
            self._found = [
                (queue, cl.CommandQueue.from_int_ptr(queue.int_ptr))
                for queue in referrers
                if isinstance(queue, cl.CommandQueue)
            ]
        by_context: dict[int, dict[int, cl.CommandQueue]] = {}
        for _, queue in self._found:
            with contextlib.suppress(cl.LogicError):  # its context is gone: see _queues.py
                by_context.setdefault(queue.context.int_ptr, {})[queue.int_ptr] = queue
        for queues in by_context.values():
            for address, queue in queues.items():
                rivals = self.rivals[address] = dict(queues)
                if not queue.properties & cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE:
                    del rivals[address]
        self.count = _references_to_classes()


_lock = threading.Lock()
_queues = _Queues()
_slots: dict[tuple[int, int], list[_Slot]] = {}  # by context and size, the latest last


def _is_idle(slot: _Slot, queue: int) -> bool:
    """Whether commands in `queue` would follow all that use a dropped buffer."""
    _queues.find()
    rivals = _queues.rivals.get(queue)
    if rivals is None:
        return False  # it was not found, so there may be more that were not
    is_idle = True
    for address, other in rivals.items():
        if address not in slot.markers:
            slot.markers[address] = cl.enqueue_marker(other)
            other.flush()
        status = slot.markers[address].command_execution_status
        is_idle = is_idle and status <= cl.command_execution_status.COMPLETE
    return is_idle


class Shelf:
    """The pool's buffers of one size in one context."""

    def __init__(self, context: cl.Context, size: int) -> None:
        self._context, self._size = context, size
        self._key = context.int_ptr, size
        self._device_bytes = min(device.global_mem_size for device in context.devices)

    def take(self, queue: cl.CommandQueue) -> cl.Buffer:
        """A buffer for a result that `queue` will write."""
        if not IS_ON:
            return cl.Buffer(self._context, cl.mem_flags.READ_WRITE, self._size)
        key, address = self._key, queue.int_ptr
        with _lock:
            if _references_to_classes() != _queues.count:
                _clear()  # work in a queue that is gone could not be waited for
            slots = _slots[key] = _slots.pop(key, [])
            is_alone = _queues.rivals.get(address) == {}
            for slot in slots:
                if (
                    slot.is_dropped()
                    and (is_alone or _is_idle(slot, address))
                    and slot.buffer.get_info(_REFERENCE_COUNT) == 1
                ):
                    slot.markers.clear()
                    reused: cl.Buffer = slot.buffer
                    return reused
        buffer = _Buffer(self._context, cl.mem_flags.READ_WRITE, self._size)
        with _lock:
            slots = _slots[key] = _slots.pop(key, [])
            slots.append(_Slot(buffer))
            del slots[:-MOST_OF_A_SIZE]
            _keep_within(key[0], MEMORY_SHARE * self._device_bytes)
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
