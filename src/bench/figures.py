#!/usr/bin/env python3
"""Makes the figures of the README and of doc/performance.md from the runs in doc/measured.

Each replaces what stands between the lines <!-- NAME --> and <!-- end -->.
"""

import argparse
import re
import statistics
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from figures_saved import Part, Row, mean, numbers, read

ROOT = Path(__file__).resolve().parents[2]
GPU, CPU = (read(ROOT / "doc" / "measured" / name) for name in ("h100.txt", "epyc.txt"))
MAIN = {
    "pow2": "powers of two",
    "smooth": "products of small primes",
    "large": "long rows",
    "prime": "primes",
    "real": "real data",
    "multi": "2D and 3D",
    "single": "one small transform",
}
OTHERS = {
    "+lone": "lone transforms",
    "+medium": "lone, 2^16 to 2^22 points",
    "+small": "lone, 2^14 or 2^15 points",
    "+factor": "one large prime factor",
    "+column": "columns of a long prime",
    "+short": "very short rows",
    "+fused": "items that fit the cache",
    "+filter": "convolutions",
    "+cosine": "cosines, and real pictures",
    "+other": "halves, padding and 4D",
}
Cells = Sequence[str | float]


def table(head: Sequence[str], rows: Iterable[Cells]) -> str:
    lines = [head, *([f"{c:.2f}" if isinstance(c, float) else c for c in row] for row in rows)]
    texts = [f"| {' | '.join(map(str, line))} |" for line in lines]
    return "\n".join([texts[0], "|---" * len(head) + "|", *texts[1:]])


def mean_of(rows: Iterable[Row], column: str) -> str | float:
    values = numbers(rows, column)
    return mean(values) if values else ""


def cases(part: Part, families: Iterable[str] = MAIN) -> list[Row]:
    return [row for row in part.rows("case") if row["family"] in families]


def groups(part: Part) -> Iterator[tuple[str, list[Row]]]:
    yield from ((title, cases(part, [family])) for family, title in MAIN.items())
    yield f"all {len(cases(part))} of those", cases(part)
    yield from ((title, cases(part, [family])) for family, title in OTHERS.items())


def transforms(part: Part, more: Iterable[tuple[str, list[Row]]] = ()) -> str:
    columns = [name for name in part.rows("case")[0] if name.startswith("vs ")]

    def cells(title: str, rows: list[Row]) -> Cells:
        copies = mean(float(row["ours µs"]) / float(row["copy µs"]) for row in rows)
        worst = min(numbers(rows, "vs fastest"))
        return [title, copies, *(mean_of(rows, column) for column in columns), worst]

    filled = (cells(title, rows) for title, rows in [*groups(part), *more] if rows)
    return table(["Family", "Copies", *columns, "its worst"], filled)


def gpu_transforms() -> str:
    batches, lone = cases(GPU["random"]), cases(GPU["random"], ["+lone"])
    more = (f"{len(batches)} random batches", batches), (f"{len(lone)} random lone ones", lone)
    return transforms(GPU["cases"], more)


def accuracy() -> str:
    rows = cases(GPU["cases"])
    columns = [name for name in rows[0] if name.endswith(" error")]

    def worst(title: str) -> Cells:
        own = [row for row in rows if row["case"].split(":")[2] == title[0]]
        return [title, *(f"{max(numbers(own, column)):.1e}" for column in columns)]

    names = [column.removesuffix(" error") for column in columns]
    return table(["Worst error", *names], map(worst, ("single", "double")))


