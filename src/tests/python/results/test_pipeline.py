"""Pipeline, against the same steps one after another in NumPy and SciPy."""

import numpy as np
import pyopencl.array as cl_array
import pytest
import scipy.fft
import scipy.signal

import clfft
from clfft import Along, Pipeline

RANDOM = np.random.default_rng(1)


def on_device(array):
    return cl_array.to_device(clfft.get_queue(), np.ascontiguousarray(array))


def empty(shape, dtype=np.float64):
    return cl_array.empty(clfft.get_queue(), shape, dtype)


def noise(*shape, complex_=False):
    real = RANDOM.standard_normal(shape)
    return real + 1j * noise(*shape) if complex_ else real


def assert_close(actual, expected):
    assert np.linalg.norm(actual.get() - expected) <= 1e-14 * np.linalg.norm(expected)


def test_a_spectrogram_of_overlapping_frames_is_one_pass():
    signal, hann = noise(64), np.hanning(16)
    whole = on_device(signal)
    frames = cl_array.Array(whole.queue, (13, 16), signal.dtype, strides=(32, 8), data=whole.data)
    out = empty((13, 9))
    plan = Pipeline(frames, out, {-1: Along(in_weights=hann)}, form="power")
    windowed = np.lib.stride_tricks.sliding_window_view(signal, 16)[::4] * hann
    assert_close(plan(frames, out), abs(np.fft.rfft(windowed)) ** 2)
    assert plan.description.startswith("passes 1, scratch 0 ")


def test_a_centred_band_and_its_inverse():
    x = noise(6, 10, complex_=True)
    band, back = empty((6, 5), complex), empty((6, 10), complex)
    there = Pipeline(on_device(x), band, {0: Along(out_start=-3), 1: Along(out_start=-2)})
    assert_close(there(on_device(x), band), np.fft.fftshift(np.fft.fft2(x))[:, 3:8])
    inverse = Pipeline(band, back, {0: Along(in_start=-3), 1: Along(in_start=-2)}, inverse=True)
    kept = abs(np.fft.fftfreq(10, 0.1)) < 2.5
    assert_close(inverse(band, back), np.fft.ifft2(np.fft.fft2(x) * kept))


def test_fourier_and_cosine_axes():
    x = noise(6, 5)
    bins, back = empty((4, 5), complex), empty((6, 5))
    expected = scipy.fft.dct(np.fft.rfft(x, axis=0), axis=1)
    assert_close(Pipeline(on_device(x), bins, {0: "fft", 1: "dct2"})(on_device(x), bins), expected)
    assert_close(Pipeline(bins, back, {0: "fft", 1: "dct3"})(bins, back), 10 * x)


def test_a_bank_of_filters():
    x, taps = on_device(noise(20, 1)), noise(5, 3)
    out = empty((24, 3))
    plan = Pipeline(x, out, {0: "convolve"}, filter_shape=taps.shape)
    plan.set_filter(taps)
    assert_close(plan(x, out), scipy.signal.fftconvolve(x.get(), taps, axes=0))


def test_integers_take_the_precision_of_out():
    samples = RANDOM.integers(-(2**15), 2**15, (4, 15), np.int16)
    x, out = on_device(samples)[1:], empty((3, 8))
    pre = "double pre(double v, const ulong* i, __global void* d, const double* s) { return v/4; }"
    plan = Pipeline(x, out, {1: "fft"}, form="power", pre=pre)
    assert_close(plan(x, out), abs(np.fft.rfft(samples[1:] / 4)) ** 2)
    for given, kind, words in [
        ((x, x), TypeError, "out must be real or complex.*int16"),
        ((empty((3, 15), "i8"), out), TypeError, "up to 32 bits.*int64"),
        ((empty((3, 8), "f2"), out), ValueError, "precision"),
    ]:
        with pytest.raises(kind, match=words):
            Pipeline(*given, {1: "dct2"})


def test_a_filter_of_halves_has_an_adjoint_and_one_of_integers_has_none():
    values, delay = np.arange(9), [0, 1, 0, 0, 0, 0, 0, 0]
    halves, bytes_, out = (on_device(values.astype(dtype))[1:] for dtype in ("f2", "u1", "f4"))
    for x in (bytes_, halves):
        plan = Pipeline(x, out, {0: "circular_convolve"})
        plan.set_filter(delay)
        assert np.array_equal(plan(x, out).get().round(5), np.roll(values[1:], 1))
        if x is bytes_:
            with pytest.raises(NotImplementedError, match="integers has no adjoint"):
                plan.adjoint(out, x)
    back = empty(9, "f2")[1:]
    assert np.array_equal(plan.adjoint(out, back).get(), values[1:])


