#!/usr/bin/env python3
"""Takes noise out of a warbling tone by masking its short-time spectrum, and draws denoise.png."""

import numpy as np
from matplotlib.figure import Figure

import clfft

LENGTH, HOP, SAMPLES = 256, 64, 1 << 15
NOISE = 1.0

denoise = clfft.Formula(
    """
    in real noisy[hop*frame + n], window[n]
    scalar threshold
    bins = rfft(window * noisy, n -> k)
    kept = where(abs2(bins) > threshold, bins, 0)
    out clean[hop*frame + n] = window * irfft(kept, k -> n)
    """,
    hop=HOP,
)


def main() -> None:
    time = np.arange(SAMPLES)
    tone = np.sin(1.2 * time + 500 * np.sin(time / 1500)).astype(np.float32)
    noisy = tone + np.random.default_rng(1).normal(0, NOISE, SAMPLES).astype(np.float32)
    # Its squares add up to 1 over the frames that meet in a sample.
    window = (
        np.sin(np.pi * np.arange(LENGTH, dtype=np.float32) / LENGTH) * (2 * HOP / LENGTH) ** 0.5
    )
    clean = denoise(noisy, window, threshold=7 * NOISE**2 * np.sum(window**2))

    figure = Figure(figsize=(10, 3.2), layout="constrained")
    for panel, (title, signal) in enumerate({"noisy": noisy, "clean": clean}.items(), 1):
        frames = signal.reshape(-1, LENGTH) * window
        axes = figure.add_subplot(1, 2, panel, title=title, xlabel="frame", ylabel="bin")
        axes.imshow(abs(np.fft.rfft(frames)).T, origin="lower", aspect="auto")
    figure.savefig("denoise.png")

    inner = slice(LENGTH, -LENGTH)  # fewer frames meet near the ends
    before, after = (np.std((each - tone)[inner]) for each in (noisy, clean))
    error = np.std((denoise(noisy, window, threshold=0) - noisy)[inner])
    print(f"The noise fell by {20 * np.log10(before / after):.0f} dB.")
    if not (after < before / 3 and error < 1e-6):
        raise SystemExit("That is wrong: the noise must fall, and with no mask nothing may change.")


if __name__ == "__main__":
    main()
