"""Events and threads, on a driver that really runs things at the same time.

Building a kernel takes a second there, so the tests share a few transforms.
"""

import contextlib
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pyopencl as cl
import pyopencl.array as cl_array
import pytest
import scipy.fft
import scipy.signal
from support import assert_close, norm, random_values, widened

import clfft

X = random_values((4, 8), "c8")
TAPS = random_values((1, 3), "c8", seed=1)
COMPLETE = cl.command_execution_status.COMPLETE
ROUTES = {
    "direct": (clfft.fft, scipy.fft.fft),
    "copied": (lambda x, **k: clfft.fft(x[::-1], **k), lambda x: scipy.fft.fft(x[::-1])),
    "convolution": (
        lambda x, **k: clfft.fftconvolve(x, TAPS, "same", **k),
        lambda x: scipy.signal.fftconvolve(x, widened(TAPS), "same"),
    ),
}


@contextlib.contextmanager
def held_back(queue, array, values):
    """Queues array[...] = values, which happens only once the block ends."""
    gate, source = cl.UserEvent(queue.context), cl_array.to_device(queue, values)
    array.add_event(cl.enqueue_copy(queue, array.data, source.data, wait_for=[gate]))
    queue.flush()
    try:
        yield
    finally:
        gate.set_status(COMPLETE)


def another(queue, out_of_order=False):
    mode = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE * out_of_order
    return cl.CommandQueue(queue.context, properties=mode & queue.device.queue_properties)


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("late", ["input", "output"])
@pytest.mark.parametrize("queues", ["two", "one out of order"])
def test_a_call_follows_the_events_of_its_arrays_without_waiting(route, late, queues, queue):
    ours, theirs = ROUTES[route]
    writer = another(queue, out_of_order=queues != "two")
    worker = another(queue) if queues == "two" else writer
    x = cl_array.to_device(queue, 0 * X if late == "input" else X)
    out = cl_array.to_device(queue, 0 * X)
    ours(x, out=out, queue=worker).finish()  # so that nothing is slow enough to be right by chance
    with held_back(writer, *((x, X) if late == "input" else (out, 0 * X))):
        ours(x, out=out, queue=worker)
        worker.flush()
        ours(cl_array.to_device(queue, X)).finish()  # gives the device time to run it too early
        assert out.events[-1].command_execution_status > COMPLETE
    assert_close(out.get(queue), theirs(widened(X)), bounds=(8e-7,))


def test_a_later_writer_of_the_input_waits_for_the_transform(queue):
    x, out = cl_array.to_device(queue, X), cl_array.to_device(queue, X)
    zeros, worker = cl_array.to_device(queue, 0 * X), another(queue)
    with held_back(another(queue), out, X):
        clfft.fft(x, out=out, queue=worker)
        worker.flush()
        assert x.events[-1] is out.events[-1]
        clfft.fft(zeros, out=x)
        queue.flush()
    assert_close(out.get(), scipy.fft.fft(widened(X)))
    assert not x.get().any()


def test_a_long_chain_neither_blocks_nor_piles_up_events(queue):
    x, y = cl_array.to_device(queue, 0 * X), cl_array.to_device(queue, X)
    cl.wait_for_events(x.events + y.events)  # on Intel's CPU runtime, they end after the copy does
    with held_back(another(queue), x, X):
        for _ in range(100):
            clfft.fft(x, out=y)
        counts = len(x.events), len(y.events)  # a failure here would print x, and so wait for ever
    assert counts == (1, 1)
    assert_close(y.get(), scipy.fft.fft(widened(X)))


def test_threads_share_plans_and_filters_while_the_cache_is_emptied(queue):
    plan = clfft.Plan(clfft.fft, cl_array.to_device(queue, X))

    def work(seed):
        own = another(queue) if seed % 2 else queue
        x, taps = random_values(X.shape, "c8", seed), random_values(TAPS.shape, "c8", seed)
        there = cl_array.to_device(own, x)
        if seed % 10 == 0:
            clfft.clear_plans()
        for result in (clfft.fft(x), plan(there).get(), clfft.fft(there[::-1]).get()[::-1]):
            assert_close(result, scipy.fft.fft(widened(x)))
        exact = scipy.signal.fftconvolve(widened(x), widened(taps), "same")
        result = clfft.fftconvolve(x, taps, "same")
        assert_close(result, exact, bounds=(8e-7,), size=norm(x) * norm(taps))

    with switching_every(1e-5), ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(120)))


@contextlib.contextmanager
def switching_every(seconds):
    usual = sys.getswitchinterval()
    sys.setswitchinterval(seconds)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


def test_other_threads_run_during_a_bake(queue, monkeypatch):
    """Python never takes the GIL away here, so the other thread runs only if the bake lets go."""
    ran, start, make = [], threading.Event(), clfft._core.Plan
    other = threading.Thread(target=lambda: start.wait() and ran.append(True))

    def make_and_bake(*arguments, **keywords):
        start.set()
        deadline = time.monotonic() + 10
        while time.monotonic() < deadline:  # a cached bake can end before the other thread wakes
            plan = make(*arguments, **keywords)
            plan.bake(fresh)
            if ran:
                return plan
        raise AssertionError("the other thread never ran")

    context = cl.Context([queue.device])
    fresh = cl.CommandQueue(context)
    monkeypatch.setattr(clfft._core, "Plan", make_and_bake)
    with switching_every(1000):
        other.start()
        clfft.Plan(clfft.fft, X, queue=fresh)
    other.join()
    assert start.is_set()


def test_other_threads_run_while_a_numpy_result_is_awaited(queue):
    """If the call kept the GIL, the gate would never open."""
    own, gate = another(queue), cl.UserEvent(queue.context)
    clfft.fft(X, queue=own)
    cl.enqueue_barrier(own, [gate])
    threading.Timer(0.1, gate.set_status, [COMPLETE]).start()
    assert_close(clfft.fft(X, queue=own), scipy.fft.fft(widened(X)))
