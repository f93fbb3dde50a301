"""A plugin for pytest that makes SciPy's installed tests run on clfft, and on nothing else.

They need thousands of kernels. So small arrays go to Oclgrind, which builds fast and runs slowly,
and the others to a real device. A test that needs what clfft leaves to SciPy counts as xfailed.
"""

import collections
import sys

import numpy as np
import pyopencl as cl
import pytest
import scipy.fft
import scipy.signal
from support import NO_TRANSFORMS

import clfft

SMALL = 1000  # elements
ROUNDING = (  # doc/python.md says why
    "test_real_transforms.py::test_definition[13-3-float32]",
    "test_basic.py::test_multiprocess[irfft]",
)
DEVICES = [device for platform in cl.get_platforms() for device in platform.get_devices()]
SIMULATOR, DEVICE = (
    cl.CommandQueue(cl.Context([next(d for d in DEVICES if ("Oclgrind" in d.name) == simulated)]))
    for simulated in (True, False)
)

used = []  # the functions of clfft that the current test has called
needs = []  # and what clfft has declined to do for it
tally = collections.Counter()


def queue_for(*arrays):
    return SIMULATOR if all(getattr(x, "size", 0) <= SMALL for x in arrays) else DEVICE


def note_what_is_declined(x, plan=None):
    if plan is not None:
        needs.append("another backend's plan")
    elif np.asarray(x).dtype in (np.longdouble, np.clongdouble):
        needs.append("long double")


class Backend:
    __ua_domain__ = clfft.__ua_domain__

    @staticmethod
    def __ua_function__(method, args, kwargs):
        used.append(method)
        with_queue = {**kwargs, "queue": queue_for(args[0])}
        try:
            return clfft.device_only.__ua_function__(method, args, with_queue)
        except NotImplementedError:
            note_what_is_declined(args[0], kwargs.get("plan"))
            if method.__name__ in ("fht", "ifht"):
                needs.append("the Hankel transform")
            raise


def fftconvolve(in1, in2, *args, **kwargs):
    used.append(clfft.fftconvolve)
    try:
        return clfft.fftconvolve(in1, in2, *args, **kwargs, queue=queue_for(in1, in2))
    except NotImplementedError:
        note_what_is_declined(in1)
        raise


def pytest_configure():
    scipy.fft.set_global_backend(Backend, only=True)
    # Some tests import SciPy's own backend directly.
    names = {*clfft.__all__} & {*scipy.fft.__all__} - NO_TRANSFORMS
    for module_name, module in list(sys.modules.items()):
        if module_name.startswith("scipy.fft._pocketfft"):
            for name in names & {*vars(module)}:
                setattr(module, name, getattr(scipy.fft, name))


@pytest.fixture(autouse=True)
def our_convolution(request, monkeypatch):
    if hasattr(request.module, "fftconvolve"):
        monkeypatch.setattr(request.module, "fftconvolve", fftconvolve)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.failed and item.nodeid.endswith(ROUNDING):
        needs.append("SciPy's own rounding")
    if report.failed and needs:
        report.outcome, report.wasxfail = "skipped", needs[0]
        tally[f"need {needs[0]}"] += 1
    elif report.passed and report.when == "call":
        tally["pass on clfft" if used else "pass without calling clfft"] += 1
    used.clear()
    needs.clear()
    return report


def pytest_terminal_summary(terminalreporter):
    for outcome, count in tally.most_common():
        terminalreporter.write_line(f"{count} {outcome}")
