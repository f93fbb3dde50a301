"""The memory for copies of arrays that a plan cannot take as they are."""

from __future__ import annotations

import collections
import threading

import pyopencl as cl

from ._arrays import HostArray, Layout, View, packed_view, temporary
from ._host import packed

_KEPT_QUEUES = 4
UPLOAD_BYTES = 16 << 20


def _unfinished(events: list[cl.Event]) -> list[cl.Event]:
    complete = cl.command_execution_status.COMPLETE  # failures are below it
    return [event for event in events if event.command_execution_status > complete]


def upload(context: cl.Context, x: HostArray, layout: Layout) -> View:
    """A copy of `x` in C's order."""
    flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
    return packed_view(context, layout, flags, packed(x, layout.dtype))


class Stage:
    """A packed array for each queue. Its calls take turns with it, so none piles up memory.

    Only one thread at a time may use it.
    """

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self._views: dict[int, View] = {}  # by the queue's address, the latest last

    def held_bytes(self) -> int:
        return len(self._views) * self.layout.packed_bytes

    def on(self, queue: cl.CommandQueue) -> View:
        view = self._views.pop(queue.int_ptr, None) or temporary(queue.context, self.layout)
        view.events[:] = _unfinished(view.events)  # waiting for a failure would fail this call
        for key, other in list(self._views.items())[: 1 - _KEPT_QUEUES]:
            if not _unfinished(other.events):
                del self._views[key]
        self._views[queue.int_ptr] = view
        return view


class Uploads:
    """Copies of NumPy arrays, for calls that do not wait.

    Each call needs a copy of its own. So one that finds several unfinished, of more than
    UPLOAD_BYTES together, waits for the oldest.
    """

    def __init__(self) -> None:
        self._pending: collections.deque[tuple[list[cl.Event], int]] = collections.deque()
        self._bytes = 0
        self._lock = threading.Lock()

    def copy(self, context: cl.Context, x: HostArray, layout: Layout) -> View:
        with self._lock:
            while self._pending:
                events, size = self._pending[0]
                unfinished = _unfinished(events)
                if unfinished and (len(self._pending) == 1 or self._bytes <= UPLOAD_BYTES):
                    break
                self._pending.popleft()
                self._bytes -= size
                for event in unfinished:
                    event.wait()
            view = upload(context, x, layout)
            self._pending.append((view.events, layout.packed_bytes))
            self._bytes += layout.packed_bytes
        return view
