"""Odd and bad arguments, which must fare as they do in SciPy; and SciPy's calls of the backend."""

import inspect
import pickle

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pytest
import scipy.fft
import scipy.signal
from support import NO_TRANSFORMS, assert_close, on_host, random_values, widened

import clfft

SHARED = sorted({*clfft.__all__} & {*scipy.fft.__all__} - NO_TRANSFORMS)
MATRIX = random_values((2, 4), "f8")
INPUTS = [np.zeros(shape) for shape in ((), (0,), (0, 4), (4, 0))] + [
    MATRIX[:, :1].copy(),
    MATRIX + 1j,
]
HOST_INPUTS = [[], [1, 2], 3, ["a", "b"], MATRIX.astype(">f4"), MATRIX.astype(object)]
ODD_ARGUMENTS = {
    "n": [0, -1, 4.0, "4", np.int8(4)],
    "axis": [2, -3, 1.0, None, np.int64(0)],
    "s": [4, (0, 4), (-2, 4), (2, 2, 2), (2.0, 4), 4.0, np.array([2, 4]), [-1, -1]],
    "axes": [1, (), (0, -2), (2,), (-3,), (0.0,), range(2)],
    "norm": ["orthogonal", 1, []],
    "workers": [0, -1, 3, -(10**6), 1.5],
    "type": [0, 1, 5, 4.0, "2"],
    "plan": ["a plan"],
}


def outcome(function, *arguments, **keywords):
    try:
        return on_host(function(*arguments, **keywords))
    except Exception as error:
        return error


def assert_same_outcome(ours, theirs, call):
    if isinstance(theirs, Exception):
        assert isinstance(ours, type(theirs)) and str(ours), call
    else:
        assert not isinstance(ours, Exception), call
        ours, theirs = np.asarray(ours), np.asarray(theirs)
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype), call
        assert_close(ours, theirs)


@pytest.mark.parametrize("name", SHARED)
def test_odd_arguments_fare_as_in_scipy(name, queue):
    ours, theirs = getattr(clfft, name), getattr(scipy.fft, name)
    parameters = inspect.signature(theirs).parameters
    calls = [(x, {}) for x in INPUTS]
    calls += [(MATRIX, {key: value}) for key in parameters for value in ODD_ARGUMENTS.get(key, ())]
    for x, keywords in calls:
        expected = outcome(theirs, x, **keywords)
        for given in (x, cl_array.to_device(queue, x)):
            assert_same_outcome(outcome(ours, given, **keywords), expected, (given.shape, keywords))
    for x in HOST_INPUTS:
        assert_same_outcome(outcome(ours, x), outcome(theirs, np.asarray(x)), x)


@pytest.mark.parametrize(
    "call",
    [
        (2, 3),
        ([], [1]),
        ([1, 2], [[1]]),
        ([1, 2], [3, 4], "most"),
        ([1, 2], [3, 4], "full", ()),
        ([1, 2], [3, 4], "full", 1),
        ([1, 2], [3, 4], "full", (0, -1)),
        ([1, 2], [3, 4], "full", 0.5),
        (np.ones((2, 3)), np.ones((3, 2)), "valid"),
        (np.ones((2, 3)), np.ones((3, 2)), "full", 0),
        (np.array([1, 2], ">f8"), np.array([3, 4], ">i2")),
    ],
)
def test_odd_convolutions_fare_as_in_scipy(call):
    expected = outcome(scipy.signal.fftconvolve, *call)
    assert_same_outcome(outcome(clfft.fftconvolve, *call), expected, call)


@pytest.mark.parametrize("name", [*SHARED, *sorted(NO_TRANSFORMS), "fftconvolve"])
def test_the_signature_begins_with_scipys(name):
    def parameters(function):
        return [(p.name, p.default) for p in inspect.signature(function).parameters.values()]

    function = getattr(clfft, name)
    if name.endswith("fast_len"):  # SciPy's is compiled
        expected = [("target", inspect.Parameter.empty), ("real", False)]
    else:
        expected = parameters(getattr(scipy.signal if name == "fftconvolve" else scipy.fft, name))
    assert parameters(function)[: len(expected)] == expected
    assert all(key in function.__doc__ for key, _ in parameters(function))
    assert pickle.loads(pickle.dumps(function)) is function


def test_fast_lengths_are_scipys():
    for target in (*range(1400), 10**6 + 1, 7**11 + 1, 11**9 - 1, 2**40 + 1, 10**17 + 1):
        for real in (False, True):
            assert clfft.next_fast_len(target, real) == scipy.fft.next_fast_len(target, real)
    for target in (-1, 2**62, 1.5):
        assert_same_outcome(
            outcome(clfft.next_fast_len, target), outcome(scipy.fft.next_fast_len, target), target
        )


def test_previous_fast_lengths_are_scipys():
    """Older SciPy has no prev_fast_len, so its next_fast_len says which lengths are fast."""
    for target in (*range(300), 10**6 - 1, 7**11 + 1, 11**9 - 1, 2**40, 10**17 - 1):
        for real in (False, True):
            length = clfft.prev_fast_len(target, real)
            assert scipy.fft.next_fast_len(length, real) == length
            assert length <= target < scipy.fft.next_fast_len(length + 1, real)
    for target, kind in ((-1, ValueError), (2**62, ValueError), (1.5, TypeError)):
        with pytest.raises(kind, match="target length|integer"):
            clfft.prev_fast_len(target)


