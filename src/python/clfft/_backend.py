"""What makes the package a backend of scipy.fft, and decides which calls the device gets."""

from __future__ import annotations

import threading
import warnings
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from . import _functions
from ._plan import Plan
from ._queues import NoDeviceError

__ua_domain__ = "numpy.scipy.fft"


class _Thread(threading.local):
    passing_on = False


_thread = _Thread()


def __ua_function__(method: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Runs one of SciPy's calls: on the device if it can, and otherwise without it."""
    if _thread.passing_on:
        return NotImplemented
    if isinstance(_input(args, kwargs), Array):  # no other backend could take it
        return _on_device(method, args, kwargs)
    try:
        return _on_device(method, args, kwargs)
    except NoDeviceError as error:
        # From this line, so that it shows once and not for each of SciPy's callers.
        warnings.warn(f"clfft leaves its work to SciPy: {error}", RuntimeWarning, stacklevel=1)
    except (NotImplementedError, MemoryError, cl.MemoryError):
        pass
    return _pass_on(method, args, kwargs)


def _input(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return args[0] if args else kwargs.get("x")


def _on_device(method: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    function = getattr(_functions, method.__name__, None)
    if function is None:
        raise NotImplementedError(f"clfft has no {method.__name__}")
    x = _input(args, kwargs)
    # SciPy can return another library's arrays in kind, which we cannot.
    if hasattr(type(x), "__dlpack__") and not isinstance(x, np.ndarray | Array):
        raise NotImplementedError(f"clfft cannot return an array of the type {type(x).__name__}")
    return function(*args, **kwargs)


def _pass_on(method: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Tries the user's other backends, and then SciPy's own.

    Returning NotImplemented would not do: set_global_backend removes SciPy's from the list.
    """
    import scipy.fft  # which is the caller, though the package does not depend on it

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
    with scipy.fft.set_backend("scipy", only=True):
        return method(*args, **kwargs)


class _DeviceOnly:
    """A backend of scipy.fft that passes no call on. If the device cannot do one, it raises why."""

    __ua_domain__ = __ua_domain__
    __ua_function__ = staticmethod(_on_device)

    def __repr__(self) -> str:
        return "clfft.device_only"


device_only = _DeviceOnly()
