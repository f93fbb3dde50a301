"""A pickled plan is baked again, for the process that loads it."""

import pickle

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pytest
import scipy.fft
from support import assert_close, random_values, widened

import clfft
from clfft import _plan

X = random_values((4, 6), "c8")


def reloaded(plan):
    return pickle.loads(pickle.dumps(plan))


def test_a_loaded_plan_keeps_its_arguments_and_is_baked_once(monkeypatch):
    plan = clfft.Plan(clfft.dct, X.real, 3, n=8, axis=0, norm="ortho")
    loaded, expected = reloaded(reloaded(plan)), plan(X.real)
    monkeypatch.setattr(
        _plan.HostTransform, "bake", lambda *call: pytest.fail("it was baked again")
    )
    assert loaded.description == plan.description
    assert np.array_equal(loaded(X.real), expected)
    assert np.array_equal(clfft.dct(X.real, 3, 8, 0, "ortho", plan=loaded), expected)
    with pytest.raises(ValueError, match="made for"):
        loaded(X)


def test_a_loaded_plan_moves_to_the_context_of_its_first_call(queue):
    x = cl_array.to_device(queue, X).T
    loaded = reloaded(clfft.Plan(clfft.fft, x, out=x))
    context = cl.Context([queue.device])  # Intel's queues do not keep it alive
    y = cl_array.to_device(cl.CommandQueue(context), X).T
    with pytest.raises(TypeError, match="made for PyOpenCL"):
        loaded(X.T)
    with pytest.raises(ValueError, match="must be called with out=x"):
        loaded(y)
    assert_close(loaded(y, out=y).get(), scipy.fft.fft(widened(X.T)))
    with pytest.raises(ValueError, match="context"):
        loaded(x, out=x)


def test_what_loading_could_not_do_is_raised_by_the_first_use(monkeypatch):
    def refuse():
        raise RuntimeError("no device")

    data = pickle.dumps(clfft.Plan(clfft.fft, X))
    with monkeypatch.context() as patch:
        patch.setattr(_plan, "get_queue", refuse)
        loaded = pickle.loads(data)
        for use in (lambda: loaded(X), lambda: loaded.description):
            with pytest.raises(RuntimeError, match="no device"):
                use()
    assert_close(loaded(X), scipy.fft.fft(widened(X)))


def test_plans_in_a_spawned_worker(python, tmp_path):
    (tmp_path / "work.py").write_text(
        "import pyopencl as cl, pyopencl.array, clfft\n"
        "def work(here, there, x):\n"
        "    context = cl.Context([clfft.get_queue().device])\n"
        "    queue = cl.CommandQueue(context)\n"
        "    return here(x)[0], there(cl.array.to_device(queue, x)).get()[0]\n"
    )
    program = """
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor
        import numpy as np, pyopencl.array, clfft, work
        x = np.ones(8, "c8")
        examples = x, pyopencl.array.to_device(clfft.get_queue(), x)
        plans = [clfft.Plan(clfft.fft, example) for example in examples]
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            print(*pool.submit(work.work, *plans, x).result())
    """
    assert python(program) == "(8+0j) (8+0j)\n"
