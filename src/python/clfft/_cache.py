"""The cache of plans, and what is done when the device's memory runs out."""

from __future__ import annotations

import functools
import itertools
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, ParamSpec, Protocol, TypeVar

import pyopencl as cl

from . import _elementwise, _pool
from ._process import calls, let_go_of_queues
from ._queues import checked

MOST_PLANS = 64
MEMORY_SHARE = 1 / 4  # of a device's memory, which its cached plans may hold together


class Baked(Protocol):
    def held_bytes(self) -> int:
        """The device memory that it keeps between runs."""


_Baked = TypeVar("_Baked", bound=Baked)
_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


@dataclass(slots=True)
class Entry(Generic[_Baked]):
    plan: _Baked
    queue: cl.CommandQueue  # so that no other gets the address in the key
    device: cl.Device
    last_use: int
    held_bytes: int = 0

    def recount(self) -> None:
        """For after each run, which may have taken scratch, copies or other kernels' tables."""
        held_bytes = self.plan.held_bytes()
        if held_bytes != self.held_bytes:
            with _changing:
                self.held_bytes = held_bytes
                _keep_to_share(self)


_entries: dict[tuple[Any, ...], Entry[Any]] = {}
_clock = itertools.count()
_changing = threading.Lock()


def cached(make: Callable[..., _Baked], queue: Any, *arguments: Any) -> Entry[_Baked]:
    """Has make(queue, *arguments). A plan that leaves the cache lives on while a thread runs it."""
    # Hashing the queue itself would warn once its `with` block has ended.
    key = make, getattr(queue, "int_ptr", None), arguments
    entry = _entries.get(key)
    if entry is None:
        made = make(checked(queue), *arguments)  # with no lock held, since it can take seconds
        entry = Entry(made, queue, queue.device, next(_clock))
        with _changing:
            if len(_entries) >= MOST_PLANS:
                del _entries[min(_entries, key=lambda key: _entries[key].last_use)]
            _entries[key] = entry
        entry.recount()
    entry.last_use = next(_clock)
    return entry


def _keep_to_share(latest: Entry[Any]) -> None:
    """Drops the least recently used plans until the others fit, or `latest` is alone."""
    room = MEMORY_SHARE * latest.device.global_mem_size - latest.held_bytes
    for key, entry in sorted(_entries.items(), key=lambda item: -item[1].last_use):
        if entry is not latest and entry.held_bytes and entry.device == latest.device:
            room -= entry.held_bytes
            if room < 0:
                del _entries[key]


def _drop_plans_with_memory() -> bool:
    with _changing:
        keys = [key for key, entry in _entries.items() if entry.held_bytes]
        for key in keys:
            del _entries[key]
    return _pool.clear() or bool(keys)


def making_room(call: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """If memory runs out, empties the cache and calls again. By then no input has changed."""

    @functools.wraps(call)
    def wrapper(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Result:
        try:
            return call(*args, **kwargs)
        except (MemoryError, cl.MemoryError) as error:
            if not _drop_plans_with_memory():
                raise MemoryError(str(error)) from error
        try:
            return call(*args, **kwargs)
        except cl.MemoryError as error:
            raise MemoryError(str(error)) from error

    return wrapper


def clear_plans() -> None:
    """Empties the cache of plans and the pool of results, which frees their memory."""
    with calls.lock, _changing:
        _entries.clear()
        _elementwise.launcher.cache_clear()
        let_go_of_queues()
        _pool.clear()
