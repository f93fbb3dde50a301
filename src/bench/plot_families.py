#!/usr/bin/env python3
"""Draws the README's plot: our speed over cuFFT's and VkFFT's, for each family of cases.

It reads the first Markdown table that has the columns "vs cuFFT" and "vs VkFFT".
"""

import argparse
import itertools
import re
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

COLOURS = {"cuFFT": "#0072b2", "VkFFT": "#e69f00"}  # these stay apart for colour-blind readers
BAR = 0.38


def read_table(page: str) -> list[dict[str, str]]:
    lines = itertools.dropwhile(
        lambda line: not all(f"| vs {peer} |" in line for peer in COLOURS), page.splitlines()
    )
    head, _, *rows = (
        [cell.strip() for cell in line.strip("|").split("|")]
        for line in itertools.takewhile(lambda line: line.startswith("|"), lines)
    )
    return [dict(zip(head, row, strict=True)) for row in rows]


def draw(rows: list[dict[str, str]], device: str) -> Figure:
    figure = Figure(figsize=(7.5, 4), layout="constrained")
    axes = figure.add_subplot()
    for place, (peer, colour) in enumerate(COLOURS.items()):
        ratios = [float(row[f"vs {peer}"]) for row in rows]
        heights = [index + (place - 0.5) * BAR for index in range(len(rows))]
        # Bars start at equal speed, so that a loss points the other way.
        bars = axes.barh(
            heights, [ratio - 1 for ratio in ratios], BAR, 1, color=colour, label=f"against {peer}"
        )
        axes.bar_label(bars, [f"{ratio:.2f}×" for ratio in ratios], padding=3, fontsize=9)
    axes.axvline(1, color="black", linewidth=1)
    axes.set_yticks(range(len(rows)), [re.sub(r" \(`.*", "", row["family"]) for row in rows])
    axes.get_yticklabels()[-1].set_fontweight("bold")
    axes.tick_params(axis="y", length=0)
    axes.invert_yaxis()
    axes.margins(x=0.1)
    axes.set_xlabel("our speed divided by theirs: to the right of 1, we are faster")
    axes.set_title(f"Speed on an {device}", loc="left", fontweight="bold")
    axes.legend(loc="upper right", frameon=False)
    for side in ("left", "right", "top"):
        axes.spines[side].set_visible(False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("plot", type=Path)
    parser.add_argument("--device", default="NVIDIA H100")
    arguments = parser.parse_args()
    # Text stays text, and the same table gives the same file.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "clfft"})
    figure = draw(read_table(arguments.page.read_text(encoding="utf-8")), arguments.device)
    figure.savefig(arguments.plot, metadata={"Date": None})


if __name__ == "__main__":
    main()