def test_tuning_shows_in_the_description_and_drops_the_filter(python):
    program = """
        import clfft, numpy, pyopencl.array, pytest
        x = pyopencl.array.to_device(clfft.get_queue(), numpy.float32([1, 2]))
        plan = clfft.Pipeline(x, x, {0: "circular_convolve"})
        plan.set_filter([1, 0])
        print("tuned" in plan.description)
        plan.tune()
        with pytest.raises(RuntimeError, match="call set_filter"):
            plan(x, x)
        plan.set_filter([0, 1])
        print("tuned" in plan.description, plan(x, x).get())
    """
    assert python(program, CLFFT_TUNING_PATH="tuning") == "False\nTrue [2. 1.]\n"


def test_a_spectrum_and_the_adjoint():
    x, spectrum = on_device(noise(4, 6)), np.fft.rfft2(noise(4, 6))
    out = empty((4, 6))
    plan = Pipeline(x, out, dict.fromkeys((0, 1), "circular_convolve"))
    plan.set_spectrum(on_device(spectrum))
    assert_close(plan(x, out), np.fft.irfft2(np.fft.rfft2(x.get()) * spectrum))
    assert_close(plan.adjoint(x, out), np.fft.irfft2(np.fft.rfft2(x.get()) * spectrum.conj()))


def test_callbacks_get_numpys_indices_and_new_data():
    head = "(double2 v, const ulong* i, __global void* data, const double* s)"
    x, out = on_device(noise(3, 4, 2, complex_=True)), empty((3, 4, 2), complex)
    plan = Pipeline(
        x,
        out,
        {1: "fft"},
        pre=f"double2 pre{head} {{ return v * (i[0] + 10 * i[1] + 100 * i[2] + s[1]); }}",
        post=f"double2 post{head} {{ return v * ((__global double*)data)[i[0]]; }}",
    )
    i, j, k = np.indices(x.shape)
    for offset in (1, 2):
        gains = noise(3)
        plan.set_data("pre", scalars=[0, offset])
        plan.set_data("post", on_device(gains))
        plan.set_data("pre", x)  # these keep what they leave out
        plan.set_data("post", scalars=[1])
        spectrum = np.fft.fft(x.get() * (i + 10 * j + 100 * k + offset), axis=1)
        assert_close(plan(x, out), spectrum * gains[i])


@pytest.mark.parametrize(
    ("axes", "more", "error", "words"),
    [
        ({}, {}, ValueError, "at least 1 axis"),
        ([1], {}, TypeError, "what to do along each"),
        ({1.0: "fft"}, {}, TypeError, "each key of axes"),
        ({0: "ifft"}, {}, ValueError, "kind must be one of"),
        ({0: "fft", -2: "fft"}, {}, ValueError, "unique"),
        ({0: "fft"}, {"form": "power"}, TypeError, "is real"),
        ({0: "fft"}, {"scale": "ortho"}, TypeError, "scale must be"),
        ({0: "fft"}, {"post": abs}, TypeError, "string of OpenCL C"),
        ({0: "fft"}, {"post": "int post() { return 0; }"}, RuntimeError, r"post\(double2, const u"),
        ({0: Along(in_weights=[1, 2]), 1: "fft"}, {}, ValueError, "^axis 0 has 2 input weights"),
        ({0: Along(in_weights=[1j] * 4)}, {}, TypeError, "real numbers"),
        ({0: Along(in_start=4)}, {}, ValueError, "start of 4"),
        ({0: Along(length=3)}, {}, ValueError, "inLength of 4"),
        ({0: "convolve"}, {"inverse": True}, ValueError, "inverse"),
        ({0: "convolve"}, {"filter_shape": 3}, ValueError, "with 2 numbers"),
        ({0: "convolve"}, {"filter_shape": (2, 3)}, ValueError, "filterLength of 3"),
        ({0: "convolve", 1: "fft"}, {}, NotImplementedError, "of their own"),
    ],
)
def test_what_is_refused(axes, more, error, words):
    x = empty((4, 6), complex)
    with pytest.raises(error, match=words):
        Pipeline(x, x, axes, **more)


def test_bad_numbers_and_too_many_bins_are_refused():
    for bad in ({"origin": -1}, {"length": 0}, {"length": 32.0}, {"out_start": -8.0}):
        with pytest.raises((TypeError, ValueError), match=f"^{next(iter(bad))} must be"):
            Along(**bad)
    with pytest.raises(ValueError, match="have 3 bins, but x has 4. For magnitudes"):
        Pipeline(empty(4, complex), empty(4), {0: "fft"})


