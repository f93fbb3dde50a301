"""Which OpenCL drivers this process has loaded, and whether it inherited them. Only Linux tells."""

from __future__ import annotations

import ctypes
import functools
import os
import re
import sys
from pathlib import Path

import pyopencl._cl

_ENTRY = "clGetExtensionFunctionAddress"  # every driver exports it, and so does every loader
_FORKED_WITHOUT_EXEC = 0x40  # among the flags in /proc/self/stat


def _read(path: str) -> str:
    try:
        return os.fsdecode(Path(path).read_bytes()) if sys.platform == "linux" else ""
    except OSError:
        return ""


@functools.cache
def _entry_of(library: str) -> int:
    """The address that a loaded library, or one that it needs, has for it."""
    try:
        entry = getattr(ctypes.CDLL(library, os.RTLD_NOLOAD), _ENTRY)
    except (OSError, AttributeError, UnicodeError):
        return 0
    return ctypes.cast(entry, ctypes.c_void_p).value or 0


def _is_loader(path: str) -> bool:
    """Or whatever stands in a loader's place, and so is there before anything uses it."""
    name = os.path.basename(path)
    return (
        name.startswith("libOpenCL")
        or name in os.environ.get("LD_PRELOAD", "")
        or _entry_of(path) == _entry_of(pyopencl._cl.__file__)
    )


def loaded() -> set[str]:
    """The files of the drivers. A loader opens them when it is first asked for the platforms."""
    code = re.findall(r"^(\w+)-(\w+) r-xp \S+ \S+ \S+ +(/.*)", _read("/proc/self/maps"), re.M)
    return {
        path
        for begin, end, path in code
        if int(begin, 16) <= _entry_of(path) < int(end, 16) and not _is_loader(path)
    }


def inherited() -> bool:
    """Whether this process was forked from one that had loaded a driver.

    A library's relocated constants are written once, as it is loaded. So they lie in pages of this
    process's own if it loaded the driver itself, and otherwise in pages that its parent shares.
    """
    status = _read("/proc/self/stat").rpartition(")")[2].split()
    if not status or not int(status[6]) & _FORKED_WITHOUT_EXEC or not (drivers := loaded()):
        return False
    parents = _read(f"/proc/{os.getppid()}/maps")
    regions = re.findall(
        r"^(\S+ r--p) \S+ \S+ \S+ +(/[^\n]*).*?^Private_Dirty: +(\d+).*?^Anonymous: +(\d+)",
        _read("/proc/self/smaps"),
        re.M | re.S,
    )
    return any(
        path in drivers and int(written) > 0 and int(own) == 0 and place in parents
        for place, path, own, written in regions
    )
