"""Formulas: what a call's arguments mean. _baked_formula.py runs them."""

from __future__ import annotations

import functools
import numbers
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pyopencl as cl
from pyopencl.array import Array

from . import _core
from ._along import whole_number
from ._arrays import as_array, check_out, layout_key
from ._baked_formula import BakedFormula, host_key
from ._cache import Entry, cached, making_room
from ._process import calls
from ._queues import checked, get_queue


class Formula:
    """A whole job as one plan: transforms, arithmetic and sums over arrays with named axes.

        welch = clfft.Formula('''
            in real signal[hop*frame + n], window[n]
            out power[k] = mean(abs2(rfft(window * signal, n -> k)), frame)
        ''', hop=256)
        power = welch(signal, window)

    Parameters
    ----------
    text
        In the language of the manual's page "Formulas".
    queue
        By default that of a call's first array, or `get_queue()` for NumPy arrays.
    **given
        Sizes, lengths of axes that no array gives, and scalars. A call can replace them.
    """

    def __init__(
        self, text: str, /, *, queue: cl.CommandQueue | None = None, **given: float
    ) -> None:
        if not isinstance(text, str):
            raise TypeError(f"the formula must be a str, not {type(text).__name__}")
        self._text = text
        self._queue = None if queue is None else checked(queue)
        with calls.lock:
            parsed = _core.Formula((self._queue or get_queue()).context, False, text)
        kinds = _core.NAMES_INPUTS, _core.NAMES_OUTPUTS, _core.NAMES_SCALARS, _core.NAMES_LENGTHS
        self._inputs, self._outputs, self._scalars, self._lengths = (
            tuple(parsed.names(kind).split()) for kind in kinds
        )
        self._names = frozenset(self._inputs + self._outputs + self._scalars + self._lengths)
        if "queue" in self._names:
            raise ValueError('a formula for Python cannot use the name "queue"')
        self._refuse_others(given, self._scalars + self._lengths)
        self._given = given
        self._lengths_in(given)
        self._scalars_in(given)

    def __reduce__(self) -> tuple[Callable[[str], Formula], tuple[str]]:
        return functools.partial(Formula, **self._given), (self._text,)  # type: ignore[arg-type]

    @making_room
    def __call__(self, /, *inputs: Any, queue: cl.CommandQueue | None = None, **named: Any) -> Any:
        """Gives the output, or a tuple of them. It waits only for NumPy arrays.

        The inputs come in the text's order, or by name. Scalars and lengths go by name, and so
        does an array of your own for an output.
        """
        with calls.lock:
            entry, arrays, given = self._prepared(inputs, queue, named)
            scalars = self._scalars_in(given)
            if len(scalars) < len(self._scalars):
                lacking = [name for name in self._scalars if name not in given]
                raise TypeError(f"the formula needs a value for {', '.join(lacking)}")
            results = entry.plan.run(arrays, scalars)
            entry.recount()
        return results[0] if len(results) == 1 else tuple(results)

    @making_room
    def describe(self, /, *inputs: Any, queue: cl.CommandQueue | None = None, **named: Any) -> str:
        """The passes and the memory of such a call, for people to read. It runs nothing."""
        with calls.lock:
            return self._prepared(inputs, queue, named)[0].plan.describe()

    def _prepared(
        self, inputs: Sequence[Any], queue: cl.CommandQueue | None, named: Mapping[str, Any]
    ) -> tuple[Entry[BakedFormula], list[Any], dict[str, Any]]:
        """The arrays are the inputs, and then each output or None."""
        given = {**self._given, **named}
        if not self._names.issuperset(named):
            self._refuse_others(named, sorted(self._names))
        arrays = self._inputs_in(inputs, named)
        outputs = [named.get(name) for name in self._outputs]
        first = next((each for each in arrays + outputs if isinstance(each, Array)), None)
        for out in outputs:
            if out is not None:
                check_out(out, on_device=first is not None)
        if first is None:
            arrays = [as_array(each) for each in arrays]
            queue = queue or self._queue or get_queue()
        else:
            for name, each in zip(self._inputs, arrays, strict=True):
                if not isinstance(each, Array):
                    kind = type(each).__name__
                    raise TypeError(f"{name} must be a PyOpenCL array like the others, not {kind}")
            queue = queue or self._queue or first.queue
        arrays += outputs
        key = host_key if first is None else layout_key
        layouts = tuple([None if each is None else key(each) for each in arrays])
        lengths = self._lengths_in(given)
        return (
            cached(BakedFormula, queue, self._text, lengths, layouts, first is None),
            arrays,
            given,
        )

    def _inputs_in(self, inputs: Sequence[Any], named: Mapping[str, Any]) -> list[Any]:
        rest = self._inputs[len(inputs) :]
        if len(inputs) > len(self._inputs) or [n for n in self._inputs if n in named] != list(rest):
            if lacking := [name for name in rest if name not in named]:
                raise TypeError(f"the formula needs an array for {', '.join(lacking)}")
            raise TypeError(
                f"the formula takes each of these inputs once: {', '.join(self._inputs)}"
            )
        return [*inputs, *(named[name] for name in rest)]

    def _lengths_in(self, given: Mapping[str, Any]) -> tuple[tuple[str, int], ...]:
        return tuple([(n, whole_number(n, given[n], least=1)) for n in self._lengths if n in given])

    def _scalars_in(self, given: Mapping[str, Any]) -> list[tuple[str, float]]:
        scalars = [(name, given[name]) for name in self._scalars if name in given]
        for name, value in scalars:
            if not isinstance(value, float | numbers.Real):
                raise TypeError(f"the scalar {name} must be a real number, not {value!r}")
        return scalars

    @staticmethod
    def _refuse_others(given: Mapping[str, Any], known: Sequence[str]) -> None:
        for name in given:
            if name not in known:
                raise TypeError(f"unexpected argument {name}: it takes {', '.join(known)}")
