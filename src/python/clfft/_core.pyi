"""The library's C interface. A failure raises a built-in exception with the library's message."""

import pyopencl as cl

from ._arrays import OnDevice

AXIS_FOURIER: int
AXIS_BATCH: int
AXIS_DCT1: int
AXIS_DST1: int
AXIS_CIRCULAR_CONVOLUTION: int
AXIS_LINEAR_CONVOLUTION: int
AXIS_CIRCULAR_CORRELATION: int
AXIS_LINEAR_CORRELATION: int
INPUT: int
OUTPUT: int
RESULT_PLAIN: int
RESULT_MAGNITUDE: int
RESULT_POWER: int
EFFORT_FULL: int
EFFORT_QUICK: int
COMPLEX_INTERLEAVED: int
HERMITIAN_INTERLEAVED: int
REAL: int
STORAGE_FULL: int
STORAGE_HALF: int
STORAGE_INT8: int
STORAGE_UINT8: int
STORAGE_INT16: int
STORAGE_UINT16: int
STORAGE_INT32: int
STORAGE_UINT32: int
NAMES_INPUTS: int
NAMES_OUTPUTS: int
NAMES_SCALARS: int
NAMES_LENGTHS: int
NUFFT_MODES: int
NUFFT_FREQUENCIES: int
NUFFT_CELLS: int
NUFFT_TO_POINTS: int
NUFFT_FROM_POINTS: int
NUFFT_NORMAL: int

class Plan:
    """Each of `axes` has the members of a clfftAxis.

    `units` are the bytes that a stride of 1 spans in its input and its output.
    """

    def __init__(
        self,
        context: cl.Context,
        axes: tuple[tuple[object, ...], ...],
        layouts: tuple[int, int],
        units: tuple[int, int],
        double: bool,
        in_storage: int,
        in_place: bool,
        backward: bool,
        scale: float,
    ) -> None: ...
    def set_start(self, axis: int, in_start: int, out_start: int, /) -> None: ...
    def set_weights(self, side: int, axis: int, doubles: bytes, /) -> None: ...
    def set_form(self, form: int, /) -> None: ...
    def set_exponent_sign(self, sign: int, /) -> None: ...
    def set_effort(self, effort: int, /) -> None: ...
    def set_batch(self, batch: int, /) -> None: ...
    def copy(self, context: object, /) -> Plan: ...
    def set_callback(self, side: int, name: str, source: str, /) -> None: ...
    def set_callback_data(
        self, side: int, data: object, offset: int, doubles: bytes, /
    ) -> None: ...
    def bake(self, queue: cl.CommandQueue, /) -> None: ...
    def enqueue(self, queue: cl.CommandQueue, x: OnDevice, out: OnDevice, /) -> cl.Event:
        """Queues a run after the arrays' events, and adds its own. So do the next three."""

    def enqueue_adjoint(
        self, queue: cl.CommandQueue, x: OnDevice, out: OnDevice, /
    ) -> cl.Event: ...
    def enqueue_filter(self, queue: cl.CommandQueue, taps: OnDevice, /) -> cl.Event: ...
    def enqueue_spectrum(self, queue: cl.CommandQueue, bins: OnDevice, /) -> cl.Event: ...
    def run_on_host(self, queue: cl.CommandQueue, x: int, out: int, adjoint: bool, /) -> None:
        """Takes the addresses of two arrays, and waits."""

    def set_host_filter(self, taps: int, /) -> None: ...
    def tune(self, queue: cl.CommandQueue, /) -> None: ...
    def held_bytes(self) -> int: ...
    def describe(self) -> str: ...

class Formula:
    def __init__(self, context: cl.Context, double: bool, text: str, /) -> None: ...
    def names(self, kind: int, /) -> str: ...
    def set_length(self, name: str, length: int, /) -> None: ...
    def set_scalar(self, name: str, value: float, /) -> None: ...
    def set_array(self, name: str, storage: int, axes: tuple[tuple[int, int], ...], /) -> None:
        """Each of `axes` is a length, and a stride in elements."""

    def array(self, name: str, /) -> tuple[bool, tuple[int, ...]]:
        """Whether it is complex, and its shape."""

    def bake(self, queue: cl.CommandQueue, /) -> None: ...
    def enqueue(
        self,
        queue: cl.CommandQueue,
        places: tuple[tuple[str, int], ...],
        arrays: tuple[OnDevice, ...],
        /,
    ) -> cl.Event:
        """As Plan's. `places` has each array's name, and the bytes of its elements."""

    def held_bytes(self) -> int: ...
    def describe(self) -> str: ...

class Nufft:
    """In its tuples of arrays, None stands for one that is empty or absent."""

    def __init__(
        self,
        context: cl.Context,
        double: bool,
        kind: int,
        dimensions: int,
        lengths: tuple[int, ...],
        tolerance: float,
        sign: int,
        fft_order: bool,
        /,
    ) -> None: ...
    def set_points(
        self, queue: cl.CommandQueue, arrays: tuple[OnDevice | None, ...], /, *counts: int
    ) -> cl.Event:
        """Three arrays and a count for the points, and then for any frequencies."""

    def set_weights(
        self, queue: cl.CommandQueue, arrays: tuple[OnDevice | None], /
    ) -> cl.Event: ...
    def enqueue(
        self,
        queue: cl.CommandQueue,
        arrays: tuple[OnDevice | None, OnDevice],
        operation: int,
        vectors: int,
        /,
    ) -> cl.Event: ...
    def correction(self, frequency: float, /) -> float: ...
    def held_bytes(self) -> int: ...
    def describe(self) -> str: ...

def waits(events: list[cl.Event], queue: cl.CommandQueue, /) -> list[cl.Event]:
    """Those that a command in `queue` must name to follow them all. Flushes other queues for it."""

def record(events: list[cl.Event], awaited: list[cl.Event], done: cl.Event, /) -> None:
    """Adds `done` to an array's events, in place of those that it waits for."""

def compiler_fault(context: cl.Context, device: cl.Device, /) -> str | None:
    """Why the device cannot build even a trivial kernel, or None if it can."""

def fast_length(least: int, /) -> int: ...
def version() -> str: ...