def test_other_arrays_than_the_examples_are_refused():
    x = empty((4, 6))
    plan = Pipeline(x, x, {1: "convolve"}, filter_shape=(1, 3))
    with pytest.raises(ValueError, match="made for x"):
        plan(x[::-1], x)
    with pytest.raises(ValueError, match=r"shape \(1, 3\)"):
        plan.set_filter([1, 2, 3])
    with pytest.raises(TypeError, match="does not suit"):
        plan.set_filter([[1j, 2, 3]])
    with pytest.raises(RuntimeError, match="no filter"):
        plan(x, x)


def test_magnitudes_that_may_be_of_real_or_of_complex_results_need_a_choice():
    bins, out = noise(5, complex_=True), empty(8)
    x = on_device(bins)

    def power(**more):
        return Pipeline(x, out, {0: "fft"}, form="power", **more)(x, out)

    assert_close(power(hermitian_input=True), np.fft.irfft(bins) ** 2)
    assert_close(power(hermitian_input=False), abs(np.fft.fft(bins, 8)) ** 2)
    assert_close(power(hermitian_input=False, inverse=True), abs(np.fft.ifft(bins, 8)) ** 2)
    for more in ({}, {"inverse": True}):
        with pytest.raises(ValueError, match="5 bins of 8 real samples, or 5 complex"):
            power(**more)
    with pytest.raises(ValueError, match="hermitian_input='False'"):
        power(hermitian_input="False")
    with pytest.raises(ValueError, match="hermitian_input=False contradicts"):
        Pipeline(x, out, {0: "fft"}, hermitian_input=False)


HEAD = "double post(double v, const ulong* i, __global void* data, const double* s)"
GAINS = HEAD + "{ return v * ((__global double*)data)[i[0]]; }"


def test_a_callback_sees_its_arrays_own_elements():
    x, out, stack = on_device(noise(3)), empty(3), on_device(noise(4, 3))
    plan = Pipeline(x, out, {0: "dct2"}, post=GAINS)
    for row in (1, 2):
        plan.set_data("post", stack[row])
        assert_close(plan(x, out), scipy.fft.dct(x.get()) * stack.get()[row])
    for gaps in (stack[:, ::2], stack.T, stack[::-1]):
        with pytest.raises(ValueError, match="contiguous"):
            plan.set_data("post", gaps)


def test_only_a_callback_that_uses_its_data_needs_any():
    x, out = on_device(noise(3)), empty(3)
    plan = Pipeline(x, out, {0: "dct2"}, post=GAINS)
    plan.set_data("post", scalars=[1])
    with pytest.raises(RuntimeError, match="post uses its data"):
        plan(x, out)
    unused = HEAD + "{ (void)data; /* no data */ return v; } double g(double data) { return data; }"
    assert_close(Pipeline(x, out, {0: "dct2"}, post=unused)(x, out), scipy.fft.dct(x.get()))


def test_messages_name_the_cause_in_numpys_terms():
    x = empty((2, 128))
    short = Pipeline(x, x, {1: "circular_convolve"}, filter_shape=(1, 64))
    for bins in (33, 65):
        with pytest.raises(ValueError, match="filter_shape has their whole length"):
            short.set_spectrum(np.ones((1, bins)))
    with pytest.raises(ValueError, match="^axis 0 has a filter's length or origin"):
        Pipeline(empty(4), empty(4), {0: Along("dct2", origin=1)})
    foreign = type("Tensor", (), {"__dlpack__": None})()
    for call in (clfft.fft, clfft.fftn, lambda given: clfft.fftconvolve(given, given)):
        with pytest.raises(TypeError, match="not Buffer: give it a shape"):
            call(x.data)
        with pytest.raises(TypeError, match="not Tensor: .* numpy.from_dlpack"):
            call(foreign)


def test_numpy_arrays_with_a_window_a_filter_and_its_adjoint():
    signal, window = (100 * noise(40)).astype("i2"), np.hanning(8)
    frames = np.lib.stride_tricks.sliding_window_view(signal, 8)[::4]
    power = np.empty((len(frames), 5))
    spectrogram = Pipeline(frames, power, {1: Along("fft", in_weights=window)}, form="power")
    assert np.allclose(spectrogram(frames, power), abs(scipy.fft.rfft(frames * window)) ** 2)

    x, y, taps = noise(2, 12), np.empty((2, 12)), noise(2, 3)
    filters = Pipeline(x, y, {1: "convolve"}, filter_shape=taps.shape)
    filters.set_filter(taps)
    assert np.allclose(filters(x, y), scipy.signal.fftconvolve(x, taps, axes=1)[:, :12])
    assert np.isclose(np.vdot(y, y), np.vdot(x, filters.adjoint(y, np.empty_like(x))))
    with pytest.raises(TypeError, match="x must be a NumPy array"):
        filters(on_device(x), y)