def planning() -> str:
    def cells(machine: str, part: Part) -> Cells:
        medians = [row for row in part.rows("median ms") if row["plan and first run"] == "ours"]
        median = statistics.median(numbers(medians, "median ms"))
        return [machine, f"{median:.0f}", f"{max(numbers(medians, 'worst ms')):.0f}"]

    rows = cells("H100", GPU["cases"]), cells("EPYC", CPU["cases"])
    lone, batches = re.findall(r"over full effort: mean ([\d.]+)", GPU["quick"].text)
    programs = GPU["quick"].find(r"300 lengths: (\d+) programs")
    bake = GPU["quick"].find(r"median bake ([\d.]+)")
    return (
        table(["Plan and first run, nothing cached", "Typical, ms", "Worst, ms"], rows)
        + f"\n\nWith [quick effort](many-sizes.md) on the H100, 300 random lengths build "
        f"{programs} programs.\nA further one bakes in {bake} ms. For 8 of them, a lone transform "
        f"takes {lone} times as long as with full effort, and a batch {batches} times."
    )


def job_rows() -> Iterator[Cells]:
    rows = GPU["jobs"].rows("job")
    for ours in (row for row in rows if row["with"] == "ours"):
        copy, _, *ways = (row for row in rows if row["job"] == ours["job"])
        best = min(ways, key=lambda row: float(row["µs"]))
        copies = float(ours["µs"]) / float(copy["µs"])
        speed = float(best["ours is faster by"])
        yield f"`{ours['job']}`", ours["µs"], copies, speed, ours["MiB"], best["MiB"]


def formulas() -> str:
    def speeds(part: Part, job: str) -> Iterator[str]:
        for row in part.rows("Job"):
            if row["Job"] == job:
                times = row["PyOpenCL arrays, ms"], row["NumPy arrays, ms"]
                yield ", ".join(f"{float(row['SciPy, ms']) / float(ms):.1f}" for ms in times)

    jobs = [row["Job"] for row in GPU["formulas"].rows("Job")]
    rows = ([job, *speeds(GPU["formulas"], job), *speeds(CPU["formulas"], job)] for job in jobs)
    return table(["Job", "H100, small", "EPYC, small", "EPYC, large"], rows)


def nufft_speeds(part: Part, what: str, group: str = "fixed") -> list[float]:
    rows = [row for row in part.rows("problem") if row["group"] == group]
    return [float(row[f"its {what} ms"]) / float(row[f"{what} ms"]) for row in rows]


def nufft() -> str:
    def cells(title: str, part: Part, group: str) -> Cells:
        run, once = (nufft_speeds(part, what, group) for what in ("run", "once"))
        return [title, mean(run), min(run), mean(once), min(once)]

    rows = (
        cells("H100, the 12 problems", GPU["nufft"], "fixed"),
        cells("EPYC, the same but smaller", CPU["nufft"], "fixed"),
        cells("EPYC, 6 random problems", CPU["nufft"], "random"),
    )
    fixed = [row for row in GPU["nufft"].rows("problem") if row["group"] == "fixed"]
    memory = [float(row["MiB"]) / float(row["its MiB"]) for row in fixed]
    return (
        table(["Speed, types 1 and 2", "A run", "its worst", "Once", "its worst"], rows)
        + f"\n\nOn the H100 a plan holds {mean(memory):.1f} times cuFINUFFT's memory, from "
        f"{min(memory):.1f} to {max(memory):.1f} times."
    )


def over_cupy() -> list[float]:
    return [1 / each for each in numbers(GPU["python"].rows("Call"), "Over CuPy")]


def large_host_calls() -> tuple[list[Row], str, float]:
    """Their rows, their sizes in words, and our mean speed over SciPy's."""
    _, *rows = GPU["host"].rows("Call")
    sizes = numbers(rows, "MiB in")
    speed = mean(float(row["SciPy, ms"]) / float(row["ms"]) for row in rows)
    return rows, f"{len(rows)} calls on NumPy arrays of {min(sizes):g} to {max(sizes):g} MiB", speed


