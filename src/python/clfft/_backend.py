"""What makes the package a backend of scipy.fft, and takes each call to the device or to SciPy."""

from __future__ import annotations

import functools
import math
import os
import threading
import warnings
from collections.abc import Callable, Hashable
from time import perf_counter
from typing import Any, TypeAlias

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from . import _functions
from ._arrays import HostArray, Shape
from ._ledger import MOST_ACCOUNTS, Ledger, Route
from ._plan import Plan
from ._queues import NoDeviceError

__ua_domain__ = "numpy.scipy.fft"

SMALL = 2**15  # elements; SciPy transforms fewer in the time of a trip to the device and back

Args: TypeAlias = tuple[Any, ...]
Kwargs: TypeAlias = dict[str, Any]
_BEYOND_THE_DEVICE = NotImplementedError, MemoryError, cl.MemoryError


class _Thread(threading.local):
    passing_on = False


_thread = _Thread()
_ledger = Ledger()
_padded: set[Shape] = set()  # of small inputs that have had large results, as a filter's taps do


def __ua_function__(method: Any, args: Args, kwargs: Kwargs) -> Any:
    """Runs one of SciPy's calls: on the device if that is asked for or pays, or else in SciPy."""
    x = args[0] if args else kwargs.get("x")
    if "queue" in kwargs or kwargs.get("plan") is not None:
        return _on_device_if_possible(method, args, kwargs)
    if not isinstance(x, np.ndarray):
        if isinstance(x, Array) or _is_foreign(x):
            return _on_device_if_possible(method, args, kwargs)
        x = np.asarray(x)
        if args and x.dtype != object:  # converting a list takes longer than transforming it
            args = x, *args[1:]
    if x.size >= SMALL or (_padded and x.shape in _padded):
        return _where_it_pays(method, x, args, kwargs)
    result = _scipys_own()(method, args, kwargs)
    if getattr(result, "size", 0) >= SMALL:
        if len(_padded) >= MOST_ACCOUNTS:
            _padded.clear()
        _padded.add(x.shape)
    return result


def _is_foreign(x: object) -> bool:
    """SciPy can return another library's arrays in kind, which we cannot."""
    return hasattr(type(x), "__dlpack__") and not isinstance(x, np.ndarray | Array)


@functools.cache
def _scipys_own() -> Callable[[Any, Args, Kwargs], Any]:
    """SciPy's backend is private, but the public way to it slows a small call down."""
    try:  # SciPy is the caller, though the package does not depend on it
        from scipy.fft._backend import _ScipyBackend
    except ImportError:
        return _with_scipys_backend
    function: Callable[[Any, Args, Kwargs], Any] = _ScipyBackend.__ua_function__
    return function


def _with_scipys_backend(method: Any, args: Args, kwargs: Kwargs) -> Any:
    import scipy.fft

    with scipy.fft.set_backend("scipy", only=True):
        return method(*args, **kwargs)


def _frozen(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    return tuple(value) if isinstance(value, list) else value


def _key(method: Any, x: HostArray, args: Args, kwargs: Kwargs) -> Hashable:
    """All that the time of a call depends on."""
    import scipy.fft

    named = {name: value for name, value in kwargs.items() if name != "x"}
    values = map(_frozen, (*args[1:], *named.values()))
    return method, x.shape, x.strides, x.dtype, scipy.fft.get_workers(), *named, *values


def _where_it_pays(method: Any, x: HostArray, args: Args, kwargs: Kwargs) -> Any:
    ledger, scipys_own = _ledger, _scipys_own()
    if x.dtype.char in "gG" or not hasattr(_functions, method.__name__):
        return scipys_own(method, args, kwargs)
    try:
        route, account = ledger.choose(_key(method, x, args, kwargs))
    except TypeError:  # an argument that cannot be hashed
        return scipys_own(method, args, kwargs)
    if route is not Route.SCIPY:
        start, seconds = perf_counter(), math.inf
        try:
            result = _on_device(method, args, kwargs)
            seconds = perf_counter() - start
            return result
        except _BEYOND_THE_DEVICE:
            pass
        except (RuntimeError, ValueError, TypeError, cl.Error) as error:
            _warn(error)  # SciPy has taken these arguments before, so the fault is not the caller's
        finally:
            ledger.record(account, route, seconds)
    start = perf_counter()
    result = scipys_own(method, args, kwargs)
    ledger.record(account, Route.SCIPY, perf_counter() - start)
    return result


def _warn(error: Exception) -> None:
    # From this line, so that it shows once and not for each of SciPy's callers.
    warnings.warn(f"clfft leaves its work to SciPy: {error}", RuntimeWarning, stacklevel=1)


def _input(args: Args, kwargs: Kwargs) -> Any:
    return args[0] if args else kwargs.get("x")


def _on_device(method: Any, args: Args, kwargs: Kwargs) -> Any:
    function = getattr(_functions, method.__name__, None)
    if function is None:
        raise NotImplementedError(f"clfft has no {method.__name__}")
    x = _input(args, kwargs)
    if _is_foreign(x):
        raise NotImplementedError(f"clfft cannot return an array of the type {type(x).__name__}")
    return function(*args, **kwargs)


def _on_device_if_possible(method: Any, args: Args, kwargs: Kwargs) -> Any:
    if _thread.passing_on:
        return NotImplemented
    if isinstance(_input(args, kwargs), Array):  # no other backend could take it
        return _on_device(method, args, kwargs)
    try:
        return _on_device(method, args, kwargs)
    except NoDeviceError as error:
        _warn(error)
    except _BEYOND_THE_DEVICE:
        pass
    return _pass_on(method, args, kwargs)


def _pass_on(method: Any, args: Args, kwargs: Kwargs) -> Any:
    """Tries the user's other backends, whose array or plan it may be, and then SciPy's own.

    Returning NotImplemented would not do: set_global_backend removes SciPy's from the list.
    """
    kwargs = {
        name: value
        for name, value in kwargs.items()
        if name != "queue" and not isinstance(value, Plan)
    }
    _thread.passing_on = True
    try:
        return method(*args, **kwargs)
    except NotImplementedError:
        pass
    finally:
        _thread.passing_on = False
    return _with_scipys_backend(method, args, kwargs)


def _after_fork() -> None:
    """The threads that may have held the ledger's lock, or been baking, are gone."""
    global _ledger
    _ledger = Ledger()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


class _DeviceOnly:
    """A backend of scipy.fft that passes no call on. If the device cannot do one, it raises why."""

    __ua_domain__ = __ua_domain__
    __ua_function__ = staticmethod(_on_device)

    def __repr__(self) -> str:
        return "clfft.device_only"


device_only = _DeviceOnly()
