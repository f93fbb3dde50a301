"""The class Plan, the cache, and which layouts need no copy."""

import weakref

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pyopencl.tools
import pytest
import scipy.fft
from support import assert_close, random_values, widened

import clfft
from clfft import _core, _transform
from clfft._transform import SMALL_BYTES

X = random_values((4, 6), "f4")


@pytest.fixture
def baked(monkeypatch):
    """Has a weak reference to each of the library's plans that is made from here on."""
    references, make = [], _core.Plan

    class Counted:
        def __init__(self, *arguments, **keywords):
            self.plan = make(*arguments, **keywords)
            references.append(weakref.ref(self))

        def __getattr__(self, name):
            return getattr(self.plan, name)

    clfft.clear_plans()
    monkeypatch.setattr(_core, "Plan", Counted)
    yield references
    clfft.clear_plans()


def alive(references):
    return [index for index, reference in enumerate(references) if reference() is not None]


def test_the_cache_drops_the_least_recently_used_plan(baked, queue):
    x = cl_array.to_device(queue, np.ones(200, "c8"))
    for step in range(2, 71):
        clfft.fft(x[:2])
        clfft.fft(x[::step][:2])
    assert len(baked) == 70
    assert alive(baked) == [0, *range(7, 70)]
    clfft.clear_plans()
    assert alive(baked) == []


def test_offsets_and_buffers_share_a_plan(baked, queue):
    for row in range(4):
        result = clfft.rfft(cl_array.to_device(queue, X)[row])
        assert_close(result.get(), scipy.fft.rfft(widened(X[row])))
    assert len(baked) == 1


def test_a_plan_is_not_in_the_cache(baked):
    plan = clfft.Plan(clfft.rfft2, X, norm="ortho")
    clfft.clear_plans()
    expected = scipy.fft.rfft2(widened(X), norm="ortho")
    assert_close(plan(X), expected)
    with scipy.fft.set_backend(clfft, only=True):
        assert_close(scipy.fft.rfft2(X, norm="ortho", plan=plan), expected)
    assert len(baked) == 1
    for _ in range(2):  # other strides get a plan of their own, once
        assert_close(plan(np.asfortranarray(X)), expected)
    assert len(baked) == 2
    del plan
    assert alive(baked) == []


def test_a_plan_refuses_other_arrays(queue):
    x = cl_array.to_device(queue, X.astype("c8"))
    shifted = cl_array.Array(queue, x.shape, x.dtype, data=x.data, offset=4)
    on_device, on_host = clfft.Plan(clfft.fft, x), clfft.Plan(clfft.fft, X)
    for call, kind, words in [
        (lambda: on_device(x[:, :2]), ValueError, "made for x with"),
        (lambda: on_device(x, out=x[::-1]), ValueError, "made for out with"),
        (lambda: on_device(shifted), ValueError, "multiples of 8 bytes"),
        (lambda: on_device(x, out=X), TypeError, "out must be a PyOpenCL array"),
        (lambda: on_device(x, queue=1), TypeError, "queue must be"),
        (
            lambda: on_device(x, queue=cl.CommandQueue(cl.Context([queue.device]))),
            ValueError,
            "context",
        ),
        (lambda: on_device(X), TypeError, "made for PyOpenCL arrays"),
        (lambda: on_host(x), TypeError, "made for NumPy arrays"),
        (lambda: on_host(X.astype("f8")), ValueError, "float32, not .* float64"),
        (lambda: clfft.Plan(clfft.fft, x, out=x)(x), ValueError, "called with out=x"),
        (lambda: clfft.ifft(X, plan=on_host), ValueError, "another transform"),
        (lambda: clfft.Plan(scipy.fft.fft, X), TypeError, "transform of clfft"),
        (lambda: clfft.Plan(clfft.fftn, X, axes=()), ValueError, "at least 1 axis"),
    ]:
        with pytest.raises(kind, match=words):
            call()
    assert np.array_equal(x.get(), X)


def test_tuning_shows_in_the_description(python):
    program = """
        import clfft
        plan = clfft.Plan(clfft.fft, [1j, 0, 0, 0])
        print(plan.description, end="@")
        plan.tune()
        print(plan.description, plan([1j, 0, 0, 0]).imag, sep="@")
    """
    before, after, result = python(program, CLFFT_TUNING_PATH="tuning").split("@")
    assert ("tuned" in before, "tuned" in after, result) == (False, True, "[1. 1. 1. 1.]\n")