def test_a_bad_out_is_refused_and_left_alone(queue):
    x, out = np.ones(4, "c8"), np.full(4, 7, "c8")
    x_there, out_there = cl_array.to_device(queue, x), cl_array.to_device(queue, out)
    collapsed = cl_array.Array(queue, 4, "c8", data=out_there.data, strides=(0,))
    beyond = cl_array.Array(queue, 4, "c8", data=out_there.data, offset=8)
    before = cl_array.Array(queue, 4, "c8", data=out_there.data, strides=(-8,))
    foreign = cl_array.empty(cl.Context([queue.device]), 4, "c8")
    for given, bad, kind, words in [
        (x, out[:3], ValueError, r"shape \(3,\), but the result has \(4,\)"),
        (x, out.view("f8"), TypeError, "dtype float64, but the result has complex64"),
        (x, np.broadcast_to(out, 4), ValueError, "read-only"),
        (x, out_there, TypeError, "must be a NumPy array"),
        (x_there, out, TypeError, "must be a PyOpenCL array"),
        (x_there, out_there[:3], ValueError, "shape"),
        (x_there, collapsed, ValueError, "CLFFT_INVALID_PLAN"),
        (x_there, beyond, ValueError, "holds 32 bytes.*CLFFT_INVALID_BUFFER_SIZE"),
        (x_there, before, ValueError, "reach 24 bytes before element 0"),
        (x_there, foreign, ValueError, "context"),
    ]:
        with pytest.raises(kind, match=words):
            clfft.fft(given, out=bad)
        with pytest.raises(kind, match=words):
            clfft.fftconvolve(given, x[:2], "same", out=bad)
    assert out.tolist() == out_there.get().tolist() == [7] * 4


def test_what_a_device_cannot_do_is_refused(queue):
    x = cl_array.to_device(queue, np.ones(4, "f4"))
    with pytest.raises(ValueError, match="has no queue"):
        clfft.fft(x.with_queue(None))
    for given in (x, [1.0]):
        with pytest.raises(TypeError, match="queue must be a pyopencl.CommandQueue"):
            clfft.fft(given, queue=queue.context)
        for function in (clfft.fft, clfft.irfft, clfft.dct):
            with pytest.raises(MemoryError, match=r" (bytes|[TP]iB)"):
                function(given, n=2**45)
        with pytest.raises(ValueError, match="too big"):
            clfft.fft(given, n=2**70)
    with pytest.raises(MemoryError, match=r" (bytes|[TP]iB)"):
        clfft.fft(np.broadcast_to(np.float32(1), (2**40, 4)))
    with pytest.raises(MemoryError, match=r" (bytes|[TP]iB)"):
        clfft.fftconvolve(np.broadcast_to(np.float32(1), 2**40), [1, 2])
    with pytest.raises(TypeError, match="cannot compute with the dtype"):
        clfft.fft(x.view("S4"))
    if np.finfo(np.longdouble).bits > 64:
        with pytest.raises(NotImplementedError, match="double precision"):
            clfft.fft(np.ones(4, np.longdouble))


def test_a_convolution_of_one_array_on_each_side_stays_on_the_device(queue):
    there = cl_array.to_device(queue, np.array([1.0, 2, 3]))
    for result in (clfft.fftconvolve(there, [1, -1]), clfft.fftconvolve([1, -1], there)):
        assert_close(result.get(), np.array([1.0, 1, 1, -3]))


@pytest.mark.parametrize("name", SHARED)
def test_scipy_calls_the_backend(name, queue):
    function = getattr(scipy.fft, name)
    with scipy.fft.set_backend(clfft.device_only):
        results = function(x=MATRIX), function(cl_array.to_device(queue, MATRIX)).get()
    for result in results:
        assert_close(result, function(widened(MATRIX)))


def test_scipy_does_what_the_backend_cannot():
    wide = widened(MATRIX)
    expected = scipy.fft.fft(wide), scipy.fft.fht(MATRIX, 0.1, 0.5)
    with scipy.fft.set_backend(clfft):
        assert scipy.fft.fft(wide).dtype == expected[0].dtype
        assert_close(scipy.fft.fht(MATRIX, 0.1, 0.5), expected[1])
    with scipy.fft.set_backend(clfft.device_only), pytest.raises(NotImplementedError):
        scipy.fft.fht(MATRIX, 0.1, 0.5)


def test_the_backend_takes_wrappers_but_not_the_arrays_of_other_libraries():
    class Wrapper:
        def __getattr__(self, name):
            return getattr(MATRIX, name)

    class Foreign(Wrapper):
        __dlpack__ = None

    with scipy.fft.set_backend(clfft.device_only):
        assert_close(scipy.fft.fft(Wrapper()), np.fft.fft(MATRIX))
        with pytest.raises(NotImplementedError):
            scipy.fft.fft(Foreign())


def test_a_numpy_out_that_overlaps_itself_is_refused():
    x = np.ones((6, 8), "c16")
    for strides in ((0, 16), (16, 16)):
        with pytest.raises(ValueError, match="two results in one place"):
            clfft.fft(x, out=np.lib.stride_tricks.as_strided(x.copy(), x.shape, strides))
