"""New results reuse the memory of dropped ones, but never while anything may use it."""

import gc
import sysconfig
import warnings

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pytest

import clfft
from clfft import _pool

needs_pool = pytest.mark.skipif(
    bool(sysconfig.get_config_var("Py_GIL_DISABLED")), reason="a free-threaded Python has no pool"
)


@pytest.fixture
def x():
    """Its transform is 4, 0, 0, 0. The pool knows its queue, and has no buffer in use."""
    clfft.clear_plans()
    gc.disable()
    context = cl.Context([clfft.get_queue().device])  # Intel's queues do not keep it alive
    queue = cl.CommandQueue(context)
    array = cl_array.to_device(queue, np.ones(4, "c8"))
    for _ in range(3):
        clfft.fft(array)
        queue.finish()
    yield array
    gc.enable()


def slots():
    return [slot for each in _pool._slots.values() for slot in each]


def settled(x):
    """A result, after the pool has had the time to see that earlier ones are idle."""
    for _ in range(3):
        y = None
        x.queue.finish()
        y = clfft.ifft(x)
    x.queue.finish()
    return y


@needs_pool
def test_a_dropped_result_is_used_again(x):
    for _ in range(20):
        assert settled(x).get()[0] == 1
    assert 1 <= len(slots()) <= 3
    assert clfft.fft(x).allocator is None


def test_a_result_is_like_an_array_that_pyopencl_makes(x):
    y, other, model = clfft.fft(x), clfft.fft(x), cl_array.empty_like(x)
    assert y.events is not other.events
    own = {"base_data": y.base_data, "events": y.events}
    assert (type(y), vars(y)) == (type(model), vars(model) | own)


HOLDERS = {
    "view": lambda y: y[:1],
    "buffer": lambda y: cl_array.Array(y.queue, 1, "c8", data=y.base_data),
    "sub-buffer": lambda y: cl_array.Array(y.queue, 1, "c8", data=y.data.get_sub_region(0, 8)),
    "address": lambda y: cl_array.Array(
        y.queue, 1, "c8", data=cl.Buffer.from_int_ptr(y.data.int_ptr)
    ),
}


@pytest.mark.parametrize("holder", HOLDERS)
def test_memory_that_is_still_held_is_not(x, holder):
    kept = HOLDERS[holder](clfft.fft(x))
    settled(x)
    assert kept.get()[0] == 4


class OwnQueue(cl.CommandQueue):
    pass


@pytest.mark.parametrize("kind", [cl.CommandQueue, OwnQueue])
def test_a_queue_that_the_package_never_saw_may_still_read_a_result(x, kind, monkeypatch):
    # NVIDIA's driver leaves commands out of a buffer's count of references.
    monkeypatch.setattr(_pool._Buffer, "get_info", lambda *_: 1, raising=False)
    other = kind(x.context)
    for _ in range(3):
        settled(x)
    y = clfft.fft(x)
    x.queue.finish()
    copy, gate = cl_array.empty_like(x), cl.UserEvent(x.context)
    done = cl.enqueue_copy(other, copy.data, y.data, wait_for=[gate])
    del y
    try:
        results = [clfft.ifft(x) for _ in range(_pool.MOST_OF_A_SIZE)]
        assert results[-1].get()[0] == 1
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    done.wait()
    assert copy.get()[0] == 4


def test_another_queue_whose_with_block_has_ended_causes_no_warning(x):
    with cl.CommandQueue(x.context) as _ended:
        pass
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert settled(x).get()[0] == 1


@needs_pool
def test_it_is_bounded_and_gives_memory_back(x, monkeypatch):
    kept = [clfft.fft(x) for _ in range(20)]
    assert len(slots()) == _pool.MOST_OF_A_SIZE
    monkeypatch.setattr(_pool, "MEMORY_SHARE", 2.5 * x.nbytes / x.queue.device.global_mem_size)
    kept.append(clfft.fft(x))
    assert len(slots()) == 2
    for give_back in (clfft.clear_plans, gc.collect):
        settled(x)
        assert slots()
        give_back()
        assert not slots()
