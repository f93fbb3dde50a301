"""Random arrays in awkward layouts, and the measure of accuracy."""

import os

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

EFFORT = int(os.environ.get("CLFFT_TEST_EFFORT", "1"))
LAYOUTS = ("c", "fortran", "permuted", "gaps", "reversed", "half-aligned")
INPUT_LAYOUTS = (*LAYOUTS, "broadcast")
NO_TRANSFORMS = {"fftfreq", "rfftfreq", "fftshift", "ifftshift", "next_fast_len", "prev_fast_len"}


def random_values(shape, dtype, seed=0):
    generator, dtype = np.random.default_rng(seed), np.dtype(dtype)
    if dtype.kind in "biu":
        least, most = {"b": (0, 1), "i": (-11, 11), "u": (0, 15)}[dtype.kind]
        return generator.integers(least, most + 1, shape).astype(dtype)
    real, imaginary = generator.uniform(-1, 1, (2, *shape))
    return np.array(real + 1j * imaginary if dtype.kind == "c" else real, dtype)


def widened(x):
    """In a higher precision than any device has, as far as the host has one."""
    return x.astype(np.clongdouble if x.dtype.kind == "c" else np.longdouble)


def norm(x):
    return float(np.sqrt(np.sum(np.abs(widened(np.asarray(x))) ** 2)))


def assert_close(result, exact, bounds=(5e-7, 1.5e-15), size=None):
    """The bounds are those of doc/guarantees.md, in single and in double precision."""
    assert result.shape == exact.shape
    double = result.dtype.kind not in "fc" or np.finfo(result.dtype).bits == 64
    assert norm(widened(result) - exact) <= bounds[double] * (norm(exact) if size is None else size)


class Place:
    """Where the elements of an array lie in a run of bytes."""

    def __init__(self, dice, layout, shape, dtype):
        self.shape, self.dtype = tuple(shape), np.dtype(dtype)
        order = list(range(len(shape)))  # the fastest axis first
        if layout == "c":
            order.reverse()
        elif layout != "fortran":
            dice.shuffle(order)
        strides, span = [0] * len(shape), self.dtype.itemsize
        for axis in order:
            span *= dice.choice((1, 2, 3)) if layout == "gaps" else 1
            strides[axis] = span
            span *= max(shape[axis], 1) + (layout == "gaps")
        self.offset = dice.choice((0, 1, 7)) * self.dtype.itemsize
        self.size = self.offset + span + 64
        if layout == "half-aligned" and self.dtype.kind == "c":
            self.offset += self.dtype.itemsize // 2
        for axis in order[: dice.choice((1, 2))]:
            if layout == "reversed":
                self.offset += strides[axis] * max(shape[axis] - 1, 0)
                strides[axis] *= -1
            elif layout == "broadcast":
                strides[axis] = 0
        self.strides = tuple(strides)

    def in_bytes(self, raw):
        return np.ndarray(self.shape, self.dtype, raw, self.offset, self.strides)

    def in_buffer(self, queue, buffer):
        return Array(
            queue, self.shape, self.dtype, data=buffer, offset=self.offset, strides=self.strides
        )


class Store:
    """Random bytes, on the device if there is a queue and otherwise on the host."""

    def __init__(self, queue, size):
        self.queue, self.buffer = queue, None
        self.before = np.random.default_rng(size).integers(0, 256, size, np.uint8)

    def fill(self, place, seed):
        """Puts random values in `place`, and gives a copy of them."""
        place.in_bytes(self.before)[...] = random_values(place.shape, place.dtype, seed)
        return place.in_bytes(self.before).copy()

    def array(self, place):
        if self.queue is None:
            self.buffer = self.before.copy() if self.buffer is None else self.buffer
            return place.in_bytes(self.buffer)
        if self.buffer is None:
            flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
            self.buffer = cl.Buffer(self.queue.context, flags, hostbuf=self.before)
        return place.in_buffer(self.queue, self.buffer)

    def read(self, place=None):
        """What `place` holds now. No other byte may have changed."""
        after = self.buffer
        if self.queue is not None:
            after = np.empty_like(self.before)
            cl.enqueue_copy(self.queue, after, self.buffer)
        expected, values = self.before.copy(), None
        if place is not None:
            values = place.in_bytes(after).copy()
            place.in_bytes(expected)[...] = values
        assert after.tobytes() == expected.tobytes()
        return values


def on_host(x):
    return x.get() if isinstance(x, Array) else x


def run_in_layouts(call, queue, dice, inputs, out, like):
    """Gives call(*arrays, out=...) and the inputs' values, and checks that nothing else changed.

    `inputs` are (layout, shape, dtype). `out` is None, a layout, "overlap" or "x", and `like` has
    the result's shape and dtype.
    """
    places = [Place(dice, *described) for described in inputs]
    target = None
    if out == "x":
        target = places[0]
    elif out is not None:
        target = Place(
            dice, dice.choice(LAYOUTS) if out == "overlap" else out, like.shape, like.dtype
        )
    stores = [Store(queue, max(place.size, target.size if target else 0)) for place in places]
    values = [
        store.fill(place, dice.getrandbits(32)) for store, place in zip(stores, places, strict=True)
    ]
    arrays = [store.array(place) for store, place in zip(stores, places, strict=True)]
    if target is None:
        result = call(*arrays)
        assert isinstance(result, np.ndarray | np.generic if queue is None else Array)
        result = on_host(result)
    else:
        store = stores.pop(0) if out in ("x", "overlap") else Store(queue, target.size)
        given = arrays[0] if out == "x" else store.array(target)
        assert call(*arrays, out=given) is given
        result = store.read(target)
    for store in stores:
        store.read()
    assert (result.shape, result.dtype) == (like.shape, like.dtype)
    return result, values
