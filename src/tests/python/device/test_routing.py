"""Which of SciPy's calls go to the device. The clock is the tests' own."""

import math
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyopencl.array as cl_array
import pytest
import scipy.fft
from support import assert_close, random_values

import clfft
from clfft import _backend, _cache, _ledger
from clfft._ledger import Ledger, Route

LARGE = random_values((_backend.SMALL // 8, 8), "c8")


class Costs:
    """Notes S for each call that SciPy computes and D for each of the device's, and charges it."""

    def __init__(self):
        self.scipy, self.device, self.bake = 0.25, 0.125, 1.0
        self.now, self.log, self.error = 0.0, "", None
        self.baked = set()
        self.scipys_own = _backend._scipys_own()

    def in_scipy(self, *call):
        self.log += "S"
        self.now += self.scipy
        return self.scipys_own(*call)

    def on_device(self, method, args, kwargs):
        self.log += "D"
        if self.error is not None:
            raise self.error
        key = method, np.shape(args[0])
        self.now += self.device + (0 if key in self.baked else self.bake)
        self.baked.add(key)
        return self.scipys_own(method, args, kwargs)

    def of(self, calls, x=LARGE, function=scipy.fft.fft, **arguments):
        with scipy.fft.set_backend("scipy"):
            expected = function(x, **arguments)
        self.log = ""
        for _ in range(calls):
            np.testing.assert_array_equal(function(x, **arguments), expected)
        return self.log


@pytest.fixture
def ledger(monkeypatch):
    monkeypatch.setattr(_backend, "_ledger", Ledger())
    monkeypatch.setattr(_backend, "_padded", set())
    with scipy.fft.set_backend(clfft, only=True):
        yield _backend._ledger


@pytest.fixture
def costs(ledger, monkeypatch):
    costs = Costs()
    monkeypatch.setattr(_backend, "perf_counter", lambda: costs.now)
    monkeypatch.setattr(_backend, "_scipys_own", lambda: costs.in_scipy)
    monkeypatch.setattr(_backend, "_on_device", costs.on_device)
    return costs


@pytest.mark.parametrize("x", [LARGE[1:], [1, 2, 3]], ids=["array", "list"])
def test_small_calls_stay_in_scipy_and_out_of_the_ledger(costs, ledger, x):
    assert costs.of(20, x) == "S" * 20 and len(ledger) == 0


def test_a_call_goes_to_the_device_once_scipy_has_taken_a_bakes_time(costs):
    assert costs.of(8) == "SSSSDDDD"
    for other in ({"axis": 0}, {"x": LARGE.real}, {"x": np.asfortranarray(LARGE)}, {"workers": 1}):
        assert costs.of(1, **other) == "S"
    with scipy.fft.set_workers(2):
        assert costs.of(1) == "S"
    assert costs.of(1) == "D"


@pytest.mark.parametrize("s", [[4096, 8], np.array([4096, 8])], ids=["list", "array"])
def test_a_small_input_that_is_padded_counts_as_large(costs, s):
    assert costs.of(7, LARGE[:3], scipy.fft.fftn, s=s) == "SSSSSDD"


def test_shapes_that_never_repeat_earn_nothing(costs):
    assert {costs.of(1, n=n) for n in range(8, 20)} == {"S"}


@pytest.mark.parametrize(("bake", "rented"), [(3.125, 12), (0.125, 2)])
def test_the_price_follows_the_bakes(costs, bake, rented):
    costs.bake = bake
    assert costs.of(5) == "SSSSD"
    assert costs.of(rented + 1, function=scipy.fft.ifft) == "S" * rented + "D"


def test_quick_bakes_leave_a_price(costs, ledger):
    costs.bake = 0
    for n in range(8, 16):
        assert costs.of(5, n=n).endswith("D")
    assert ledger.bake_seconds == _ledger.LEAST_BAKE_SECONDS


def test_a_slower_device_loses_the_call_and_is_tried_ever_more_rarely(costs):
    costs.device, costs.bake = 1.0, 0.25
    assert costs.of(6) == "SSSSDD"
    assert costs.of(18) == "S" * 16 + "DD"
    assert costs.of(40) == "S" * 40


def test_savings_excuse_a_slow_call_but_not_a_device_that_stays_slow(costs):
    assert costs.of(104) == "SSSS" + "D" * 100
    costs.device = 1.0
    assert costs.of(4) == "DDSS"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("error", [MemoryError, NotImplementedError])
def test_scipy_takes_over_what_the_device_cannot_do(costs, error):
    costs.error = error
    assert costs.of(8) == "SSSSDSSSS"


def test_scipy_takes_over_from_a_failing_driver_with_a_warning(costs):
    costs.error = RuntimeError("the driver failed")
    with pytest.warns(RuntimeWarning, match="leaves its work to SciPy: the driver failed"):
        assert costs.of(8) == "SSSSDSSSS"


def test_an_interrupted_bake_is_tried_again(costs):
    costs.error = KeyboardInterrupt
    with pytest.raises(KeyboardInterrupt):
        costs.of(5)
    costs.error = None
    assert costs.of(17) == "S" * 16 + "D"


def test_bad_arguments_get_scipys_error_and_earn_nothing(costs):
    for arguments, kind in (({"norm": "none"}, ValueError), ({"axis": {}}, TypeError)):
        for _ in range(6):
            with pytest.raises(kind):
                scipy.fft.fft(LARGE, **arguments)
    assert costs.log == "S" * 12


def test_the_device_really_computes_a_call_that_has_earned_it(ledger):
    ledger.bake_seconds = math.ulp(0)
    clfft.clear_plans()
    for plans in (0, 1, 1):
        assert_close(scipy.fft.fft(LARGE), np.fft.fft(LARGE.astype("c16")))
        assert len(_cache._entries) == plans


def test_device_arrays_queues_and_plans_always_mean_the_device(ledger, queue, monkeypatch):
    monkeypatch.setattr(_backend, "_scipys_own", lambda: pytest.fail("SciPy was asked"))
    x = LARGE[:4]
    for result in (
        scipy.fft.fft(cl_array.to_device(queue, x)).get(),
        scipy.fft.fft(x, plan=clfft.Plan(clfft.fft, x)),
        clfft.__ua_function__(scipy.fft.fft, (x,), {"queue": queue}),
    ):
        np.testing.assert_array_equal(result, clfft.fft(x))


def test_the_ledger_forgets_the_least_recently_used():
    ledger = Ledger()
    (_, kept), (_, dropped) = ledger.choose("kept"), ledger.choose("dropped")
    for key in range(2 * _ledger.MOST_ACCOUNTS):
        ledger.choose(key)
        assert ledger.choose("kept")[1] is kept
    assert len(ledger) == _ledger.MOST_ACCOUNTS and ledger.choose("dropped")[1] is not dropped


def test_of_many_threads_one_bakes_and_the_others_go_on_in_scipy():
    ledger = Ledger()

    def work(_):
        bakes = 0
        for _ in range(2000):
            route, account = ledger.choose("key")
            if route is Route.BAKE:  # which never ends
                bakes += 1
            else:
                ledger.record(account, route, 2**-10)
        return bakes

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert sum(pool.map(work, range(4))) == 1
    finally:
        sys.setswitchinterval(interval)
    assert ledger.choose("key")[1].rent == 7999 * 2**-10


@pytest.mark.parametrize(
    "setting",
    [
        "set_backend(clfft, only=True)",
        "set_global_backend(clfft, only=True)",
        "register_backend(clfft)",
    ],
)
def test_what_stays_in_scipy_does_not_start_opencl(python, setting):
    program = f"""
        import contextlib, numpy as np, scipy.fft, scipy.signal, clfft
        from clfft import _backend, _drivers, _process
        def jobs():
            x = np.sin(np.arange(40000.0))
            yield scipy.signal.welch(x[:4000])[1]
            yield scipy.signal.hilbert(x)
            yield scipy.fft.fft(x.astype(np.longdouble))
            yield scipy.fft.fht(x, 0.1, 0.5)
        expected = list(jobs())
        _backend.perf_counter = lambda: 0.0
        with scipy.fft.{setting} or contextlib.nullcontext():
            assert all(map(np.array_equal, jobs(), expected))
        print(len(_backend._ledger) > 0, _process._used, _drivers.loaded())
    """
    assert python(program) == "True False set()\n"
