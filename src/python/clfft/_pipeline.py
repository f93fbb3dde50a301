"""The library's general plan, in NumPy's terms."""

from __future__ import annotations

import contextlib
import math
import numbers
import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal, TypeVar

import numpy as np
import pyopencl as cl
from numpy.typing import ArrayLike
from pyopencl.array import Array

from . import _core
from ._along import KINDS, Along, as_doubles, as_weights, chosen, steps_of, whole_number
from ._arrays import (
    DType,
    HostArray,
    Layout,
    OnDevice,
    as_array,
    check_out,
    complex_of,
    layout_key,
    real_of,
    window,
)
from ._cache import making_room
from ._callbacks import uses_data, with_numpy_indices
from ._elementwise import assign
from ._host import bake_if_it_fits, delivered, host_layout, may_be_one_mapping, packed
from ._library import STORAGES, Axis, Effort, checked_effort, create, filter_layout, loads_as
from ._plan import require_like, shortened
from ._process import calls, watch
from ._queues import checked, get_queue
from ._stages import Stage, Uploads

_FORMS = {
    "plain": _core.RESULT_PLAIN,
    "magnitude": _core.RESULT_MAGNITUDE,
    "power": _core.RESULT_POWER,
}
_Data = TypeVar("_Data", Array, HostArray)
_SIDES = {"pre": _core.INPUT, "post": _core.OUTPUT}


@contextlib.contextmanager
def _naming_axes(order: Sequence[int]) -> Iterator[None]:
    """Puts NumPy's numbers of the axes into the library's messages."""
    try:
        yield
    except (ValueError, RuntimeError) as error:
        pattern = r"the (\d+).. (?:transformed )?axis"
        error.args = (re.sub(pattern, lambda m: f"axis {order[int(m[1]) - 1]}", str(error)),)
        raise


def _layout_of(name: str, array: object) -> Layout:
    if not isinstance(array, Array | np.ndarray):
        raise TypeError(f"{name} must be a PyOpenCL or a NumPy array, not {type(array).__name__}")
    layout = Layout(*layout_key(array)) if isinstance(array, Array) else host_layout(array)
    if not layout.dtype.isnative:
        raise TypeError(f"{name} must have this machine's byte order, unlike {layout.dtype}")
    is_floating = layout.dtype.char in "fdFD"
    if not (is_floating or (name == "x" and layout.dtype in STORAGES)):
        others = ", or else halves or integers of up to 32 bits" if name == "x" else ""
        raise TypeError(
            f"{name} must be real or complex, in single or double precision{others}: "
            f"it has the dtype {layout.dtype}"
        )
    if 0 in layout.shape or not layout.suits_library(layout.dtype.itemsize):
        raise ValueError(
            f"{name} must have elements, and whole steps between them: it has {layout}"
        )
    return layout


