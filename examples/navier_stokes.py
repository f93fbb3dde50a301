#!/usr/bin/env python3
"""Lets a Taylor-Green vortex break down, on the device, and draws it in navier_stokes.png.

The velocity is kept as its lowest two thirds of the modes along each axis, so products on the grid
have no aliases. It follows du/dt = P(u × curl u) - nu k² u, where P takes out the divergence.
"""

import numpy as np
import pyopencl.array as cl_array
from matplotlib.figure import Figure
from numpy.typing import NDArray

import clfft

GRID = 32
HIGHEST = (GRID - 1) // 3
NU, DT, STEPS = 0.02, 0.02, 200

# new = old + dt * (the slope at u, v, w)
advance = clfft.Formula(
    """
    in complex u[kz, ky, kx], v[kz, ky, kx], w[kz, ky, kx]
    in complex u_old[kz, ky, kx], v_old[kz, ky, kx], w_old[kz, ky, kx]
    scalar dt, nu
    a = mode(kx); b = mode(ky); c = mode(kz)

    ux = irfft(u, kz -> z : n, ky -> y : n, kx -> x : n)
    uy = irfft(v, kz -> z : n, ky -> y : n, kx -> x : n)
    uz = irfft(w, kz -> z : n, ky -> y : n, kx -> x : n)
    curl_x = irfft(1j * (b*w - c*v), kz -> z : n, ky -> y : n, kx -> x : n)
    curl_y = irfft(1j * (c*u - a*w), kz -> z : n, ky -> y : n, kx -> x : n)
    curl_z = irfft(1j * (a*v - b*u), kz -> z : n, ky -> y : n, kx -> x : n)

    fx = rfft(uy*curl_z - uz*curl_y, z -> kz : n, y -> ky : n, x -> kx : n)
    fy = rfft(uz*curl_x - ux*curl_z, z -> kz : n, y -> ky : n, x -> kx : n)
    fz = rfft(ux*curl_y - uy*curl_x, z -> kz : n, y -> ky : n, x -> kx : n)

    k2 = a^2 + b^2 + c^2
    p = (a*fx + b*fy + c*fz) / max(k2, 1)
    out u_new[kz, ky, kx] = u_old + dt * (fx - a*p - nu*k2*u)
    out v_new[kz, ky, kx] = v_old + dt * (fy - b*p - nu*k2*v)
    out w_new[kz, ky, kx] = w_old + dt * (fz - c*p - nu*k2*w)
    """,
    n=GRID,
    nu=NU,
)

MODES = np.r_[0 : HIGHEST + 1, -HIGHEST:0]
KEPT = np.ix_(MODES, MODES, MODES[: HIGHEST + 1])


def start() -> list[NDArray[np.complex64]]:
    z, y, x = np.meshgrid(*[np.arange(GRID) * 2 * np.pi / GRID] * 3, indexing="ij")
    velocity = np.sin(x) * np.cos(y) * np.cos(z), -np.cos(x) * np.sin(y) * np.cos(z), 0 * x
    return [np.ascontiguousarray(np.fft.rfftn(each)[KEPT], np.complex64) for each in velocity]


def energy_and_loss(velocity: list[NDArray[np.complex64]]) -> tuple[float, float]:
    """The mean of u²/2, and the rate at which viscosity takes it away."""
    c, b, a = KEPT
    squares = sum(abs(each) ** 2 for each in velocity) * np.where(a == 0, 1, 2) / GRID**6
    return float(squares.sum() / 2), float(NU * np.sum((a**2 + b**2 + c**2) * squares))


def main() -> None:
    velocity = [cl_array.to_device(clfft.get_queue(), each) for each in start()]
    history = [energy_and_loss(start())]
    for _ in range(STEPS):  # by the midpoint rule
        halfway = advance(*velocity, *velocity, dt=DT / 2)
        velocity = advance(*halfway, *velocity, dt=DT)
        history.append(energy_and_loss([each.get() for each in velocity]))
    energy, loss = np.transpose(history)

    upward = np.zeros((GRID, GRID, GRID // 2 + 1), complex)
    upward[KEPT] = velocity[2].get()
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    axes = figure.add_subplot(1, 2, 1, title="dissipation", xlabel="time")
    axes.plot(DT * np.arange(STEPS + 1), loss)
    axes = figure.add_subplot(1, 2, 2, title="w at z = π/4", xticks=[], yticks=[])
    axes.imshow(np.fft.irfftn(upward)[GRID // 8], cmap="RdBu", interpolation="bicubic")
    figure.savefig("navier_stokes.png")

    # The nonlinear term only moves energy to smaller eddies, where more is lost.
    error = abs(DT * np.sum(loss[1:] + loss[:-1]) / 2 / (energy[0] - energy[-1]) - 1)
    print(f"The energy fell from {energy[0]:.3f} to {energy[-1]:.3f}.")
    if not (error < 1e-4 and loss.max() > loss[0]):
        raise SystemExit("That is wrong: only viscosity may take energy, and its rate must grow.")


if __name__ == "__main__":
    main()
