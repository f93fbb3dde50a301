"""Quick effort, and a last batch that is shorter."""

import numpy as np
import pyopencl.array as cl_array
import pytest
import scipy.fft
import scipy.signal
from support import assert_close, random_values, widened

import clfft

X = random_values((7, 2, 12), "f4")


def test_each_kind_of_call_takes_an_effort(queue):
    x = cl_array.to_device(queue, X)
    assert_close(clfft.rfft(x, effort="quick").get(), scipy.fft.rfft(widened(X)))
    assert_close(clfft.dctn(X, axes=2, effort="quick"), scipy.fft.dct(widened(X)))
    assert_close(
        clfft.fftconvolve(X[0, 0], X[1, 0, :3], effort="quick"),
        scipy.signal.fftconvolve(widened(X[0, 0]), widened(X[1, 0, :3])),
    )
    plan = clfft.Plan(clfft.rfft, x, effort="quick")
    assert "a shared kernel" in plan.description
    assert "a shared kernel" in clfft.Pipeline(x, plan(x), {2: "fft"}, effort="quick").description
    with pytest.raises(ValueError, match="effort must be"):
        clfft.fft(x, effort="fast")


@pytest.mark.parametrize("on_device", [True, False])
def test_plans_and_pipelines_take_fewer_items_and_give_the_same_bits(queue, on_device):
    def sent(array):
        return cl_array.to_device(queue, array) if on_device else array

    def fetched(array):
        return array.get() if on_device else array

    plan = clfft.Plan(clfft.rfft, sent(X))
    pipeline = clfft.Pipeline(
        sent(X), sent(np.empty_like(X)), {2: "convolve"}, filter_shape=(1, 1, 3)
    )
    pipeline.set_filter(X[:1, :1, :3])
    for run in plan, lambda x: pipeline(x, sent(np.empty(x.shape, x.dtype))):
        whole = fetched(run(sent(X)))
        for count in 3, 7, 1:
            np.testing.assert_array_equal(fetched(run(sent(X[:count]))), whole[:count])
        with pytest.raises(ValueError, match="was made for"):
            run(sent(np.concatenate([X, X])))
    assert clfft.rfft(sent(X[:2]), plan=plan).shape == (2, 2, 7)
    with pytest.raises(ValueError, match="2 and 7 items"):
        pipeline(sent(X[:2]), sent(X.copy()))