class Pipeline:
    """Transforms or filters, with windows, shifts and callbacks, as one plan on the device.

        frames = clfft.Pipeline(x, out, {1: clfft.Along("fft", in_weights=hann)}, form="power")
        frames(x, out)

    Parameters
    ----------
    x, out
        Examples of two PyOpenCL or two NumPy arrays, which are not touched. If one is real and
        the results are complex,
        or the reverse, the last "fft" axis is halved, as by `rfftn` and `irfftn`.
        `x` may hold integers of up to 32 bits, or halves if `out` is in single precision. They
        are converted to the precision of `out`.
    axes
        What to do along each axis: an `Along`, or only its kind. The others are batch axes.
    inverse
        Whether "fft" axes run backward.
    scale
        By default 1, or for an inverse 1 over the product of the "fft" lengths.
    form
        "plain", "magnitude" or "power". The last two need a real `out`.
    hermitian_input
        With a `form`, whether complex `x` is half of a spectrum, whose results are real. It is
        needed only if the shapes allow both.
    filter_shape
        That of the taps, which broadcast along batch axes, as does `x`. By default the lengths.
    pre, post
        OpenCL C that defines an indexed callback named `pre` or `post`.
    queue
        By default that of `x`, or `get_queue()` for NumPy arrays.
    effort
        "quick" takes slower kernels that many sizes share, so a new size seldom compiles.
    """

    @making_room
    def __init__(
        self,
        x: _Data,
        out: _Data,
        axes: Mapping[int, Along | str],
        *,
        inverse: bool = False,
        scale: float | None = None,
        form: Literal["plain", "magnitude", "power"] = "plain",
        hermitian_input: bool | None = None,
        filter_shape: Sequence[int] | None = None,
        pre: str | None = None,
        post: str | None = None,
        queue: cl.CommandQueue | None = None,
        effort: Effort = None,
    ) -> None:
        self._x, self._out = _layout_of("x", x), _layout_of("out", out)
        self._on_device = isinstance(x, Array)
        check_out(out, self._on_device)
        if queue is None:
            queue = x.queue if isinstance(x, Array) else get_queue()
        self._queue = checked(queue)
        self._has_filter = False
        self._data: dict[int, Array] = {}
        self._scalars: dict[int, bytes] = {}
        self._lacks_data: set[str] = set()
        self._stages: dict[DType, Stage] = {}
        self._uploads = Uploads()
        self._lock = threading.Lock()  # for the stages; and the plan refers to the arrays in _data
        rank = len(self._x.shape)
        precision = real_of(self._out.dtype)
        # The type of x's values once they are loaded.
        self._loaded = precision if loads_as(self._x.dtype, precision) else self._x.dtype
        if len(self._out.shape) != rank or real_of(self._loaded) != precision:
            raise ValueError(f"x and out differ in dimensions or precision: {self._x}; {self._out}")
        steps = steps_of(axes, rank)
        fourier = [a for a in steps if steps[a].kind == "fft"]
        # The library halves its first axis, and wants the filter's batch axes last. The first of
        # those is the one that can be shortened.
        self._order = sorted(
            range(rank),
            key=lambda a: (a not in steps, a not in fourier, a in steps or a > 0, -a),
        )

        result = self._out.dtype
        if chosen("form", form, _FORMS) != _core.RESULT_PLAIN:
            if result.kind == "c":
                raise TypeError(f"a {form} is real, but out has the dtype {result}")
            if not fourier:
                result = self._loaded
            elif not self._is_hermitian(hermitian_input, steps[self._order[0]]):
                result = complex_of(result)
        to_real = self._x.dtype.kind == "c" and result.kind != "c"
        if hermitian_input not in (None, to_real):
            raise ValueError(
                f"hermitian_input={hermitian_input!r} contradicts a transform from "
                f"{self._x.dtype} to {self._out.dtype} with form={form!r}"
            )
        halves = self._loaded.kind != result.kind
        kinds = [KINDS[step.kind] for step in steps.values()]
        self._filters = max(kinds) >= _core.AXIS_CIRCULAR_CONVOLUTION
        if self._filters and min(kinds) < _core.AXIS_CIRCULAR_CONVOLUTION:
            raise NotImplementedError("filters and transforms each need a Pipeline of their own")
        if halves and not fourier:
            raise TypeError('without an "fft" axis, x and out must both be real or both complex')
        if inverse and (not fourier or (halves and not to_real)):
            raise ValueError('only "fft" axes of complex input have an inverse')
        inverse = inverse or to_real

        lengths = self._lengths(steps, halves, to_real)
        self._taps = self._filter_shape(filter_shape, steps, lengths)
        self._takes_spectrum = all(
            step.kind.startswith("circular") and self._taps[a] == lengths[a] and step.origin == 0
            for a, step in steps.items()
        )
        is_batch = 0 not in steps and self._x.shape[0] == self._out.shape[0]
        self._may_shorten = is_batch and self._taps[0] == 1
        self._batch = self._out.shape[0]
        if scale is None:
            scale = 1 / math.prod(lengths[a] for a in fourier) if inverse else 1
        if not isinstance(scale, numbers.Real):
            raise TypeError(f"scale must be a real number, not {scale!r}")

        described = [self._axis(a, steps.get(a), lengths[a]) for a in self._order]
        types = self._loaded, self._out.dtype
        with calls.lock, _naming_axes(self._order):
            self._plan: _core.Plan = create(
                self._queue.context,
                described,
                self._x.dtype,
                self._out.dtype,
                result=result,
                halves=halves,
                backward=inverse,
                scale=scale,
                effort=checked_effort(effort),
            )
            self._plan.set_form(_FORMS[form])
            for side, source, dtype in zip(_SIDES, (pre, post), types, strict=True):
                if source is not None:
                    text = with_numpy_indices(side, source, dtype, self._order)
                    if uses_data(side, source):
                        self._lacks_data.add(side)
                    self._plan.set_callback(_SIDES[side], f"clfft_python_{side}", text)
            if self._on_device:
                self._plan.bake(self._queue)
            else:
                bake_if_it_fits(self._plan, self._queue)

    def _is_hermitian(self, given: bool | None, step: Along) -> bool:
        """Whether magnitudes are those of real results, which the output's dtype cannot tell."""
        if given is not None or self._x.dtype.kind != "c":
            return bool(given) and self._x.dtype.kind == "c"
        a = self._order[0]
        stored, length = self._x.shape[a], step.length or self._out.shape[a]
        if stored <= length // 2 + 1:
            raise ValueError(
                f"along axis {a}, x may have {stored} bins of {length} real samples, or {stored} "
                f"complex samples to pad: say hermitian_input=True or hermitian_input=False"
            )
        return False

    def _lengths(self, steps: Mapping[int, Along], halves: bool, to_real: bool) -> list[int]:
        lengths = [max(pair) for pair in zip(self._x.shape, self._out.shape, strict=True)]
        halved = self._order[0]
        if halves:
            lengths[halved] = (self._out if to_real else self._x).shape[halved]
        for a, step in steps.items():
            lengths[a] = lengths[a] if step.length is None else int(step.length)
        length = lengths[halved]
        name, bins = ("x", self._x) if to_real else ("out", self._out)
        if halves and bins.shape[halved] > length // 2 + 1:
            advice = (
                "For magnitudes of complex results, give a form and hermitian_input=False"
                if to_real
                else "To pad, give Along a length. For all bins, use clfft.fft"
            )
            raise ValueError(
                f"{length} real samples along axis {halved} have {length // 2 + 1} bins, "
                f"but {name} has {bins.shape[halved]}. {advice}"
            )
        return lengths

    def _filter_shape(
        self, given: Sequence[int] | None, steps: Mapping[int, Along], lengths: Sequence[int]
    ) -> tuple[int, ...]:
        if given is None:
            return tuple(length if a in steps else 1 for a, length in enumerate(lengths))
        if not self._filters or np.shape(given) != (len(lengths),):
            raise ValueError(f"filter_shape is for a filter, with {len(lengths)} numbers like x's")
        return tuple(whole_number("each of filter_shape", n, least=1) for n in given)

    def _axis(self, a: int, step: Along | None, length: int) -> Axis:
        stored = self._x.shape[a], self._out.shape[a]
        axis = Axis(_core.AXIS_BATCH, length, self._x.steps[a], self._out.steps[a])
        axis = axis._replace(filter_length=self._taps[a] if self._filters else 0)
        if step is not None:
            kind = KINDS[step.kind]
            return axis._replace(
                kind=kind,
                in_length=stored[0],
                out_length=stored[1],
                filter_origin=step.origin,
                starts=(step.in_start, step.out_start),
                weights=(as_weights(step.in_weights), as_weights(step.out_weights)),
            )
        if stored[1] != length or stored[0] not in (1, length):
            raise ValueError(f"x and out have {stored[0]} and {stored[1]} items along axis {a}")
        return axis

    def __call__(self, x: _Data, out: _Data, *, queue: cl.CommandQueue | None = None) -> _Data:
        """Queues a run, and returns `out`. The arrays are like the examples, and may overlap.

        If axis 0 is a batch axis, they may be shorter along it. It waits for NumPy arrays.
        """
        require_like(x, self._for_batch_of(x, self._x), "x", self._on_device)
        require_like(out, self._for_batch_of(out, self._out), "out", self._on_device)
        self._run(x, out, queue, adjoint=False)
        return out

    def adjoint(self, y: _Data, out: _Data, *, queue: cl.CommandQueue | None = None) -> _Data:
        """Queues a filter's conjugate transpose, from an array like `out` to one like `x`."""
        self._require_filter_kind()
        require_like(y, self._for_batch_of(y, self._out), "y", self._on_device)
        require_like(out, self._for_batch_of(out, self._x), "out", self._on_device)
        self._run(y, out, queue, adjoint=True)
        return out

    def _for_batch_of(self, given: object, layout: Layout) -> Layout:
        return shortened(layout, given) if self._may_shorten else layout

    def _take_batch(self, batch: int) -> None:
        """Needs the lock."""
        if self._may_shorten and batch != self._batch:
            self._plan.set_batch(batch)
            self._batch = batch

    def _require_filter_kind(self) -> None:
        if not self._filters:
            raise ValueError("only a convolution or a correlation has a filter and an adjoint")

    @making_room
    def _run(self, x: Any, out: Any, queue: cl.CommandQueue | None, adjoint: bool) -> None:
        if self._may_shorten and x.shape[0] != out.shape[0]:
            raise ValueError(f"the arrays have {x.shape[0]} and {out.shape[0]} items along axis 0")
        if self._filters and not self._has_filter:
            other = " or set_spectrum" if self._on_device else ""
            raise RuntimeError(f"the pipeline has no filter: call set_filter{other}")
        for side in self._lacks_data:
            raise RuntimeError(f'the callback {side} uses its data: call set_data("{side}", array)')
        if self._on_device:
            self._enqueue(x, out, checked(queue or x.queue or self._queue), adjoint)
        else:
            self._compute(x, out, checked(queue or self._queue), adjoint)

    def _compute(self, x: HostArray, out: HostArray, queue: cl.CommandQueue, adjoint: bool) -> None:
        check_out(out, on_device=False)
        if not (x.flags.aligned and out.flags.aligned):
            raise ValueError("the arrays' elements must be aligned")
        # Its strides are the plan's, but its memory is NumPy's own.
        target = np.empty_like(out) if may_be_one_mapping(x, out) else out
        if host_layout(target).steps != host_layout(out).steps:
            raise ValueError("x and out may be two mappings of one file, so out must have no gaps")
        with calls.lock, self._lock:
            for array in self._data.values():
                array.finish()
            self._take_batch(len(out))
            self._plan.run_on_host(queue, x.ctypes.data, target.ctypes.data, adjoint)
        delivered(target, out)

    def _enqueue(self, x: Array, out: Array, queue: cl.CommandQueue, adjoint: bool) -> None:
        enqueue = self._plan.enqueue_adjoint if adjoint else self._plan.enqueue
        with calls.lock, self._lock:
            self._take_batch(len(out))
            read = [x, *self._data.values()]
            awaited = [event for array in read for event in array.events]
            whole = window(x, [0] * x.ndim, x.shape)._replace(events=list(awaited))
            done = enqueue(queue, whole, out)
            for array in read:
                if array.events is not out.events:
                    _core.record(array.events, awaited, done)
            watch(queue)

    def set_filter(self, taps: Array | ArrayLike) -> None:
        """Gives all later runs these taps, which have the `filter_shape`."""
        self._prepare(self._plan.enqueue_filter, taps, self._taps, self._loaded)

    def set_spectrum(self, bins: Array | ArrayLike) -> None:
        """The same for circular axes, given the taps' `fftn`, or for real data their `rfftn`."""
        self._require_filter_kind()
        if not self._on_device:
            raise NotImplementedError("for NumPy arrays, give the taps to set_filter")
        if not self._takes_spectrum:
            raise ValueError(
                "a spectrum needs circular axes with no origin, whose filter_shape has their whole "
                f"length. With the filter_shape {self._taps}, or these axes, use set_filter"
            )
        shape = list(self._taps)
        if self._x.dtype.kind != "c":
            shape[self._order[0]] = shape[self._order[0]] // 2 + 1
        self._prepare(self._plan.enqueue_spectrum, bins, tuple(shape), complex_of(self._loaded))

    @making_room
    def _prepare(
        self,
        enqueue: Callable[[cl.CommandQueue, OnDevice], cl.Event],
        given: Array | ArrayLike,
        shape: tuple[int, ...],
        dtype: DType,
    ) -> None:
        self._require_filter_kind()
        array = given if isinstance(given, Array) else as_array(given)
        if array.shape != shape:
            raise ValueError(
                f"with the filter_shape {self._taps}, this needs the shape {shape}, "
                f"not {array.shape}"
            )
        if not np.can_cast(array.dtype, dtype, "same_kind"):
            raise TypeError(f"a filter of {array.dtype} does not suit data of {dtype}")
        if not self._on_device:
            taps = array.get() if isinstance(array, Array) else array
            taps = packed(taps.transpose(self._order[::-1]), dtype)
            with calls.lock, self._lock, _naming_axes(self._order):
                self._take_batch(self._out.shape[0])
                self._plan.set_host_filter(taps.ctypes.data)
                self._has_filter = True
            return
        context = self._queue.context
        with calls.lock, self._lock, _naming_axes(self._order):
            source = (
                array
                if isinstance(array, Array)
                else self._uploads.copy(context, array, Layout.packed(shape, dtype))
            )
            stage = self._stages.get(dtype) or Stage(filter_layout(shape, dtype, self._order))
            if self._has_filter:  # most get one filter, and should not keep its copy
                self._stages[dtype] = stage
            staged = stage.on(self._queue)
            assign(self._queue, staged, source)
            self._take_batch(self._out.shape[0])
            enqueue(self._queue, staged)
            self._has_filter = True
            watch(self._queue)

    def set_data(
        self,
        side: Literal["pre", "post"],
        data: Array | None = None,
        scalars: ArrayLike | None = None,
    ) -> None:
        """Gives a callback its `data` and up to 8 `scalars`. What is left out stays as it was."""
        number = chosen("side", side, _SIDES)
        if data is not None and not isinstance(data, Array):
            raise TypeError(f"data must be a PyOpenCL array, not {type(data).__name__}")
        if data is not None and not (data.flags.c_contiguous and data.size):
            raise ValueError(
                f"a callback gets only where data starts, so it needs elements that are contiguous "
                f"in C's order, not {Layout(*layout_key(data))}"
            )
        with calls.lock, self._lock:
            data = self._data.get(number) if data is None else data
            held = self._scalars.get(number, b"")
            doubles = held if scalars is None else as_doubles("scalars", scalars).tobytes()
            place = (None, 0) if data is None else (data.base_data, int(data.offset))
            self._plan.set_callback_data(number, *place, doubles)
            self._scalars[number] = doubles
            if data is not None:
                self._data[number] = data
                self._lacks_data = self._lacks_data - {side}

    @making_room
    def tune(self) -> None:
        """As `Plan.tune`. It drops the filter, so call it before `set_filter` or `set_spectrum`."""
        with calls.lock, self._lock:
            self._take_batch(self._out.shape[0])
            self._plan.tune(self._queue)
            self._has_filter = False

    @property
    def memory_usage(self) -> int:
        """The bytes of device memory that it holds now. A call can add to them."""
        with calls.lock, self._lock:
            return self._plan.held_bytes() + sum(s.held_bytes() for s in self._stages.values())

    @property
    def description(self) -> str:
        """Its passes, radices and memory, for people to read."""
        with calls.lock:
            return self._plan.describe()
