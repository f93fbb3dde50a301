"""Keeps OpenCL drivers from the two things that they do not survive: exit while busy, and fork."""

from __future__ import annotations

import atexit
import os
import sys
import threading
import time
import weakref
from contextlib import AbstractContextManager

import pyopencl as cl

from . import _drivers

_EXIT_SECONDS = 10.0  # work can wait for a user event that never comes
_MOST_QUEUES = 16

_locks: weakref.WeakSet[threading.RLock] = weakref.WeakSet()
_new_threads = threading.RLock()
_used = False  # whether anything in this process is known to have started a driver
_forked = _drivers.inherited()

# The queues that may still hold work of ours, by the id of the caller's object. Each comes with a
# second object for the same queue, since PyOpenCL warns of the first once its `with` has ended.
_queues: dict[int, tuple[cl.CommandQueue, cl.CommandQueue]] = {}
_markers: list[cl.Event] = []  # that follow our work in other queues
_watching = threading.RLock()


class _Forked(AbstractContextManager[None]):
    def __enter__(self) -> None:
        raise NotImplementedError(
            "OpenCL does not work in a process that was forked after using it, even just to list "
            "devices: use multiprocessing's start method 'spawn', or fork earlier"
        )

    def __exit__(self, *exception: object) -> None:
        pass


class _Calls(threading.local):
    """Each thread has a `lock` of its own, and holds it while it is in this package."""

    def __getattr__(self, name: str) -> AbstractContextManager[object]:
        if _forked:
            return _Forked()
        with _new_threads:
            lock = self.__dict__[name] = threading.RLock()
            _locks.add(lock)
        return lock


calls = _Calls()


def note_use() -> None:
    """Says that the package is starting a driver, which a forked child then cannot use."""
    global _used
    _used = True


def watch(queue: cl.CommandQueue) -> None:
    """Makes exit wait for the work that has just been put in `queue`."""
    if id(queue) not in _queues:
        with _watching:
            if len(_queues) >= _MOST_QUEUES:
                let_go_of_queues()
            _queues[id(queue)] = queue, cl.CommandQueue.from_int_ptr(queue.int_ptr)


def let_go_of_queues() -> None:
    """Goes on watching only the work that is unfinished, so that idle queues can be freed."""
    with _watching:
        while _queues:
            _, (_, queue) = _queues.popitem()
            _markers.append(cl.enqueue_marker(queue))
            queue.flush()
        complete = cl.command_execution_status.COMPLETE  # failures are below it
        _markers[:] = [marker for marker in _markers if marker.command_execution_status > complete]


def _before_fork() -> None:
    if not _used and _drivers.loaded():
        note_use()


def _after_fork() -> None:
    global _forked, _new_threads, _watching
    _forked = _forked or _used
    # The threads that may have held these are gone.
    _new_threads, _watching = threading.RLock(), threading.RLock()
    _locks.clear()
    calls.__dict__.clear()


class _Exit:
    """Acts when atexit lets go of it, which is after all handlers: those may still transform."""

    def __del__(self) -> None:
        # At exit the interpreter itself is the caller. If Python code is, the process goes on:
        # multiprocessing clears the handlers as a worker starts.
        if _forked or sys._getframe().f_back is not None:
            return
        deadline = time.monotonic() + _EXIT_SECONDS
        # The locks are kept, so daemon threads finish the call that they are in and start no other.
        _new_threads.acquire()
        for lock in list(_locks):
            lock.acquire(timeout=max(deadline - time.monotonic(), 0))
        # PoCL compiles a kernel when its turn comes, and crashes if the process ends meanwhile.
        let_go_of_queues()
        while _markers and time.monotonic() < deadline:
            time.sleep(0.001)
            let_go_of_queues()


atexit.register(id, _Exit())
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_after_fork)
