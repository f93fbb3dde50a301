"""As SciPy's backend, the package leaves no call undone, unless the device is insisted on."""

import numpy as np
import pytest
import scipy.fft
from support import random_values, widened

import clfft

X = random_values((4, 8), "c8")
BEYOND_THE_DEVICE = {
    "long double": lambda: scipy.fft.fft(widened(X)),
    "fht": lambda: scipy.fft.fht(widened(X.real), 0.1, 0.5),
}


class Wrapper:
    __ua_domain__ = clfft.__ua_domain__

    @staticmethod
    def __ua_function__(method, args, kwargs):
        return clfft.__ua_function__(method, args, {**kwargs, "queue": clfft.get_queue()})


@pytest.fixture(autouse=True)
def usual_backend_afterwards():
    yield
    scipy.fft.set_global_backend("scipy", try_last=True)


@pytest.mark.parametrize("call", BEYOND_THE_DEVICE.values(), ids=BEYOND_THE_DEVICE)
@pytest.mark.parametrize("backend", [clfft, Wrapper])
@pytest.mark.parametrize("only", [False, True])
def test_scipy_computes_what_the_device_cannot(call, backend, only):
    expected = call()
    with scipy.fft.set_backend(backend, only=only):
        np.testing.assert_array_equal(call(), expected)
    scipy.fft.set_global_backend(backend, only=only)
    np.testing.assert_array_equal(call(), expected)


@pytest.mark.parametrize(("call", "reason"), [("long double", "OpenCL has no"), ("fht", "no fht")])
def test_insisting_on_the_device_raises_the_reason(call, reason):
    with scipy.fft.set_backend(clfft.device_only):
        np.testing.assert_array_equal(scipy.fft.fft(X), clfft.fft(X))
        with pytest.raises(NotImplementedError, match=reason):
            BEYOND_THE_DEVICE[call]()


def test_another_backend_gets_its_arrays_and_plans_and_the_next_call_is_ours_again():
    class Foreign:
        __dlpack__ = None

    class Other:
        __ua_domain__ = clfft.__ua_domain__
        __ua_function__ = staticmethod(lambda *call: "other")

    with scipy.fft.set_backend(Other), scipy.fft.set_backend(clfft):
        assert scipy.fft.fft(Foreign()) == scipy.fft.fft(X, plan="its plan") == "other"
        plan = clfft.Plan(clfft.fft, X)
        np.testing.assert_array_equal(scipy.fft.fft(X, plan=plan), clfft.fft(X))
    with scipy.fft.set_backend(Other), scipy.fft.set_backend(Wrapper):
        assert scipy.fft.fft(widened(X)) == "other"


def test_scipy_computes_a_line_that_is_too_large(python):
    """The variable limits PoCL. Another driver's limit is its own, so a mock refuses for it."""
    program = """
        import numpy as np, scipy.fft, clfft
        x = np.broadcast_to(np.complex128(1), (1, 5 * 2**22))
        if clfft.get_queue().device.max_mem_alloc_size >= x.nbytes:
            def refuse(*arguments, **keywords):
                raise MemoryError
            clfft._core.Plan = refuse
        scipy.fft.set_global_backend(clfft)
        clfft._backend._ledger.bake_seconds = 0  # so it tries the device at once
        print(scipy.fft.fft(x)[-1, 0])
        scipy.fft.set_global_backend(clfft.device_only)
        try:
            scipy.fft.fft(x)
        except MemoryError:
            print("refused")
    """
    assert python(program, POCL_MEMORY_LIMIT=1) == "(20971520+0j)\nrefused\n"
