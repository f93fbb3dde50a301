"""What the benchmarks of the Python package share."""

from importlib.metadata import version
from typing import Any

import numpy as np
from numpy.typing import NDArray

import clfft


def print_heading(*peers: str) -> None:
    """Says what is measured, since another copy of the package may come first on the path."""
    device = clfft.get_queue().device
    print(
        f"Device: {device.name}, of {device.platform.name} with the driver {device.driver_version}"
    )
    print(f"Library: clfft {clfft.__version__} in {clfft._core.__file__}")
    print(
        ", ".join(f"{name} {version(name)}" for name in ("numpy", "pyopencl", *peers)), end="\n\n"
    )


def noise(shape: tuple[int, ...], dtype: str) -> NDArray[Any]:
    x = np.empty(shape, dtype)
    parts = x.view(x.real.dtype)
    np.random.default_rng(1).random(dtype=parts.dtype, out=parts)
    parts -= 0.5
    return x
