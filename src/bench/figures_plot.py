"""Draws the README's plot: our speed over cuFFT's and VkFFT's, for each family of cases."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

COLOURS = {"cuFFT": "#0072b2", "VkFFT": "#e69f00"}  # these stay apart for colour-blind readers
BAR = 0.38


def draw(speeds: dict[str, dict[str, float]], device: str, file: Path) -> None:
    """`speeds` has one for each family and peer. The last family is set in bold."""
    figure = Figure(figsize=(7.5, 4), layout="constrained")
    axes = figure.add_subplot()
    for place, (peer, colour) in enumerate(COLOURS.items()):
        ratios = [row[peer] for row in speeds.values()]
        heights = [index + (place - 0.5) * BAR for index in range(len(speeds))]
        # Bars start at equal speed, so that a loss points the other way.
        bars = axes.barh(
            heights, [ratio - 1 for ratio in ratios], BAR, 1, color=colour, label=f"against {peer}"
        )
        axes.bar_label(bars, [f"{ratio:.2f}×" for ratio in ratios], padding=3, fontsize=9)
    axes.axvline(1, color="black", linewidth=1)
    axes.set_yticks(range(len(speeds)), list(speeds))
    axes.get_yticklabels()[-1].set_fontweight("bold")
    axes.tick_params(axis="y", length=0)
    axes.invert_yaxis()
    axes.margins(x=0.1)
    axes.set_xlabel("our speed divided by theirs: to the right of 1, we are faster")
    axes.set_title(f"Speed on an {device}", loc="left", fontweight="bold")
    axes.legend(loc="upper right", frameon=False)
    for side in ("left", "right", "top"):
        axes.spines[side].set_visible(False)
    # Text stays text, and the same figures give the same file.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "clfft"})
    figure.savefig(file, metadata={"Date": None})
