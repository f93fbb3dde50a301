"""The library's general plan, for PyOpenCL arrays and in NumPy's terms."""

from __future__ import annotations

import math
import operator
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np
import pyopencl as cl
from numpy.typing import ArrayLike
from pyopencl.array import Array

from . import _core
from ._arrays import DType, Layout, OnDevice, complex_of, layout_key, real_of, temporary, window
from ._elementwise import assign, scalar_name
from ._host import upload
from ._library import Axis, create, filter_layout
from ._plan import require_like
from ._problem import distinct_axes
from ._process import calls, watch
from ._queues import checked

_KINDS = {
    "fft": _core.AXIS_FOURIER,
    **{f"dct{n + 1}": _core.AXIS_DCT1 + n for n in range(4)},
    **{f"dst{n + 1}": _core.AXIS_DST1 + n for n in range(4)},
    "convolve": _core.AXIS_LINEAR_CONVOLUTION,
    "correlate": _core.AXIS_LINEAR_CORRELATION,
    "circular_convolve": _core.AXIS_CIRCULAR_CONVOLUTION,
    "circular_correlate": _core.AXIS_CIRCULAR_CORRELATION,
}
_FORMS = {
    "plain": _core.RESULT_PLAIN,
    "magnitude": _core.RESULT_MAGNITUDE,
    "power": _core.RESULT_POWER,
}
_SIDES = {"pre": _core.INPUT, "post": _core.OUTPUT}


@dataclass(frozen=True, eq=False)
class Along:
    """What a Pipeline does along one axis.

    Parameters
    ----------
    kind
        "fft", "dct1" to "dct4", "dst1" to "dst4", "convolve", "correlate", "circular_convolve"
        or "circular_correlate".
    length
        That of the transform. By default the longer of the two arrays', or the real array's
        along the axis that a real transform halves. What the arrays lack is padded or cropped.
    in_start, out_start
        The index of each array's first element, modulo the length.
    in_weights, out_weights
        A factor for each of the array's elements along the axis, such as a window.
    origin
        The tap of a filter that has no delay.
    """

    kind: str = "fft"
    _: KW_ONLY
    length: int | None = None
    in_start: int = 0
    out_start: int = 0
    in_weights: ArrayLike | None = None
    out_weights: ArrayLike | None = None
    origin: int = 0


def _choice(name: str, given: str, choices: Mapping[str, int]) -> int:
    if given not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {given!r}")
    return choices[given]


def _doubles(name: str, numbers: ArrayLike) -> bytes:
    array = np.asarray(numbers)
    if array.ndim != 1:
        raise ValueError(f"{name} must have one dimension, not the shape {array.shape}")
    return array.astype(np.float64, casting="same_kind").tobytes()


def _layout_of(name: str, array: object) -> Layout:
    if not isinstance(array, Array):
        raise TypeError(f"{name} must be a PyOpenCL array, not {type(array).__name__}")
    layout = Layout(*layout_key(array))
    if layout.dtype.char not in "fdFD" or not layout.dtype.isnative:
        raise TypeError(f"{name} must be real or complex, in single or double precision")
    if 0 in layout.shape or not layout.suits_library(layout.dtype.itemsize):
        raise ValueError(f"{name} must have elements, and whole steps between them: it has {layout}")
    return layout


def _with_numpy_indices(side: str, source: str, dtype: DType, order: Sequence[int]) -> str:
    """The user's function `side`, behind one that takes the indices in the plan's order."""
    real = scalar_name(real_of(dtype))
    value = real + "2" * (dtype.kind == "c")
    indices = ", ".join(f"own[{order.index(axis)}]" for axis in range(len(order)))
    return f"""{source}
{value} clfft_python_{side}({value} value, const ulong* own, __global void* data, const {real}* s) {{
  const ulong index[] = {{{indices}}};
  return {side}(value, index, data, s);
}}"""


