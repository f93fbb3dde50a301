"""A formula for arrays of given layouts."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from . import _core
from ._arrays import (
    DType,
    HostArray,
    Layout,
    LayoutKey,
    OnDevice,
    Results,
    View,
    complex_of,
    floating,
    packed_view,
    real_of,
    temporary,
)
from ._elementwise import assign
from ._host import delivered, packed
from ._library import STORAGES, loads_as
from ._process import watch


def host_key(x: HostArray) -> LayoutKey:
    """A NumPy array is packed on its way, so its strides do not matter."""
    return x.shape, (), x.dtype.newbyteorder("="), 0


def _aligned(x: HostArray, dtype: DType) -> HostArray:
    """Packed, and aligned to a pair of real numbers, which `x[1:]` is not."""
    x = packed(x, dtype)
    return x if x.ctypes.data % (x.itemsize * (1 if dtype.kind == "c" else 2)) == 0 else x.copy()


def _precision_of(layouts: Sequence[Layout]) -> DType:
    for layout in layouts:
        if layout.dtype.kind not in "biufc":
            raise TypeError(f"expected numbers, not an array of {layout.dtype}")
    reals = (real_of(floating(each.dtype)) for each in layouts if each.dtype.kind in "fc")
    return np.result_type(np.float32, *reals)


class BakedFormula:
    """`layouts` has those of the inputs, and then of each output that the caller gives."""

    def __init__(
        self,
        queue: cl.CommandQueue,
        text: str,
        lengths: Sequence[tuple[str, int]],
        layouts: Sequence[LayoutKey | None],
        on_host: bool,
    ) -> None:
        self._queue, self._on_host = queue, on_host
        self._lock = threading.Lock()
        given = {i: Layout(*key) for i, key in enumerate(layouts) if key is not None}
        precision = _precision_of(list(given.values()))
        self._formula = _core.Formula(queue.context, precision == np.float64, text)
        names = self._formula.names(_core.NAMES_INPUTS).split()
        self._input_count = len(names)
        names += self._formula.names(_core.NAMES_OUTPUTS).split()
        for name, length in lengths:
            self._formula.set_length(name, length)
        for i, layout in given.items():
            self._set_array(names[i], Layout.packed(layout.shape, precision))

        self._layouts: list[Layout] = []  # as the library gets them
        self._stages: dict[int, View] = {}  # packed copies of those that it cannot take
        self._results: dict[int, Results] = {}
        self._wraps = on_host and bool(queue.device.type & cl.device_type.CPU)
        for i, name in enumerate(names):
            is_complex, shape = self._formula.array(name)
            dtype = complex_of(precision) if is_complex else precision
            own = given.get(i)
            if own is not None:
                dtype = self._stored_as(name, own.dtype, dtype, is_input=i < self._input_count)
            layout = Layout.packed(shape, dtype)
            if on_host:
                is_staged = not self._wraps
            elif own is None:
                is_staged, self._results[i] = False, Results(queue.context, layout)
            else:
                is_staged = own.dtype != dtype or not own.suits_library(dtype.itemsize)
                layout = layout if is_staged else own
            if is_staged:
                self._stages[i] = temporary(queue.context, layout)
            self._layouts.append(layout)
        for name, layout in zip(names, self._layouts, strict=True):
            self._set_array(name, layout)
        self._places = tuple(zip(names, (e.dtype.itemsize for e in self._layouts), strict=True))
        self._formula.bake(queue)

    @staticmethod
    def _stored_as(name: str, own: DType, computed: DType, is_input: bool) -> DType:
        if not is_input and own != computed:
            raise TypeError(f"{name} has the dtype {own}, but the result has {computed}")
        if own.kind == "c" and computed.kind != "c":
            raise TypeError(f"{name} has the dtype {own}, but the formula says that it is real")
        return own if loads_as(own, computed) else computed

    def _set_array(self, name: str, layout: Layout) -> None:
        steps = (step // layout.dtype.itemsize for step in layout.steps)
        storage = STORAGES.get(layout.dtype, _core.STORAGE_FULL)
        self._formula.set_array(name, storage, tuple(zip(layout.shape, steps, strict=True)))

    def held_bytes(self) -> int:
        return self._formula.held_bytes() + sum(self._layouts[i].packed_bytes for i in self._stages)

    def describe(self) -> str:
        return self._formula.describe()

    def run(self, arrays: list[Any], scalars: Sequence[tuple[str, float]]) -> list[Any]:
        """Gives the outputs. `arrays` has None for each that is to be new."""
        with self._lock:
            for name, value in scalars:
                self._formula.set_scalar(name, value)
            results = self._compute(arrays) if self._on_host else self._enqueue(arrays)
        watch(self._queue)
        return results

    def _enqueue(self, arrays: list[Any]) -> list[Array]:
        like = next(each for each in arrays if each is not None)
        for i, results in self._results.items():
            arrays[i] = results.new(self._queue, like)
        operands: list[OnDevice] = arrays.copy()
        for i, stage in self._stages.items():
            operands[i] = stage
            if i < self._input_count:
                assign(self._queue, stage, arrays[i])
        self._formula.enqueue(self._queue, self._places, tuple(operands))
        for i, stage in self._stages.items():
            if i >= self._input_count:
                assign(self._queue, arrays[i], stage)
        return arrays[self._input_count :]

    def _compute(self, arrays: list[Any]) -> list[HostArray]:
        count, context, flags = self._input_count, self._queue.context, cl.mem_flags
        inputs = [
            _aligned(x, each.dtype) for x, each in zip(arrays[:count], self._layouts, strict=False)
        ]
        results = [np.empty(each.shape, each.dtype) for each in self._layouts[count:]]
        if self._wraps:
            views = [
                packed_view(context, layout, flags.USE_HOST_PTR | access, x)
                for layout, x, access in zip(
                    self._layouts,
                    inputs + results,
                    [flags.READ_ONLY] * count + [flags.READ_WRITE] * len(results),
                    strict=True,
                )
            ]
        else:
            views = list(self._stages.values())
            for view in views:
                view.events.clear()  # the call before has waited for them
            for view, x in zip(views, inputs, strict=False):
                cl.enqueue_copy(self._queue, view.base_data, x)
        done = self._formula.enqueue(self._queue, self._places, tuple(views))
        for view, result in zip(views[count:], results, strict=True):
            cl.enqueue_copy(self._queue, result, view.base_data, wait_for=[done])
        return [delivered(*pair) for pair in zip(results, arrays[count:], strict=True)]
