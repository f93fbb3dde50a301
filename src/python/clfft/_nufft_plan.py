"""The plan of clfft.nufft: what its arrays mean, and how they reach the device."""

from __future__ import annotations

import contextlib
import numbers
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pyopencl as cl
from numpy.typing import ArrayLike, DTypeLike, NDArray
from pyopencl.array import Array

from . import _core
from ._along import whole_number
from ._arrays import (
    DType,
    HostArray,
    Layout,
    OnDevice,
    Results,
    Shape,
    View,
    as_array,
    check_fit,
    check_out,
    layout_key,
    packed_view,
    real_of,
    temporary,
)
from ._cache import making_room
from ._elementwise import assign
from ._host import delivered, may_be_one_mapping, packed
from ._process import calls, watch
from ._queues import checked, get_queue

# FINUFFT's options that steer only its own speed or messages.
_IGNORED = frozenset(
    """debug spread_debug showwarn nthreads fftw spread_sort spread_kerevalmeth spread_kerpad
    spread_kerformula upsampfac spread_thread maxbatchsize spread_nthr_atomic
    spread_max_sp_size""".split()
)

Enqueue = Callable[[OnDevice], cl.Event]  # into this output


def _lengths_of(nufft_type: int, n_modes_or_dim: Any) -> tuple[int, Shape]:
    """The number of dimensions, and the modes along each."""
    if nufft_type == 3:
        return whole_number("the number of dimensions", n_modes_or_dim, least=1), ()
    listed = [n_modes_or_dim] if np.ndim(n_modes_or_dim) == 0 else n_modes_or_dim
    modes = tuple(whole_number("a number of modes", each, least=1) for each in listed)
    return len(modes), modes


