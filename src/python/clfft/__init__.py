"""Fast Fourier transforms on OpenCL devices, with the functions and the results of scipy.fft.

import clfft
spectrum = clfft.rfft2(image)    # a NumPy array, or a PyOpenCL one that stays on its device

with scipy.fft.set_backend(clfft):
    scipy.signal.welch(samples)  # SciPy's transforms run on the device where that pays
"""

try:
    from . import _core
except ImportError as error:
    if "libOpenCL" not in str(error):
        raise
    raise ImportError(
        "clfft needs the OpenCL loader and a driver. On Debian and Ubuntu, install "
        "ocl-icd-libopencl1 and your GPU's OpenCL driver, or pocl-opencl-icd to use the CPU"
    ) from error

from . import nufft
from ._along import Along
from ._backend import __ua_domain__ as __ua_domain__
from ._backend import __ua_function__ as __ua_function__
from ._backend import device_only
from ._cache import clear_plans
from ._convolve import fftconvolve
from ._formula import Formula
from ._frequencies import fftfreq, rfftfreq
from ._functions import (
    dct,
    dctn,
    dst,
    dstn,
    fft,
    fft2,
    fftn,
    hfft,
    hfft2,
    hfftn,
    idct,
    idctn,
    idst,
    idstn,
    ifft,
    ifft2,
    ifftn,
    ihfft,
    ihfft2,
    ihfftn,
    irfft,
    irfft2,
    irfftn,
    next_fast_len,
    prev_fast_len,
    rfft,
    rfft2,
    rfftn,
)
from ._pipeline import Pipeline
from ._plan import Plan
from ._queues import get_queue, set_queue
from ._shifts import fftshift, ifftshift

__version__: str = _core.version()
__all__ = [
    "Along",
    "Formula",
    "Pipeline",
    "Plan",
    "clear_plans",
    "dct",
    "dctn",
    "device_only",
    "dst",
    "dstn",
    "fft",
    "fft2",
    "fftconvolve",
    "fftfreq",
    "fftn",
    "fftshift",
    "get_queue",
    "hfft",
    "hfft2",
    "hfftn",
    "idct",
    "idctn",
    "idst",
    "idstn",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ihfft",
    "ihfft2",
    "ihfftn",
    "irfft",
    "irfft2",
    "irfftn",
    "next_fast_len",
    "nufft",
    "prev_fast_len",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
    "set_queue",
]
