"""The lists of events that arrays have, which threads share."""

import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pytest
from support import random_values

import clfft
from clfft import _core


def test_a_command_names_only_the_events_that_its_queue_does_not_order(queue):
    other = cl.CommandQueue(queue.context)
    mode = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
    unordered, user = cl.CommandQueue(queue.context, properties=mode), cl.UserEvent(queue.context)
    user.set_status(0)
    events = [*(cl.enqueue_marker(each) for each in (queue, other, unordered)), user]
    assert _core.waits(events, queue) == events[1:]
    assert _core.waits(events, unordered) == events and len(events) == 4
    with pytest.raises(TypeError):
        _core.waits([None], queue)


def test_an_event_may_outlive_its_queue(queue):
    gate = cl.UserEvent(queue.context)
    opener = threading.Timer(0.5, gate.set_status, [0])
    opener.start()
    events = [cl.enqueue_marker(cl.CommandQueue(queue.context), [gate])]
    assert _core.waits(events, queue) == events
    opener.join()
    events[0].wait()
    assert _core.waits(events, queue) == events


def test_shifts_and_frequencies_follow_events_and_do_not_wait(queue):
    values, other = random_values((3, 5), "f4"), cl.CommandQueue(queue.context)
    source, x = cl_array.to_device(queue, values), cl_array.to_device(queue, 0 * values)
    gate = cl.UserEvent(queue.context)
    try:
        x.add_event(cl.enqueue_copy(queue, x.data, source.data, wait_for=[gate]))
        y = clfft.fftshift(x, queue=other)
        frequencies = clfft.fftfreq(4, queue=other)
        assert y.queue == other and y.events[-1] in x.events
        assert y.events[-1].command_execution_status > cl.command_execution_status.COMPLETE
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    np.testing.assert_array_equal(y.get(), np.fft.fftshift(values))
    assert frequencies.get().tolist() == [0, 0.25, -0.5, -0.25]


def test_a_list_is_never_without_the_latest_event(queue):
    """Another thread can run wherever Python's code does, as when it is asked for a handle."""
    seen, done = [], cl.enqueue_marker(queue)

    class Observer:
        @property
        def int_ptr(self):
            seen.append(done in events)
            return done.int_ptr

    done.wait()
    events = [Observer(), cl.enqueue_marker(queue)]
    _core.record(events, events.copy(), done)
    assert (seen, events) == ([True], [done])


def test_threads_lose_none_of_each_others_events(queue):
    events, start = [], threading.Barrier(4)
    handle = cl.enqueue_marker(queue)

    def work(_):
        own = []
        start.wait()
        for _ in range(20000):
            done = cl.Event.from_int_ptr(handle.int_ptr)
            _core.record(events, own, done)
            own = [done]
            assert any(event is done for event in events.copy())
        return id(done), done

    with ThreadPoolExecutor(4) as pool:
        last = dict(pool.map(work, range(4)))
    assert sorted(map(id, events)) == sorted(last)


def test_the_module_does_not_ask_for_the_gil(python):
    """PyOpenCL may, so a stand-in with its extension's file takes its place."""
    program = f"""
        import ctypes, importlib.util, sys, types
        ctypes.CDLL({cl._cl.__file__!r})
        for name in ("pyopencl", "pyopencl._cl"):
            module = sys.modules[name] = types.ModuleType(name)
            module.__file__ = {cl._cl.__file__!r}
            module.Event = types.SimpleNamespace(from_int_ptr=None)
        spec = importlib.util.spec_from_file_location("_core", {_core.__file__!r})
        importlib.util.module_from_spec(spec)
        print(getattr(sys, "_is_gil_enabled", lambda: True)())
    """
    free = sysconfig.get_config_var("Py_GIL_DISABLED") and sys.version_info >= (3, 14)
    assert python(program, PYTHON_GIL="") == f"{not free}\n"