class Plan:
    """A non-uniform FFT whose points are set once, and which then runs either way.

        plan = clfft.nufft.Plan(2, (256, 256), eps=1e-5, dtype="complex64")
        plan.setpts(x, y)
        samples = plan.execute(image)

    The arguments are those of finufft.Plan. Arrays may be NumPy's or PyOpenCL's, and each result is
    of its input's kind.

    Parameters
    ----------
    nufft_type
        1 from points to modes, 2 from modes to points, 3 from points to frequencies.
    n_modes_or_dim
        The shape of the modes, or for type 3 the number of dimensions.
    n_trans
        The number of vectors. Any array may have a leading axis of vectors, whatever this is.
    eps
        The relative error is within twice this: 1e-6 at best in single precision, 1e-13 in double.
    isign
        The sign of the exponent in `execute`: by default -1 for type 2, and otherwise 1.
    modeord
        1 for modes in the order of an FFT, rather than from the lowest to the highest.
    spreadinterponly
        1 to spread onto, or interpolate from, a grid with the shape of the modes.
    queue
        By default that of the first points, or `get_queue()` if those are NumPy's.
    """

    type: int
    dim: int
    n_modes: Shape
    n_trans: int
    _queue: cl.CommandQueue | None
    _settings: tuple[bool, int, int, Shape, float, int, bool]
    _lock: threading.Lock

    def __init__(
        self,
        nufft_type: int,
        n_modes_or_dim: int | Sequence[int],
        n_trans: int = 1,
        eps: float = 1e-6,
        isign: int | None = None,
        dtype: DTypeLike = "complex128",
        *,
        modeord: int = 0,
        spreadinterponly: int = 0,
        queue: cl.CommandQueue | None = None,
        **ignored: Any,
    ) -> None:
        for name in ignored.keys() - _IGNORED:
            raise TypeError(f"unexpected argument {name}")
        if nufft_type not in (1, 2, 3):
            raise ValueError(f"nufft_type must be 1, 2 or 3, not {nufft_type!r}")
        self.dtype: DType = np.dtype(dtype)
        if self.dtype not in (np.complex64, np.complex128):
            raise TypeError(f"dtype must be complex64 or complex128, not {self.dtype}")
        if not isinstance(eps, numbers.Real):
            raise TypeError(f"eps must be a real number, not {eps!r}")
        if modeord not in (0, 1):
            raise ValueError(f"modeord must be 0 or 1, not {modeord!r}")
        if spreadinterponly and nufft_type == 3:
            raise ValueError("type 3 has no grid for spreadinterponly")
        self.type, self.n_trans = nufft_type, whole_number("n_trans", n_trans, least=1)
        self.dim, self.n_modes = _lengths_of(nufft_type, n_modes_or_dim)
        is_positive = nufft_type != 2 if isign is None else isign >= 0
        kind = _core.NUFFT_CELLS if spreadinterponly else _core.NUFFT_MODES
        kind = _core.NUFFT_FREQUENCIES if nufft_type == 3 else kind
        # The library's first axis is the fastest, and its sign is that of a run to the points.
        lengths = (*self.n_modes[::-1], 1, 1, 1)[:3]
        sign = 1 if is_positive == (nufft_type == 2) else -1
        is_in_fft_order = bool(modeord) and kind == _core.NUFFT_MODES
        is_double = self.dtype == np.complex128
        self._settings = is_double, kind, self.dim, lengths, float(eps), sign, is_in_fft_order
        self._queue = None if queue is None else checked(queue)
        self._lock = threading.Lock()
        self._core: _core.Nufft | None = None
        self._shapes: tuple[Shape, Shape] | None = None  # at the points, and on the other side
        self._results: dict[Shape, Results] = {}
        self._stages: dict[str, View] = {}
        with calls.lock, self._in_own_words():  # so that a mistake shows here
            _core.Nufft((self._queue or get_queue()).context, *self._settings)

    def _bound(self, like: object) -> tuple[cl.CommandQueue, _core.Nufft]:
        if self._queue is None:
            self._queue = checked(like.queue) if isinstance(like, Array) else get_queue()
        if self._core is None:
            self._core = _core.Nufft(self._queue.context, *self._settings)
        return self._queue, self._core

    def _with_points(self) -> tuple[cl.CommandQueue, _core.Nufft, tuple[Shape, Shape]]:
        if self._shapes is None:
            raise RuntimeError("the plan has no points: call setpts first")
        return *self._bound(None), self._shapes

    def _stage(self, role: str, layout: Layout) -> View:
        """Device memory for one role, which lasts for as long as its layout is the same."""
        stage = self._stages.get(role)
        if stage is None or (stage.shape, stage.dtype) != (layout.shape, layout.dtype):
            stage = self._stages[role] = temporary(self._bound(None)[0].context, layout)
        return stage

    def _loaded(self, name: str, x: Array | HostArray, dtype: DType) -> OnDevice | None:
        """Packed, on the device and of this type. None if it is empty."""
        if x.dtype.kind not in ("biufc" if dtype.kind == "c" else "biuf"):
            kind = "complex" if dtype.kind == "c" else "real"
            raise TypeError(f"{name} must have {kind} numbers, not {x.dtype}")
        if x.size == 0:
            return None
        queue = self._bound(x)[0]
        if isinstance(x, Array):
            if x.dtype == dtype and x.flags.c_contiguous and x.offset % dtype.itemsize == 0:
                return x
            stage = self._stage(name, Layout.packed(x.shape, dtype))
            assign(queue, stage, x)
            return stage
        x, layout = packed(x, dtype), Layout.packed(x.shape, dtype)
        if _shares_memory(queue, x):
            flags = cl.mem_flags.USE_HOST_PTR | cl.mem_flags.READ_ONLY
            return packed_view(queue.context, layout, flags, x)
        stage = self._stage(name, layout)
        cl.enqueue_copy(queue, stage.base_data, x, wait_for=_core.waits(stage.events, queue))
        return stage

    def _set_of(self, names: str, given: Sequence[Any]) -> tuple[list[OnDevice | None], int]:
        """Three arrays or None, fastest axis first, and how many coordinates each has."""
        wanted = names[: self.dim] if names == "xyz" or self.type == 3 else ""
        if [each is not None for each in given] != [name in wanted for name in names]:
            taken = ", ".join("xyz"[: self.dim] + "stu"[: self.dim * (self.type == 3)])
            raise TypeError(
                f"a plan of type {self.type} in {self.dim}D takes exactly {taken}, and the "
                "arguments are x, y, z, s, t, u: pass by name those that follow a gap"
            )
        real = real_of(self.dtype)
        arrays = [array_of(each) for each in given[: len(wanted)]]
        for name, each in zip(wanted, arrays, strict=True):
            if each.ndim != 1 or each.shape != arrays[0].shape:
                raise ValueError(
                    f"{', '.join(wanted)} must have one dimension and one length, but their shapes "
                    f"are {', '.join(str(array.shape) for array in arrays)}"
                )
            if each.dtype.kind == "f" and each.dtype.itemsize > real.itemsize:
                raise TypeError(
                    f"{name} has the dtype {each.dtype}, and would lose digits in a plan of "
                    f"{self.dtype}: convert one of them"
                )
        loaded = [self._loaded(name, each, real) for name, each in zip(wanted, arrays, strict=True)]
        return [*loaded[::-1], None, None, None][:3], arrays[0].size if arrays else 0

    @making_room
    def setpts(
        self,
        x: Any = None,
        y: Any = None,
        z: Any = None,
        s: Any = None,
        t: Any = None,
        u: Any = None,
    ) -> None:
        """Takes the points x, y, z, and for type 3 the frequencies s, t, u. It keeps no array.

        x goes with the first axis of the modes. The period is 2 pi, and any finite number will do.
        """
        with calls.lock, self._lock:
            queue, core = self._bound(x)
            points, count = self._set_of("xyz", (x, y, z))
            frequencies, others = self._set_of("stu", (s, t, u))
            counts = (count, others) if self.type == 3 else (count,)
            try:
                with self._in_own_words():
                    core.set_points(queue, (*points, *frequencies), *counts)
            finally:
                for name in "xyzstu":
                    self._stages.pop(name, None)
            self._shapes = (count,), self.n_modes or (others,)

    @contextlib.contextmanager
    def _in_own_words(self) -> Iterator[None]:
        """The library lists the axes from the fastest."""
        try:
            yield
        except ValueError as error:
            message = _reversed_shapes(str(error))
            names = "stu" if message.startswith("frequency") else "xyz"
            for ordinal, name in zip(("1st", "2nd", "3rd"), names[: self.dim][::-1], strict=False):
                message = message.replace(f"the {ordinal} axis", name)
            raise ValueError(message) from None

    @making_room
    def set_weights(self, weights: Any) -> None:
        """Takes a real weight for each point, for `normal`. None or new points make them all 1."""
        with calls.lock, self._lock:
            queue, core, (shape, _) = self._with_points()
            if weights is not None:
                weights = array_of(weights)
                if weights.shape != shape:
                    raise ValueError(f"weights has the shape {weights.shape}, not {shape}")
                weights = self._loaded("weights", weights, real_of(self.dtype))
            core.set_weights(queue, (weights,))
            self._stages.pop("weights", None)

    def execute(self, data: Any, out: Any = None) -> Any:
        """The transform of the plan's type. It waits only for NumPy arrays."""
        operation = _core.NUFFT_TO_POINTS if self.type == 2 else _core.NUFFT_FROM_POINTS
        return self._run(operation, data, out)

    def execute_adjoint(self, data: Any, out: Any = None) -> Any:
        """The other way, with the other sign."""
        operation = _core.NUFFT_FROM_POINTS if self.type == 2 else _core.NUFFT_TO_POINTS
        return self._run(operation, data, out)

    def normal(self, modes: Any, out: Any = None) -> Any:
        """From the modes to the points, times their weights, and back: as one convolution."""
        return self._run(_core.NUFFT_NORMAL, modes, out)

    @making_room
    def _run(self, operation: int, data: Any, out: Any) -> Any:
        with calls.lock, self._lock:
            queue, core, (at_points, other) = self._with_points()
            data = array_of(data)
            taken = at_points if operation == _core.NUFFT_FROM_POINTS else other
            if data.shape not in (taken, (*data.shape[:1], *taken)):
                raise ValueError(
                    f"the input has the shape {data.shape}, but the plan takes {taken}, or that "
                    "after an axis of vectors"
                )
            leading = data.shape[: data.ndim - len(taken)]
            vectors = leading[0] if leading else 1
            shape = (*leading, *(at_points if operation == _core.NUFFT_TO_POINTS else other))
            if out is not None:
                check_out(out, on_device=isinstance(data, Array))
                check_fit(out, shape, self.dtype)
            source = self._loaded("data", data, self.dtype)

            def enqueue(target: OnDevice) -> cl.Event:
                return core.enqueue(queue, (source, target), operation, vectors)

            if isinstance(data, Array):
                out = self._new(queue, shape, data) if out is None else out
                if out.size:
                    self._run_on_device(queue, enqueue, source, out)
                return out
            layout = Layout.packed(shape, self.dtype)
            result = out if _can_take_result(out, data) else np.empty(shape, self.dtype)
            if result.size:
                self._run_for_host(queue, enqueue, layout, result)
            return delivered(result, out)

    def _new(self, queue: cl.CommandQueue, shape: Shape, like: Array) -> Array:
        if shape not in self._results:
            if len(self._results) >= 4:
                self._results.clear()
            self._results[shape] = Results(queue.context, Layout.packed(shape, self.dtype))
        return self._results[shape].new(queue, like)

    def _run_on_device(
        self, queue: cl.CommandQueue, enqueue: Enqueue, source: OnDevice | None, out: Array
    ) -> None:
        is_apart = source is None or source.base_data != out.base_data
        if is_apart and out.flags.c_contiguous and not layout_key(out)[3]:
            enqueue(out)
        else:
            stage = self._stage("out", Layout.packed(out.shape, self.dtype))
            enqueue(stage)
            assign(queue, out, stage)
        watch(queue)

    def _run_for_host(
        self, queue: cl.CommandQueue, enqueue: Enqueue, layout: Layout, result: HostArray
    ) -> None:
        if _shares_memory(queue, result):
            flags = cl.mem_flags.USE_HOST_PTR | cl.mem_flags.READ_WRITE
            target = packed_view(queue.context, layout, flags, result)
        else:
            target = self._stage("out", layout)
        cl.enqueue_copy(queue, result, target.base_data, wait_for=[enqueue(target)])

    def correction(self, frequencies: ArrayLike) -> NDArray[np.float64]:
        """With spreadinterponly: the factors that undo the window along one axis.

        The frequencies count cycles a cell, as fftfreq gives them, and go from -1/4 to 1/4.
        """
        with calls.lock, self._lock:
            factors = np.vectorize(self._bound(None)[1].correction, [np.float64])(frequencies)
        return np.asarray(factors)

    @property
    def memory_usage(self) -> int:
        """The bytes of device memory that it keeps between runs."""
        own = sum(Layout(*layout_key(each)).packed_bytes for each in list(self._stages.values()))
        return own + (self._core.held_bytes() if self._core else 0)

    @property
    def description(self) -> str:
        """The grid, the window and the passes that have run, for people to read."""
        with calls.lock:
            text = self._with_points()[1].describe()
        return re.sub(r", grid \w+", lambda found: _reversed_shapes(found[0]), text)


def _reversed_shapes(text: str) -> str:
    return re.sub(r"\d+( ?x ?\d+)+", lambda m: " x ".join(re.findall(r"\d+", m[0])[::-1]), text)


def array_of(x: object) -> Any:
    return x if isinstance(x, Array) else as_array(x)


def _can_take_result(out: HostArray | None, data: HostArray) -> bool:
    if out is None or not (out.flags.c_contiguous and out.flags.aligned):
        return False
    return not (np.may_share_memory(out, data) or may_be_one_mapping(out, data))


def _shares_memory(queue: cl.CommandQueue, x: HostArray) -> bool:
    """Whether kernels can work in the array itself."""
    return bool(queue.device.type & cl.device_type.CPU) and x.ctypes.data % x.itemsize == 0
