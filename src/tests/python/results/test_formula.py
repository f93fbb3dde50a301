"""Formulas: how Python's arguments and arrays reach the library, whose own tests draw the texts."""

import pickle
import random

import numpy as np
import pyopencl.array as cl_array
import pytest
import scipy.fft
from support import (
    EFFORT,
    INPUT_LAYOUTS,
    LAYOUTS,
    assert_close,
    on_host,
    random_values,
    run_in_layouts,
)

import clfft

FILTER = """
    in complex a[y, x]
    in real b[x]
    scalar gain
    out out_[y, x] = gain * ifft(fft(a, x -> k) * fft(b, x -> k), k -> x)
"""
BOUNDS = 1e-6, 2e-15


def filtered(a, b, gain):
    return gain * np.fft.ifft(np.fft.fft(a.astype(complex)) * np.fft.fft(b.astype(float)))


@pytest.mark.parametrize("seed", range(24 * EFFORT))
def test_arrays_of_any_type_and_layout(queue, seed):
    dice = random.Random(seed)
    types = dice.choice(["c8", "c16", "f4", "i2"]), dice.choice(["f4", "f8", "f2", "u1", "i8"])
    like = np.empty((3, 10), "c16" if {"c16", "f8"} & set(types) else "c8")
    formula = clfft.Formula(FILTER, gain=0.5)
    result, (a, b) = run_in_layouts(
        lambda a, b, out=None: formula(a, b, out_=out),
        dice.choice([queue, None]),
        dice,
        [(dice.choice(INPUT_LAYOUTS), *each) for each in zip([(3, 10), (10,)], types, strict=True)],
        dice.choice([None, "overlap", *LAYOUTS]),
        like,
    )
    assert_close(result, filtered(a, b, 0.5), BOUNDS)


@pytest.mark.parametrize("on_device", [False, True])
def test_several_outputs_and_new_numbers(queue, on_device):
    formula = clfft.Formula(
        "in real x[hop*frame + n]; scalar s; out total = sum(x, frame, n); out f[frame, n] = s * x",
        n=4,
        hop=2,
        s=1,
    )
    x = np.arange(8, dtype=np.float32)
    given = cl_array.to_device(queue, x) if on_device else x
    total, frames = formula(given)
    assert on_host(total) == 42 and on_host(frames)[:, 0].tolist() == [0, 2, 4]
    total, frames = pickle.loads(pickle.dumps(formula))(x=given, hop=4, s=3)
    assert on_host(total) == 28 and on_host(frames).tolist() == (3 * x).reshape(2, 4).tolist()
    assert formula.describe(given).startswith("passes ")


@pytest.mark.parametrize("name", ["dct", "dst", "idct", "idst"])
@pytest.mark.parametrize("kind", [1, 2, 3, 4])
def test_cosines_and_sines_are_scipys(name, kind):
    a = random_values((3, 6), "c8")
    formula = clfft.Formula(f"in complex a[b, x]; out c[b, k] = {name}{kind}(a, x -> k)")
    assert_close(formula(a), getattr(scipy.fft, name)(a.astype(complex), kind), BOUNDS)


def test_a_step_in_place_follows_the_one_before(queue):
    formula = clfft.Formula(FILTER, gain=1)
    a, b = random_values((2, 12), "c8"), random_values((12,), "f4")
    state, taps = cl_array.to_device(queue, a), cl_array.to_device(queue, b)
    for _ in range(2):
        assert formula(state, taps, out_=state) is state
    assert_close(state.get(), filtered(filtered(a, b, 1), b, 1), BOUNDS)


A, B = np.ones((2, 4), np.complex64), np.ones(4, np.float32)


@pytest.mark.parametrize(
    ("inputs", "named", "kind", "words"),
    [
        ((A,), {}, TypeError, "needs an array for b$"),
        ((A, B), {"b": B}, TypeError, "each of these inputs once: a, b"),
        ((A, B), {"gian": 1}, TypeError, "unexpected argument gian"),
        ((A, B), {"gain": 1j}, TypeError, "gain must be a real number"),
        ((A, B), {"x": 2.5}, TypeError, "x must be"),
        ((A, A[0]), {}, TypeError, "b has the dtype complex64, but the formula says"),
        ((A, np.array(["a"] * 4)), {}, TypeError, "expected numbers"),
        ((A, B[:3]), {}, ValueError, '"b" has the length 3'),
        ((A[0], B), {}, ValueError, '"a" has 2 subscripts'),
        ((A[:0], B), {}, ValueError, "length of 0"),
        ((A, B), {"out_": A.real.copy()}, TypeError, "the result has complex64"),
        ((A, B), {"out_": A[:1].copy()}, ValueError, '"out_" has the length 1'),
    ],
)
def test_bad_arguments_are_named(inputs, named, kind, words):
    with pytest.raises(kind, match=words):
        clfft.Formula(FILTER, gain=1)(*inputs, **named)


def test_other_mistakes_are_named(queue):
    with pytest.raises(ValueError, match=r'line 2, in "b": "c" is not defined'):
        clfft.Formula("in real a[x]\nout b[x] = c")
    with pytest.raises(TypeError, match="needs a value for gain"):
        clfft.Formula(FILTER)(A, B)
    with pytest.raises(TypeError, match="b must be a PyOpenCL array"):
        clfft.Formula(FILTER, gain=1)(cl_array.to_device(queue, A), B)
