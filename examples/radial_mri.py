#!/usr/bin/env python3
"""Reconstructs a phantom from radial samples of several coils, and draws radial_mri.png.

Conjugate gradients find the image u that fits the samples y best:

    sum over the coils of conj(S) A'W A (S u) = sum over the coils of conj(S) A'W y

S is a coil's sensitivity, A goes from an image to the samples, and W weighs those.
"""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import clfft

SIZE, COILS, SPOKES, STEPS = 128, 8, 24, 30

# The centre, the half-axes and the brightness of each.
ELLIPSES = [
    (0, 0, 0.88, 0.68, 1),
    (0.01, 0, 0.8, 0.6, -0.6),
    (-0.1, -0.22, 0.35, 0.11, -0.3),
    (-0.1, 0.22, 0.28, 0.09, -0.3),
    (0.45, 0, 0.12, 0.2, 0.3),
    (-0.55, 0, 0.05, 0.05, 0.5),
]


def phantom_and_coils() -> tuple[NDArray[Any], NDArray[Any]]:
    y, x = np.meshgrid(*[np.linspace(-1, 1, SIZE)] * 2, indexing="ij")
    image = np.zeros((SIZE, SIZE))
    for cy, cx, ry, rx, brightness in ELLIPSES:
        radius = np.hypot((y - cy) / ry, (x - cx) / rx)
        image += brightness * np.clip((1 - radius) * min(ry, rx) * SIZE / 4, 0, 1)
    places = 1.3 * np.exp(2j * np.pi * np.arange(COILS) / COILS)[:, None, None]
    coils = 1 / (x + 1j * y - places + 0.2j * places) ** 2
    return image, (coils / np.linalg.norm(coils, axis=0)).astype(np.complex64)


def main() -> None:
    image, coils = phantom_and_coils()
    radii = np.linspace(-np.pi, np.pi, 2 * SIZE, endpoint=False)
    spokes = np.outer(np.exp(1j * np.pi * np.arange(SPOKES) / SPOKES), radii).ravel()
    weights = np.maximum(abs(spokes), np.pi / SIZE / 4)  # the area that a sample stands for

    plan = clfft.nufft.Plan(2, (SIZE, SIZE), eps=1e-4, dtype="complex64")
    plan.setpts(spokes.imag.astype(np.float32), spokes.real.astype(np.float32))
    plan.set_weights(weights)
    samples = plan.execute(coils * image)  # as a scanner would give them
    direct = np.sum(coils.conj() * plan.execute_adjoint(weights * samples), axis=0)

    u, residual, step = np.zeros_like(direct), direct, direct
    for _ in range(STEPS):
        change = np.sum(coils.conj() * plan.normal(coils * step), axis=0)
        before = np.vdot(residual, residual).real
        length = before / np.vdot(step, change).real
        u, residual = u + length * step, residual - length * change
        step = residual + np.vdot(residual, residual).real / before * step

    direct *= np.vdot(direct, image) / np.vdot(direct, direct)
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    pictures = {"phantom": image, "type 1 alone": direct, f"{STEPS} steps": u}
    for panel, (title, picture) in enumerate(pictures.items(), 1):
        axes = figure.add_subplot(1, 3, panel, title=title, xticks=[], yticks=[])
        axes.imshow(abs(picture), cmap="gray", vmin=0, vmax=1)
    figure.savefig("radial_mri.png")

    first, last = (float(np.linalg.norm(e - image) / np.linalg.norm(image)) for e in (direct, u))
    print(f"The error fell from {first:.0%} to {last:.0%}.")
    if not last < min(first / 4, 0.03):
        raise SystemExit("That is wrong: the steps must come close to the phantom.")


if __name__ == "__main__":
    main()
