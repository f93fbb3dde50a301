"""Seeded random calls, whose results must be SciPy's."""

import functools
import random
from typing import NamedTuple

import numpy as np
import pytest
import scipy.fft
import scipy.signal
from support import (
    EFFORT,
    INPUT_LAYOUTS,
    LAYOUTS,
    NO_TRANSFORMS,
    assert_close,
    norm,
    random_values,
    run_in_layouts,
    widened,
)

import clfft

FUNCTIONS = [
    inverse + name + form
    for inverse in ("", "i")
    for name in ("fft", "rfft", "hfft", "dct", "dst")
    for form in (("", "n") if name[0] == "d" else ("", "2", "n"))
]
OTHER_DTYPES = ("f2", "?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8")
LENGTHS = (1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9, 12, 13)
LONGER = (16, 30, 67)
NORMS = (None, "backward", "ortho", "forward")
TRANSFORMS = 12 * len(FUNCTIONS)
CONVOLUTIONS = 80
SCIPY_MISWEIGHS_SINES = not np.isclose(norm(scipy.fft.dst([1, 0, 0], norm="ortho")), 1)  # 1.10 does


class Case(NamedTuple):
    name: str
    inputs: list  # (layout, shape, dtype)
    arguments: dict
    on_device: bool
    out: str | None
    planned: bool = False

    def scipy(self, *arrays):
        module = scipy.signal if self.name == "fftconvolve" else scipy.fft
        return getattr(module, self.name)(*arrays, **self.arguments)

    def result_like(self):
        return self.scipy(*(np.zeros(shape, dtype) for _, shape, dtype in self.inputs))


def draw_dtype(dice, real=False):
    usual = ("f4", "f8") if real else ("f4", "f8", "c8", "c16")
    return dice.choice(usual if dice.random() < 0.7 else OTHER_DTYPES)


def draw_axes(dice, rank, count):
    return tuple(axis - dice.choice((0, rank)) for axis in dice.sample(range(rank), count))


def with_out(dice, case):
    layout, shape, dtype = case.inputs[0]
    like = case.result_like()
    if layout != "broadcast" and (like.shape, like.dtype) == (shape, dtype) and dice.random() < 0.5:
        return case._replace(out="x")
    return case._replace(out=dice.choice((None,) * 5 + ("overlap",) * 2 + LAYOUTS))


def draw_transform(seed):
    dice, name = random.Random(seed), FUNCTIONS[seed % len(FUNCTIONS)]
    while True:
        rank = dice.randint(2 if name[-1] == "2" else 1, 4)
        shape = [dice.choice(LENGTHS[: 20 - 3 * rank]) for _ in range(rank)]
        if dice.random() < 0.2:
            shape[dice.randrange(rank)] = dice.choice((0, *LONGER) if rank < 3 else (0,))
        arguments = {"norm": dice.choice(NORMS)}
        if name[-1] in "2n":
            count = 2 if name[-1] == "2" else dice.randint(1, rank)
            if dice.random() < 0.6:
                arguments["axes"] = draw_axes(dice, rank, count)
            if dice.random() < 0.4:
                arguments["s"] = tuple(dice.choice((-1, -1, *LENGTHS[:11])) for _ in range(count))
        else:
            (arguments["axis"],) = draw_axes(dice, rank, 1)
            if dice.random() < 0.4:
                arguments["n"] = dice.choice(LENGTHS + LONGER)
        if "fft" not in name:
            arguments["type"] = dice.randint(1, 4)
            arguments["orthogonalize"] = dice.choice((None, False, True))
        dtype = draw_dtype(dice, real=name.startswith(("rfft", "ihfft")))
        inputs = [(dice.choice(INPUT_LAYOUTS), tuple(shape), dtype)]
        case = Case(name, inputs, arguments, dice.random() < 0.7, None, dice.random() < 0.2)
        try:
            return with_out(dice, case)
        except (ValueError, RuntimeError):  # test_arguments.py compares what is refused
            continue


def draw_convolution(seed):
    dice = random.Random(seed)
    while True:
        rank = dice.randint(1, 3)
        first = tuple(dice.choice(LENGTHS[: 20 - 4 * rank]) for _ in range(rank))
        second = tuple(dice.choice((1, n, dice.choice(LENGTHS[:10]))) for n in first)
        inputs = [
            (dice.choice(INPUT_LAYOUTS), shape, draw_dtype(dice)) for shape in (first, second)
        ]
        arguments = {"mode": dice.choice(("full", "same", "valid"))}
        if dice.random() < 0.5:
            arguments["axes"] = draw_axes(dice, rank, dice.randint(1, rank))
        try:
            return with_out(dice, Case("fftconvolve", inputs, arguments, dice.random() < 0.7, None))
        except ValueError:
            continue


