"""clfft.nufft, against direct sums."""

import inspect

import numpy as np
import pytest
from pyopencl.array import Array, to_device
from support import norm, on_host, random_values

from clfft import nufft

EPS = 1e-2


def waves(points, others, sign):
    """A row for each of `others`, and a column for each point."""
    return np.exp(sign * 1j * np.stack(others, axis=1) @ np.stack(points).astype(float))


def modes_of(shape, modeord=0):
    axes = [np.arange(n) - n // 2 for n in shape]
    axes = [np.fft.ifftshift(each) for each in axes] if modeord else axes
    return [each.ravel() for each in np.meshgrid(*axes, indexing="ij")]


def assert_near(result, exact, dtype):
    assert (result.shape, result.dtype) == (exact.shape, dtype)
    assert norm(on_host(result) - exact) <= 2 * EPS * norm(exact)


@pytest.mark.parametrize("shape", [(9,), (5, 4), (3, 4, 2)])
def test_the_functions_have_finuffts_order_of_axes_and_signs(shape):
    dim = len(shape)
    points = list(3 * random_values((dim, 20), "f4"))
    frequencies = list(random_values((dim, 7), "f4", 1))
    c, f = random_values((20,), "c8"), random_values(shape, "c8")
    first, second, third = (getattr(nufft, f"nufft{dim}d{kind}") for kind in (1, 2, 3))
    to_modes = waves(points, modes_of(shape), 1)
    assert_near(first(*points, c, shape, eps=EPS), (to_modes @ c).reshape(shape), "c8")
    assert_near(second(*points, f, eps=EPS), to_modes.conj().T @ f.ravel(), "c8")
    assert_near(third(*points, c, *frequencies, eps=EPS), waves(points, frequencies, 1) @ c, "c8")
    assert list(inspect.signature(first).parameters)[dim:-1] == "c n_modes out eps isign".split()


def test_a_plan_takes_device_arrays_with_gaps_and_vectors(queue):
    points, f = 3 * random_values((20, 2), "f4"), random_values((2, 5, 4), "c8")
    weights = 2 + random_values((20,), "f4")
    together = to_device(queue, points)
    plan = nufft.Plan(2, (5, 4), 2, EPS, 1, "complex64", modeord=1, nthreads=4)
    plan.setpts(together[:, 0], together[:, 1])
    matrix = waves(list(points.T), modes_of((5, 4), 1), 1)
    c = plan.execute(to_device(queue, f))
    assert isinstance(c, Array)
    assert_near(c, f.reshape(2, -1) @ matrix, "c8")

    whole = to_device(queue, np.zeros((2, 5, 8), "c8"))
    out = whole[:, :, ::2]
    assert plan.execute_adjoint(c, out) is out
    assert_near(whole.get()[:, :, ::2], (c.get() @ matrix.conj().T).reshape(f.shape), "c8")
    assert not whole.get()[:, :, 1::2].any()

    plan.set_weights(weights)
    exact = (f[0].ravel() @ matrix * weights) @ matrix.conj().T
    assert_near(plan.normal(f[0]), exact.reshape(5, 4), "c8")
    assert plan.memory_usage > 0 and "points 20" in plan.description


def test_double_points_make_a_double_result():
    x, c = [0.5, 1e6], np.ones(2, "c8")
    out = np.empty(4, "c16")
    assert nufft.nufft1d1(x, c, out=out, eps=EPS, isign=-1) is out
    assert_near(out, waves([np.array(x)], modes_of((4,)), -1) @ c, "c16")


def test_spreading_alone_and_its_correction_give_type_1():
    x, c = 3 * random_values((20,), "f4"), random_values((20,), "c8")
    plan = nufft.Plan(1, 16, eps=EPS, dtype="c8", spreadinterponly=1)
    plan.setpts(x)
    k = np.arange(-4, 5)
    modes = np.fft.fft(plan.execute(c))[k] * plan.correction(k / 16)
    assert_near(modes, waves([x], [k], -1) @ c, "c16")


def test_out_may_be_the_input():
    x, f = 3 * random_values((9,), "f4"), random_values((9,), "c8")
    exact = f @ waves([x], modes_of((9,)), -1)
    assert_near(nufft.nufft1d2(x, f, f, EPS), exact, "c8")


def test_no_points_give_zeros(queue):
    none = np.empty(0, "f4")
    assert np.array_equal(nufft.nufft1d1(none, none, 3), np.zeros(3))
    assert nufft.nufft1d2(none, to_device(queue, np.ones(3, "c8"))).shape == (0,)


def test_mistakes_are_named_and_the_points_stay():
    plan = nufft.Plan(1, (4, 4), eps=EPS, dtype="c8")
    good = np.zeros(3, "f4")
    for kind, words, call in [
        (RuntimeError, "setpts", lambda: plan.execute(good)),
        (TypeError, "takes exactly x, y", lambda: plan.setpts(good)),
        (ValueError, r"shapes are \(3,\), \(2,\)", lambda: plan.setpts(good, good[1:])),
        (TypeError, "would lose digits", lambda: plan.setpts(good, np.zeros(3))),
        (TypeError, "real numbers", lambda: plan.setpts(good, good + 0j)),
        (TypeError, "unexpected argument mode_ord", lambda: nufft.Plan(1, 4, mode_ord=1)),
        (ValueError, "1e-6 at best", lambda: nufft.nufft1d1(good, good, 4, eps=1e-8)),
        (ValueError, "tolerance of 6 does not", lambda: nufft.Plan(1, 4, eps=6)),
        (ValueError, "^x has 3 cells", lambda: nufft.Plan(1, (3, 40), spreadinterponly=1)),
        (ValueError, "100000 x 80000", lambda: nufft.Plan(1, (100000, 80000))),
        (TypeError, "n_modes or out", lambda: nufft.nufft1d1(good, good)),
    ]:
        with pytest.raises(kind, match=words):
            call()
    plan.setpts(good, good)
    with pytest.raises(ValueError, match="point 1 is NaN or infinite along x"):
        plan.setpts(np.array([0, np.nan], "f4"), good[:2])
    with pytest.raises(ValueError, match=r"takes \(3,\)"):
        plan.execute(np.ones(2))
    assert_near(plan.execute(np.ones(3)), np.full((4, 4), 3), "c8")