class Pipeline:
    """Transforms or filters, with windows, shifts and callbacks, as one plan on the device.

        frames = clfft.Pipeline(x, out, {1: clfft.Along("fft", in_weights=hann)}, form="power")
        frames(x, out)

    Parameters
    ----------
    x, out
        Examples of the PyOpenCL arrays, which are not touched. If one is real and the results are
        complex, or the reverse, the last "fft" axis is halved, as by `rfftn` and `irfftn`.
    axes
        What to do along each axis: an `Along`, or only its kind. The others are batch axes.
    inverse
        Whether "fft" axes run backward.
    scale
        By default 1, or for an inverse 1 over the product of the "fft" lengths.
    form
        "plain", "magnitude" or "power". The last two need a real `out`.
    filter_shape
        That of the taps, which broadcast along batch axes, as does `x`. By default the lengths.
    pre, post
        OpenCL C that defines an indexed callback named `pre` or `post`.
    queue
        By default that of `x`.
    """

    def __init__(
        self,
        x: Array,
        out: Array,
        axes: Mapping[int, Along | str],
        *,
        inverse: bool = False,
        scale: float | None = None,
        form: Literal["plain", "magnitude", "power"] = "plain",
        filter_shape: Sequence[int] | None = None,
        pre: str | None = None,
        post: str | None = None,
        queue: cl.CommandQueue | None = None,
    ) -> None:
        self._x, self._out = _layout_of("x", x), _layout_of("out", out)
        self._queue = checked(x.queue if queue is None else queue)
        self._data: dict[int, Array | None] = {}
        self._lock = threading.Lock()  # the plan refers to the arrays in _data
        rank = len(self._x.shape)
        if len(self._out.shape) != rank or real_of(self._x.dtype) != real_of(self._out.dtype):
            raise ValueError(f"x and out differ in dimensions or precision: {self._x}; {self._out}")
        if not axes:
            raise ValueError("at least 1 axis must be transformed")
        given = (Along(each) if isinstance(each, str) else each for each in axes.values())
        steps = dict(zip(distinct_axes(tuple(axes), rank), given, strict=True))
        fourier = [a for a in steps if steps[a].kind == "fft"]
        # The library halves its first axis, and wants the filter's batch axes last.
        self._order = sorted(range(rank), key=lambda a: (a not in steps, a not in fourier, -a))

        result = self._out.dtype
        if _choice("form", form, _FORMS) != _core.RESULT_PLAIN:
            if result.kind == "c":
                raise TypeError(f"a {form} is real, but out has the dtype {result}")
            result = complex_of(result) if fourier else self._x.dtype
        to_real = self._x.dtype.kind == "c" and result.kind != "c"
        halves = self._x.dtype.kind != result.kind
        if inverse and (not fourier or (halves and not to_real)):
            raise ValueError('only "fft" axes of complex input have an inverse')

        lengths = [max(pair) for pair in zip(self._x.shape, self._out.shape, strict=True)]
        if halves:
            lengths[self._order[0]] = (self._out if to_real else self._x).shape[self._order[0]]
        for a, step in steps.items():
            lengths[a] = lengths[a] if step.length is None else operator.index(step.length)
        self._taps = tuple(lengths[a] if a in steps else 1 for a in range(rank))
        if filter_shape is not None:
            self._taps = tuple(map(operator.index, filter_shape))
        if len(self._taps) != rank or min(*lengths, *self._taps) < 1:
            raise ValueError(f"bad lengths {lengths} or filter_shape {self._taps} for {self._x}")
        inverse = inverse or to_real
        if scale is None:
            scale = 1 / math.prod(lengths[a] for a in fourier) if inverse else 1

        kinds = [_choice("kind", step.kind, _KINDS) for step in steps.values()]
        self._filters = max(kinds) >= _core.AXIS_CIRCULAR_CONVOLUTION
        has_taps = filter_shape is not None
        described = [self._axis(a, steps.get(a), lengths[a], has_taps) for a in self._order]
        types = self._x.dtype, self._out.dtype
        with calls.lock:
            self._plan = create(
                self._queue.context,
                described,
                *types,
                result=result,
                backward=inverse,
                scale=scale,
            )
            self._plan.set_form(_FORMS[form])
            for number, a in enumerate(self._order[: len(steps)]):
                self._set_ends(number, steps[a])
            for side, source, dtype in zip(_SIDES, (pre, post), types, strict=True):
                if source is not None:
                    text = _with_numpy_indices(side, source, dtype, self._order)
                    self._plan.set_callback(_SIDES[side], f"clfft_python_{side}", text)
            self._plan.bake(self._queue)

    def _axis(self, a: int, step: Along | None, length: int, has_taps: bool) -> Axis:
        stored = self._x.shape[a], self._out.shape[a]
        axis = Axis(_core.AXIS_BATCH, length, self._x.steps[a], self._out.steps[a])
        axis = axis._replace(filter_length=self._taps[a] if has_taps else 0)
        if step is not None:
            kind = _KINDS[step.kind]
            return axis._replace(
                kind=kind, in_length=stored[0], out_length=stored[1], filter_origin=step.origin
            )
        if stored[1] != length or stored[0] not in (1, length):
            raise ValueError(f"x and out have {stored[0]} and {stored[1]} items along axis {a}")
        return axis

    def _set_ends(self, number: int, step: Along) -> None:
        self._plan.set_start(number, step.in_start, step.out_start)
        for side, weights in ((_core.INPUT, step.in_weights), (_core.OUTPUT, step.out_weights)):
            if weights is not None:
                if not (doubles := _doubles("weights", weights)):
                    raise ValueError("the weights are empty")
                self._plan.set_weights(side, number, doubles)

    def __call__(self, x: Array, out: Array, *, queue: cl.CommandQueue | None = None) -> Array:
        """Queues a run, and returns `out`. The arrays are like the examples, and may overlap."""
        require_like(x, self._x, "x")
        require_like(out, self._out, "out")
        return self._run(self._plan.enqueue, x, out, queue)

    def adjoint(self, y: Array, out: Array, *, queue: cl.CommandQueue | None = None) -> Array:
        """Queues a filter's conjugate transpose, from an array like `out` to one like `x`."""
        if not self._filters:
            raise ValueError("only a convolution or a correlation has an adjoint here")
        require_like(y, self._out, "y")
        require_like(out, self._x, "out")
        return self._run(self._plan.enqueue_adjoint, y, out, queue)

    def _run(
        self,
        enqueue: Callable[[cl.CommandQueue, OnDevice, OnDevice], cl.Event],
        x: Array,
        out: Array,
        queue: cl.CommandQueue | None,
    ) -> Array:
        queue = checked(queue or x.queue or self._queue)
        with calls.lock, self._lock:
            read = [x, *(array for array in self._data.values() if array is not None)]
            awaited = [event for array in read for event in array.events]
            whole = window(x, [0] * x.ndim, x.shape)._replace(events=list(awaited))
            done = enqueue(queue, whole, out)
            for array in read:
                if array.events is not out.events:
                    _core.record(array.events, awaited, done)
            watch(queue)
        return out

    def set_filter(self, taps: Array | ArrayLike) -> None:
        """Gives all later runs these taps, which have the `filter_shape`."""
        self._prepare(self._plan.enqueue_filter, taps, self._taps, self._x.dtype)

    def set_spectrum(self, bins: Array | ArrayLike) -> None:
        """The same for circular axes, given the taps' `fftn`, or for real data their `rfftn`."""
        shape = list(self._taps)
        if self._x.dtype.kind != "c":
            shape[self._order[0]] = shape[self._order[0]] // 2 + 1
        self._prepare(self._plan.enqueue_spectrum, bins, tuple(shape), complex_of(self._x.dtype))

    def _prepare(
        self,
        enqueue: Callable[[cl.CommandQueue, OnDevice], cl.Event],
        given: Array | ArrayLike,
        shape: tuple[int, ...],
        dtype: DType,
    ) -> None:
        array = given if isinstance(given, Array) else np.asarray(given)
        if array.shape != shape:
            raise ValueError(f"the filter must have the shape {shape}, not {array.shape}")
        if not np.can_cast(array.dtype, dtype, "same_kind"):
            raise TypeError(f"a filter of {array.dtype} does not suit data of {dtype}")
        context = self._queue.context
        with calls.lock:
            source = (
                array
                if isinstance(array, Array)
                else upload(context, array, Layout.packed(shape, dtype))
            )
            packed = temporary(context, filter_layout(shape, dtype, self._order))
            assign(self._queue, packed, source)
            enqueue(self._queue, packed)
            watch(self._queue)

    def set_data(
        self, side: Literal["pre", "post"], data: Array | None = None, scalars: ArrayLike = ()
    ) -> None:
        """Gives a callback its `data` and up to 8 `scalars`, for all later runs."""
        if data is not None and (not isinstance(data, Array) or data.offset != 0):
            raise ValueError("data must be a PyOpenCL array that starts where its buffer does")
        number = _choice("side", side, _SIDES)
        buffer = None if data is None else data.base_data
        with calls.lock, self._lock:
            self._plan.set_callback_data(number, buffer, _doubles("scalars", scalars))
            self._data[number] = data

    @property
    def description(self) -> str:
        """Its passes, radices and memory, for people to read."""
        with calls.lock:
            return self._plan.describe()