def expected_of(case, x):
    """SciPy's result; from its cosines, if its orthogonal sine transforms are not orthogonal."""
    given = case.arguments
    by_norm = given.get("orthogonalize") is None or x.dtype.kind == "c"
    orthogonal = given["norm"] == "ortho" if by_norm else given["orthogonalize"]
    if not (
        SCIPY_MISWEIGHS_SINES and "dst" in case.name and given["type"] in (2, 3) and orthogonal
    ):
        return case.scipy(x)
    # A DST-II is a DCT-II of (-1)**j x[j], read backwards. A DST-III is the transpose of that.
    shape = case.result_like().shape
    x = np.pad(x, [(0, n) for n in shape])[tuple(map(slice, shape))]
    count = len(given.get("s", shape))
    axes = [given["axis"]] if "axis" in given else given.get("axes", range(-count, 0))
    signs = (-1) ** sum(np.indices(shape)[axis] for axis in axes)
    cosines = case._replace(name=case.name.replace("dst", "dct")).scipy
    if given["type"] == (3 if case.name.startswith("i") else 2):
        return np.flip(cosines(signs * x), axes)
    return signs * cosines(np.flip(x, axes))


def run(case, seed, queue):
    print(case)
    call = functools.partial(getattr(clfft, case.name), **case.arguments)

    def through_a_plan(x, out=None):
        return clfft.Plan(call.func, x, out=out, **case.arguments)(x, out=out)

    return run_in_layouts(
        through_a_plan if case.planned else call,
        queue if case.on_device else None,
        random.Random(seed),
        case.inputs,
        case.out,
        case.result_like(),
    )


@pytest.mark.parametrize("seed", range(TRANSFORMS * EFFORT))
def test_a_random_transform(seed, queue):
    case = draw_transform(seed)
    result, (x,) = run(case, seed, queue)
    assert_close(result, expected_of(case, widened(x)))


@pytest.mark.parametrize("seed", range(CONVOLUTIONS * EFFORT))
def test_a_random_convolution(seed, queue):
    case = draw_convolution(seed)
    result, (a, b) = run(case, seed, queue)
    if result.dtype.kind in "fc" and result.dtype != np.float16:
        exact = case.scipy(widened(a), widened(b))
        assert_close(result, exact, bounds=(8e-7, 2e-15), size=norm(a) * norm(b))
    else:  # with no axis to convolve along, it is a product in the inputs' own type
        assert np.array_equal(result, case.scipy(a, b))


def test_the_seeds_draw_every_feature():
    cases = [draw_transform(seed) for seed in range(TRANSFORMS)]
    assert {case.name for case in cases} == {*clfft.__all__} & {*scipy.fft.__all__} - NO_TRANSFORMS
    assert {case.inputs[0][2] for case in cases} == {"f4", "f8", "c8", "c16", *OTHER_DTYPES}
    for on_device in (False, True):
        some = [case for case in cases if case.on_device == on_device]
        assert {case.inputs[0][0] for case in some} == {*INPUT_LAYOUTS}
        assert {case.out for case in some} == {None, "x", "overlap", *LAYOUTS}
        assert {len(case.inputs[0][1]) for case in some} == {1, 2, 3, 4}
        assert {case.planned for case in some} == {False, True}
        assert any(0 in case.inputs[0][1] for case in some)
        for key, count in {
            "norm": 4,
            "type": 4,
            "orthogonalize": 3,
            "n": 4,
            "s": 4,
            "axes": 4,
        }.items():
            assert len({case.arguments[key] for case in some if key in case.arguments}) >= count


@pytest.mark.parametrize("shape", [(256,), (100,), (101,), (1000,), (6, 10), (5, 7), (4, 6, 3)])
@pytest.mark.parametrize("function", [clfft.fftn, clfft.ifftn])
def test_the_spectrum_of_real_samples_is_exactly_hermitian(function, shape):
    bins = function(random_values(shape, "f4"))
    assert np.array_equal(bins[np.ix_(*(-np.arange(n) for n in shape))], bins.conj())


def test_two_mappings_of_one_file_overlap(tmp_path):
    values = random_values((64, 48), "c8")
    np.save(tmp_path / "x.npy", values)
    x, y = (np.load(tmp_path / "x.npy", mmap_mode="r+") for _ in range(2))
    clfft.fft(x[:-8], out=y[8:])
    assert_close(np.asarray(y[8:]), scipy.fft.fft(widened(values[:-8])))
