"""The OpenCL C of a Pipeline's callbacks."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

from ._arrays import DType, real_of
from ._elementwise import scalar_name


def with_numpy_indices(side: str, source: str, dtype: DType, order: Sequence[int]) -> str:
    """The user's function `side`, behind one that takes the indices in the plan's order."""
    if not isinstance(source, str):
        raise TypeError(f"{side} must be a string of OpenCL C, not {type(source).__name__}")
    real = scalar_name(real_of(dtype))
    value = real + "2" * (dtype.kind == "c")
    indices = ", ".join(f"i[{order.index(axis)}]" for axis in range(len(order)))
    # A function of another form conflicts with this, and the compiler's log then names it.
    form = f"{value} {side}({value}, const ulong*, __global void*, const {real}*)"
    return f"""{source}
#line 1 "expected {form}"
{form};
{value} clfft_python_{side}({value} value, const ulong* i, __global void* data, const {real}* s) {{
  const ulong index[] = {{{indices}}};
  return {side}(value, index, data, s);
}}"""


def uses_data(side: str, source: str) -> bool:
    """False only if the function `side` plainly never names its third parameter."""
    code = re.sub(r"//[^\n]*|/\*.*?\*/", " ", source, flags=re.DOTALL)
    heads = list(
        re.finditer(rf"\b{side}\s*\([^(),]*,[^(),]*,[^(),]*?(\w+)\s*,[^(),]*\)\s*{{", code)
    )
    if len(heads) != 1:
        return True
    name, rest = heads[0][1], code[heads[0].end() :]
    depths = itertools.accumulate(((c == "{") - (c == "}") for c in rest), initial=1)
    body = rest[: next((i for i, depth in enumerate(depths) if depth == 0), len(rest))]
    body = re.sub(rf"\(\s*void\s*\)\s*{name}\s*;", "", body)
    macros = re.findall(r"#\s*define(?:.*\\\n)*.*", code)
    return any(re.search(rf"\b{name}\b", text) for text in (body, *macros))
