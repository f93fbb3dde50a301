"""What a user's type checker must infer and refuse. mypy reads this file; nothing runs it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyopencl.array import Array
from typing_extensions import assert_type

import clfft


def calls(there: Array, here: NDArray[np.float32]) -> None:
    assert_type(clfft.fft(there, norm="ortho"), Array)
    assert_type(clfft.rfft2([[1.0]], s=(2, 2)), NDArray[Any])
    assert_type(clfft.dct(here, 3, out=here), NDArray[Any])
    assert_type(clfft.dctn(there, axes=0, out=there), Array)
    assert_type(clfft.fftconvolve(here, there), Array)
    assert_type(clfft.Plan(clfft.fft, there)(there), Array)
    assert_type(clfft.fftshift(there, axes=0), Array)
    assert_type(clfft.ifftshift(here), NDArray[Any])
    assert_type(clfft.fftfreq(8, queue=clfft.get_queue()), Array)
    assert_type(clfft.rfftfreq(8, 0.5), NDArray[Any])

    # In strict mode, an ignore that is not needed is an error.
    clfft.fft(here, norm="orthogonal")  # type: ignore[call-overload]
    clfft.fft(here, axes=(0,))  # type: ignore[call-overload]
    clfft.fftconvolve(here, here, "most")  # type: ignore[call-overload]
