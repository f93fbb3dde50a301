"""Times elementary functions inside a formula, beside the same formula with them in a kernel apart.

That kernel is the fastest of three: one written by hand for each of two widths of vector, and a
formula that has only the function.
"""

import itertools
import statistics
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
from python_common import noise

import clfft

Call = Callable[[], Any]

# Each gives a gain from the squared magnitude p, in a formula and in OpenCL C alike.
GAINS = {
    "sin": "sin(p)",
    "cos": "cos(p)",
    "exp": "exp(-p)",
    "sqrt": "sqrt(p)",
    "all four": "sin(p) * exp(-p) + cos(p) * sqrt(p)",
}

KERNEL = """
__kernel void scale(__global const VECTOR* from, __global VECTOR* z, const REAL unit) {
  for (int i = 2 * RUN * get_global_id(0), end = i + 2 * RUN; i < end; i += 2) {
    const VECTOR a = from[i], b = from[i + 1];
    const VECTOR re = (VECTOR)(a.even, b.even), im = (VECTOR)(a.odd, b.odd);
    const VECTOR p = unit * (re * re + im * im), gain = GAIN;
    z[i] = a * gain.LOW;
    z[i + 1] = b * gain.HIGH;
  }
}
"""


class Place(NamedTuple):
    """The arrows of the transforms before and after the function."""

    before: str
    after: str
    axes: str  # of the values that it gets
    result: str


PLACES = {
    "before rows": Place("", "x -> kx", "y, x", "y, kx"),
    "after rows": Place("x -> kx", "", "y, kx", "y, kx"),
    "before columns": Place("", "y -> ky", "y, x", "ky, x"),
    "after columns": Place("y -> ky", "", "ky, x", "ky, x"),
    "between rows": Place("x -> kx", "kx -> x", "y, kx", "y, x"),
    "between 2D": Place("y -> ky, x -> kx", "ky -> y, kx -> x", "ky, kx", "y, x"),
}


def transformed(name: str, value: str, arrows: str) -> str:
    return f"{name}({value}, {arrows})" if arrows else value


def by_hand(gain: str, source: Any, values: Any, unit: Any, width: int) -> Call:
    run = 64
    real = "double" if values.dtype == np.complex128 else "float"
    twice = [f"{lane:x}" * 2 for lane in range(width)]
    words = {
        "VECTOR": f"{real}{width}",
        "REAL": real,
        "RUN": str(run),
        "GAIN": gain,
        "LOW": "s" + "".join(twice[: width // 2]),
        "HIGH": "s" + "".join(twice[width // 2 :]),
    }
    text = "".join(f"#define {word} {meaning}\n" for word, meaning in words.items()) + KERNEL
    kernel = cl.Program(values.context, text).build(["-w"]).scale
    groups = values.size // width // run
    return partial(kernel, values.queue, (groups,), (1,), source.data, values.data, unit)


def ways(gain: str, place: Place, x: Any, y: Any) -> list[Call]:
    """From x to y: the whole formula, and then each way with a kernel apart."""
    before, after, axes, result = place
    back = "ifft" if before else "fft"
    unit = x.real.dtype.type(1 / x.shape[0] ** before.count("->"))
    function = f"p = {float(unit)} * abs2(z); g = z * ({gain})"

    def formula(text: str, source: Any) -> Call:
        return partial(clfft.Formula(text), source, b=y)

    start = f"in complex a[y, x]; z = {transformed('fft', 'a', before)}"
    whole = formula(f"{start}; {function}; out b[{result}] = {transformed(back, 'g', after)}", x)
    first = [formula(f"{start}; out b[{axes}] = z", x)] if before else []
    z = y if before else x
    ending = f"in complex z[{axes}]; out b[{result}] = {transformed(back, 'z', after)}"
    last = [formula(ending, y)] if after else []
    kernels = [by_hand(gain, z, y, unit, width) for width in (8, 16)]
    kernels.append(formula(f"in complex z[{axes}]; {function}; out b[{axes}] = g", z))

    def in_turn(calls: list[Call]) -> None:
        for call in calls:
            call()

    return [whole, *(partial(in_turn, [*first, kernel, *last]) for kernel in kernels)]


def measure(calls: list[Call], y: Any, seconds: Callable[[Call], float]) -> list[float]:
    results = []
    for call in calls:
        call()
        y.queue.finish()
        results.append(y.get())
    if any(not np.linalg.norm(each - results[0]) < 1e-5 * np.linalg.norm(each) for each in results):
        sys.exit("the results differ")
    rounds = [[seconds(call) for call in calls] for _ in range(3)]
    return [1e3 * statistics.median(each) for each in zip(*rounds, strict=True)]


def compare_all(seconds: Callable[[Call], float]) -> None:
    print("| Function | Place | Size | Type | Inside, ms | By hand, ms | As a formula, ms | Gain |")
    print("|---" * 8 + "|")
    cases = [(name, "after rows") for name in GAINS if name != "all four"]
    cases += [("all four", place) for place in PLACES]
    for (name, place), side, dtype in itertools.product(cases, (256, 2048), ("c8", "c16")):
        x = cl_array.to_device(clfft.get_queue(), noise((side, side), dtype))
        y = cl_array.empty_like(x)
        inside, *by_hands, apart = measure(ways(GAINS[name], PLACES[place], x, y), y, seconds)
        figures = inside, min(by_hands), apart, min(*by_hands, apart) / inside
        print(f"| {name} | {place} | {side}² | {x.dtype} |", *(f"{v:.3g} |" for v in figures))
