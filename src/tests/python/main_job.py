"""What a user does first with an installed package. It needs only the package's dependencies."""

import numpy as np

import clfft

random = np.random.default_rng(1)

image = random.standard_normal((48, 60))
np.testing.assert_allclose(clfft.rfft2(image), np.fft.rfft2(image), rtol=0, atol=1e-11)

points, values = random.uniform(-np.pi, np.pi, (2, 200))
direct = np.exp(1j * np.outer(np.arange(-8, 8), points)) @ values
modes = clfft.nufft.nufft1d1(points, values + 0j, 16, eps=1e-9)
np.testing.assert_allclose(modes, direct, rtol=0, atol=1e-7 * abs(direct).max())

print(f"clfft {clfft.__version__} works on {clfft.get_queue().device.platform.version}")