def test_only_what_the_library_cannot_express_is_copied(queue):
    x = cl_array.zeros(queue, (6, 5, 4), "f4")
    out = cl_array.empty(queue, (6, 5, 4), "c8")

    def copies(*arguments, **keywords):
        description = clfft.Plan(*arguments, **keywords).description
        return [side for side in ("input", "output") if f"The {side} goes through" in description]

    for view in (x, x.T, x[1:, ::2, 1:3], x.transpose((1, 0, 2)), x[:, 2], x.view("f2")):
        assert copies(clfft.rfftn, view) == copies(clfft.rfftn, view, (7, 2), (1, 0)) == []
    assert copies(clfft.dct, out[::2]) == copies(clfft.fft, out.T, out=out.T) == []
    assert copies(clfft.rfft, x[::-1]) == copies(clfft.fft, out, out=out[::-1]) == []
    assert copies(clfft.fftn, x) == copies(clfft.hfft, out) == copies(clfft.ihfft, x) == []
    assert copies(clfft.idctn, x, norm="ortho") == []
    assert copies(clfft.rfft, x.view("i4")) == copies(clfft.dct, x.view("?")[1:, :, 1::3]) == []
    assert copies(clfft.fft, x.view("u2")) == []
    assert copies(clfft.rfft, x.view("i8")) == ["input"]
    odd = cl_array.Array(queue, (5, 5, 4), "c8", data=out.data, offset=4)
    assert copies(clfft.fft, out[1:], out=odd) == ["output"]


@pytest.mark.parametrize("dtype", ["?", "i1", "u1", "i2", "u2", "i4", "u4"])
def test_the_library_itself_loads_the_whole_range_of_integers(queue, dtype):
    bits = np.random.default_rng(0).integers(0, 2 if dtype == "?" else 256, (3, 32), np.uint8)
    x = bits.view(dtype)[:, :8]
    plan = clfft.Plan(clfft.rfft, x)
    assert f"int{8 * x.itemsize})" in plan.description
    assert_close(plan(x), scipy.fft.rfft(widened(x)))
    assert np.array_equal(clfft.rfft(x.astype(x.dtype.newbyteorder())), plan(x))


def test_a_convolution_does_not_copy_its_integers(queue, monkeypatch):
    x, taps = random_values((41,), "i2"), random_values((6,), "f8")
    monkeypatch.setattr("clfft._convolve.assign", None)
    result = clfft.fftconvolve(*(cl_array.to_device(queue, each)[1:] for each in (x, taps)))
    assert_close(result.get(), np.convolve(widened(x[1:]), widened(taps[1:])))


def test_a_result_has_the_inputs_order_allocator_and_queue(queue):
    pool = pyopencl.tools.MemoryPool(pyopencl.tools.ImmediateAllocator(queue))
    x = cl_array.to_device(queue, np.asfortranarray(X), allocator=pool)
    result = clfft.rfft2(x)
    assert (result.flags.f_contiguous, result.queue, pool.active_blocks) == (True, queue, 2)
    assert_close(result.get(), scipy.fft.rfft2(widened(X)))


def test_numpy_arrays_go_to_the_chosen_queue(baked, queue, monkeypatch):
    used, make = [], _core.Plan
    monkeypatch.setattr(_core, "Plan", lambda *a, **k: used.append(a[0]) or make(*a, **k))
    contexts = [cl.Context([queue.device]) for _ in range(2)]
    first, second = map(cl.CommandQueue, contexts)
    clfft.set_queue(first)
    try:
        results = clfft.rfft(X), clfft.rfft(X, queue=second)
    finally:
        clfft.set_queue(queue)
    assert used == [first.context, second.context]
    for result in results:
        assert_close(result, scipy.fft.rfft(widened(X)))


def test_more_axes_than_the_library_has(queue):
    x = random_values((2, 3), "c16").reshape((1,) * 30 + (2, 3))
    assert_close(clfft.dctn(x, axes=(-1, -2)), scipy.fft.dctn(widened(x), axes=(-1, -2)))


def test_small_numpy_arrays_share_a_plan_whatever_their_strides(baked, monkeypatch):
    monkeypatch.setattr(_transform, "SMALL_BYTES", SMALL_BYTES)
    clfft.clear_plans()
    views = X, np.asfortranarray(X), X[::-1].copy()[::-1], X.repeat(2, axis=1)[:, ::2]
    results = [clfft.fft2(view) for view in views]
    assert_close(results[0], scipy.fft.fft2(widened(X)))
    assert all(np.array_equal(result, results[0]) for result in results)
    assert len(baked) == 1
