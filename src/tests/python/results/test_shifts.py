"""fftshift, fftfreq and their kin, beside NumPy's."""

import random
import types

import numpy as np
import pyopencl.array as cl_array
import pytest
from support import INPUT_LAYOUTS, run_in_layouts

import clfft

SHIFTS = "fftshift", "ifftshift"
DTYPES = "?", "i2", "f2", "f4", "f8", "c8", "c16"


@pytest.mark.parametrize("layout", INPUT_LAYOUTS)
def test_shifts_in_any_layout(layout, queue):
    dice = random.Random(layout)
    for dtype in DTYPES:
        name, shape = dice.choice(SHIFTS), [dice.randint(1, 6) for _ in range(dice.randint(1, 3))]
        some = [dice.randrange(-len(shape), len(shape)) for _ in range(dice.randint(1, 3))]
        axes = dice.choice((None, some, some[0]))
        for place in (queue, None):
            result, (x,) = run_in_layouts(
                lambda x, name=name, axes=axes: getattr(clfft, name)(x, axes),
                *(place, dice, [(layout, shape, dtype)], None, np.empty(shape, dtype)),
            )
            np.testing.assert_array_equal(result, getattr(np.fft, name)(x, axes))


@pytest.mark.parametrize("name", SHIFTS)
def test_a_shift_keeps_every_bit_and_fortrans_order(name, queue):
    bits = np.arange(0x7C00, 0x7C0F, dtype="u2").reshape(3, 5).T  # infinity and signalling NaNs
    result = getattr(clfft, name)(cl_array.to_device(queue, bits.view("f2")))
    assert result.flags.f_contiguous
    np.testing.assert_array_equal(result.get().view("u2"), getattr(np.fft, name)(bits))


def test_shifts_of_nothing_and_along_nothing(queue):
    assert clfft.fftshift(cl_array.empty(queue, (0, 3), "f4")).shape == (0, 3)
    assert clfft.fftshift(cl_array.to_device(queue, np.array(7.0))).get() == 7
    x = cl_array.to_device(queue, np.arange(3))
    copy = clfft.fftshift(x, ())
    assert copy.base_data != x.base_data and copy.get().tolist() == [0, 1, 2]


@pytest.mark.parametrize("name", ["fftfreq", "rfftfreq"])
def test_frequencies(name, queue):
    ours, numpys = getattr(clfft, name), getattr(np.fft, name)
    for call in ((1,), (8,), (9, 0.1)):
        for result in (ours(*call), ours(*call, xp=np), ours(*call, queue=queue).get()):
            assert result.dtype == np.float64 and result.tolist() == numpys(*call).tolist()
    xp = types.SimpleNamespace(fft=types.SimpleNamespace(**{name: lambda n, **more: (n, more)}))
    assert ours(4, 2, xp=xp, device="there") == (4, {"d": 2, "device": "there"})
    with pytest.raises(ValueError, match="xp for another"):
        ours(4, xp=xp, queue=queue)


def test_bad_arguments(queue):
    x = cl_array.to_device(queue, np.ones(4, "f4"))
    beyond = cl_array.Array(queue, 4, "f4", data=x.data, offset=4)
    for call, kind, words in [
        (lambda: clfft.fftshift(x, 1), IndexError, "axis 1 is out of range"),
        (lambda: clfft.fftshift(x, 0.0), TypeError, "integer"),
        (lambda: clfft.fftshift(x.with_queue(None)), ValueError, "has no queue"),
        (lambda: clfft.fftshift(x.data), TypeError, "give it a shape"),
        (lambda: clfft.fftshift(beyond), ValueError, "of a buffer of 16"),
        (lambda: clfft.fftfreq(4.0, queue=queue), ValueError, "integer"),
        (lambda: clfft.fftfreq(4, queue=queue.context), TypeError, "queue must be"),
        (lambda: clfft.rfftfreq(4, device="cpu"), ValueError, "pass queue="),
    ]:
        with pytest.raises(kind, match=words):
            call()
