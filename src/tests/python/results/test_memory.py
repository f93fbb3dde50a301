"""The device memory that plans keep, and what happens when it runs out."""

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pytest
import scipy.fft
from support import assert_close, random_values, widened

import clfft
from clfft import _cache, _stages


@pytest.fixture(autouse=True)
def empty_cache():
    clfft.clear_plans()


def cached_bytes():
    """What each cached plan holds now, the oldest first."""
    return [entry.plan.held_bytes() for entry in _cache._entries.values()]


def overlapping(queue, n):
    x = cl_array.zeros(queue, n + 1, "c8")
    clfft.fft(x[:-1].reshape(-1, 4), out=x[1:].reshape(-1, 4))


def misaligned(queue, rows):
    memory = np.ones(4 * rows + 1, "f4")[1:]
    buffer = cl.Buffer(queue.context, cl.mem_flags.USE_HOST_PTR, hostbuf=memory)
    clfft.rfft(cl_array.Array(queue, (rows, 4), "f4", data=buffer)).get()


GROWING = {
    "tables": lambda queue, i: clfft.rfft(np.ones((67, 71, 73, 79, 83, 89)[i], "f4")),
    "scratch of a detour": lambda queue, i: overlapping(queue, 256 + 4 * i),
    "stand-ins": lambda queue, i: misaligned(queue, 128 + i),
    "stages": lambda queue, i: clfft.rfft(cl_array.zeros(queue, (64 + i, 4), "i8")),
    "filters": lambda queue, i: clfft.fftconvolve(np.ones((8 + i, 8)), np.ones((8 + i, 4)), axes=1),
}


@pytest.mark.parametrize("kind", GROWING)
def test_the_cache_holds_at_most_its_share_of_memory(kind, queue, monkeypatch):
    GROWING[kind](queue, 5)
    (largest,) = cached_bytes()
    assert largest >= 1024
    clfft.clear_plans()
    monkeypatch.setattr(_cache, "MEMORY_SHARE", 2.5 * largest / queue.device.global_mem_size)
    for i in range(6):
        GROWING[kind](queue, i)
        assert sum(cached_bytes()) <= 2.5 * largest
    assert 2 <= len(cached_bytes()) < 6


def test_a_plan_beyond_the_share_stays_alone(queue, monkeypatch):
    monkeypatch.setattr(_cache, "MEMORY_SHARE", 0)
    for i in range(2):
        GROWING["tables"](queue, i)
    assert cached_bytes() == [clfft.Plan(clfft.rfft, np.ones(71, "f4")).memory_usage]


def test_idle_plans_go_before_a_call_fails_for_want_of_memory(queue):
    def allocator(size):
        if full or len(cached_bytes()) > 1:
            raise cl.MemoryError("create_buffer failed: MEM_OBJECT_ALLOCATION_FAILURE")
        return cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, size)

    full, values = False, random_values((8,), "c8")
    x = cl_array.to_device(queue, values, allocator=allocator)
    GROWING["tables"](queue, 0)
    assert_close(clfft.fft(x).get(), scipy.fft.fft(widened(values)))
    full = True
    with pytest.raises(MemoryError, match="ALLOCATION_FAILURE"):
        clfft.fft(x)


QUEUED = {
    "idctn": ("f4", "f4", lambda x, **k: clfft.idctn(x, norm="ortho", **k)),
    "hfft": ("c8", "f4", lambda x, **k: clfft.hfft(x, 4, **k)),
    "real input": ("f4", "c8", clfft.fft2),
    "integers": ("i8", "c16", clfft.fft),
    "fftconvolve": ("f4", "f4", lambda x, **k: clfft.fftconvolve(x, x[:2, ::2], "same", **k)),
    "product": ("f4", "f4", lambda x, **k: clfft.fftconvolve(x, x[:1, :1], **k)),
}


@pytest.mark.parametrize("name", QUEUED)
def test_queued_calls_make_no_buffers(name, queue, monkeypatch):
    source, target, call = QUEUED[name]
    x, out = cl_array.zeros(queue, (4, 4), source), cl_array.zeros(queue, (4, 4), target)
    for _ in range(2):
        call(x, out=out)
    held, made, make = cached_bytes(), [], clfft._arrays.packed_view
    for module in (clfft._arrays, _stages):
        monkeypatch.setattr(module, "packed_view", lambda *a: made.append(a) or make(*a))
    for _ in range(20):
        call(x, out=out)
    assert (made, cached_bytes()) == ([], held)


def test_queued_copies_of_numpy_arrays_are_bounded(queue, monkeypatch):
    monkeypatch.setattr(_stages, "UPLOAD_BYTES", 100)
    x, taps = cl_array.zeros(queue, 64, "f4"), np.ones(8, "f4")
    complete = cl.command_execution_status.COMPLETE
    ends = []
    for _ in range(20):
        clfft.fftconvolve(x, taps, "same", out=x)
        ends.append(x.events[-1])
        assert sum(end.command_execution_status > complete for end in ends) <= 5