def python() -> str:
    speeds, small = over_cupy(), GPU["host"].rows("Call")[0]
    large, calls, speed = large_host_calls()
    rates = numbers(large, "GB/s")
    return (
        f"- On device arrays, {len(speeds)} random calls such as `y = clfft.rfftn(x)` run at "
        f"{mean(speeds):.2f} times CuPy's speed, and {min(speeds):.2f} at worst.\n"
        f"- {calls} run at {speed:.1f} times the speed of SciPy on 16 cores. "
        f"They move {min(rates):.0f} to {max(rates):.0f} GB/s.\n"
        f"- A small NumPy array is better left to SciPy. 1024 points take "
        f"{1e3 * float(small['ms']):.0f} µs, against its {1e3 * float(small['SciPy, ms']):.0f}."
    )


def callbacks() -> str:
    means = GPU["callbacks"].rows("case")[-1], CPU["callbacks"].rows("case")[-1]
    columns = list(means[0])[2:]
    rows = (
        [name, *map(row.__getitem__, columns)]
        for name, row in zip(("H100", "EPYC"), means, strict=True)
    )
    return table(["Time over the plain transform's", *columns], rows)


def headlines() -> str:
    def speed(rows: list[Row], *peers: str) -> str:
        return ", ".join(f"{mean_of(rows, f'vs {peer}'):.2f} × {peer}" for peer in peers)

    main, lone, cpu = cases(GPU["cases"]), cases(GPU["cases"], ["+lone"]), cases(CPU["cases"])
    jobs = [float(row[3]) for row in job_rows()]
    _, host_calls, host_speed = large_host_calls()
    rows = (
        (f"H100, {len(main)} transforms", speed(main, "cuFFT", "VkFFT", "clFFT")),
        (
            f"H100, {len(lone)} transforms with no batch or a small one",
            speed(lone, "cuFFT", "VkFFT"),
        ),
        (
            f"H100, {len(over_cupy())} random Python calls on device arrays",
            f"{mean(over_cupy()):.2f} × CuPy",
        ),
        (f"H100, {host_calls}", f"{host_speed:.1f} × SciPy on 16 cores"),
        (f"H100, {len(jobs)} whole jobs", f"{mean(jobs):.2f} × cuFFT with hand-written kernels"),
        (
            "H100, 24 non-uniform FFTs",
            f"{mean(nufft_speeds(GPU['nufft'], 'run')):.2f} × cuFINUFFT's recorded times",
        ),
        (
            f"Two CPU cores, {len(cpu)} batches",
            f"{mean_of(cpu, 'vs fastest'):.2f} × the fastest of FFTW, MKL and ducc0 for each",
        ),
    )
    return table(["Geometric mean", "Our speed"], rows)


FIGURES: dict[str, Callable[[], str]] = {
    "headlines": headlines,
    "gpu": gpu_transforms,
    "cpu": lambda: transforms(CPU["cases"]),
    "jobs": lambda: table(["Job", "µs", "Copies", "vs cuFFT", "MiB", "cuFFT, MiB"], job_rows()),
    **{each.__name__: each for each in (formulas, nufft, python, callbacks, accuracy, planning)},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only fail if a page is not current")
    only_check = parser.parse_args().check
    for page in (ROOT / "README.md", ROOT / "doc" / "performance.md"):
        old = page.read_text(encoding="utf-8")
        new = re.sub(
            r"<!-- (\w+) -->\n.*?<!-- end -->",
            lambda found: f"<!-- {found[1]} -->\n\n{FIGURES[found[1]]()}\n\n<!-- end -->",
            old,
            flags=re.DOTALL,
        )
        if not only_check:
            page.write_text(new, encoding="utf-8")
        elif new != old:
            sys.exit(f"{page.name} does not follow from doc/measured: run src/bench/figures.py")
    if not only_check:
        from figures_plot import COLOURS, draw  # a check needs no matplotlib

        shown = list(groups(GPU["cases"]))[: len(MAIN) + 1]
        speeds = {t: {p: mean(numbers(rows, f"vs {p}")) for p in COLOURS} for t, rows in shown}
        draw(speeds, "NVIDIA H100", ROOT / "doc" / "speed.svg")


if __name__ == "__main__":
    main()
