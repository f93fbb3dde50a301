"""Reads what scripts/measure has saved: parts, each with some lines and Markdown tables."""

import itertools
import re
import statistics
from collections.abc import Iterable
from pathlib import Path

Row = dict[str, str]


class Part:
    def __init__(self, text: str) -> None:
        self.text = text

    def rows(self, column: str) -> list[Row]:
        """Of all tables that have this column."""
        rows = []
        for is_table, lines in itertools.groupby(self.text.splitlines(), lambda s: s[:1] == "|"):
            if is_table:
                head, _, *body = ([c.strip() for c in line[1:-1].split("|")] for line in lines)
                rows += [dict(zip(head, cells, strict=True)) for cells in body if column in head]
        if not rows:
            raise LookupError(f"no table has the column {column}")
        return rows

    def find(self, pattern: str) -> str:
        """The first group of the first match."""
        found = re.search(pattern, self.text, re.MULTILINE)
        if not found:
            raise LookupError(f"nothing matches {pattern}")
        return found[1]


def read(file: Path) -> dict[str, Part]:
    _, *pieces = re.split(r"^## (\w+)\n", file.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return {name: Part(text) for name, text in zip(pieces[::2], pieces[1::2], strict=True)}


def numbers(rows: Iterable[Row], column: str) -> list[float]:
    """Without the cells that have none, as for a case that a peer refuses."""
    cells = (row.get(column, "") for row in rows)  # a run may have left out a peer
    return [float(cell) for cell in cells if re.fullmatch(r"[\d.]+(e.\d+)?", cell)]


def mean(values: Iterable[float]) -> float:
    return statistics.geometric_mean(values)
