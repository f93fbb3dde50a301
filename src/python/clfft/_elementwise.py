"""One kernel for what plans cannot express: other types, odd offsets, and products.

PyOpenCL's own element-wise operations take contiguous arrays only.
"""

from __future__ import annotations

import functools
import math
import threading
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyopencl as cl

from . import _core
from ._arrays import DType, OnDevice, real_of

_filtering = threading.Lock()  # all threads share the filters of warnings
_GROUP = 64
_SCALARS = {
    **{"b1": "uchar", "i1": "char", "i2": "short", "i4": "int", "i8": "long"},
    **{"u1": "uchar", "u2": "ushort", "u4": "uint", "u8": "ulong"},
    **{"f2": "half", "f4": "float", "f8": "double"},
}


def scalar_name(dtype: DType) -> str:
    """OpenCL's name for a real type, or for each part of a complex one."""
    name = _SCALARS.get(real_of(dtype).str[1:])
    if name is None or not dtype.isnative:
        raise TypeError(f"a device cannot compute with the dtype {dtype}")
    return name


def _source(dtypes: tuple[DType, ...], rank: int, index: str) -> str:
    """Array 0 is the target. Array i has the offset start<i> and the strides step<i>_<axis>."""
    arrays = range(len(dtypes))
    names = [scalar_name(dtype) for dtype in dtypes]
    number = "float" if names[0] == "half" else names[0]
    parameters = ["ulong size, ulong share"]
    parameters += [f"ulong length{axis}" for axis in range(rank)]
    for i in arrays:
        parameters += [f"__global char* data{i}, long start{i}"]
        parameters += [f"long step{i}_{axis}" for axis in range(rank)]

    body = [f"{index} rest = element, n;", *(f"long at{i} = start{i};" for i in arrays)]
    for axis in range(rank):
        length = f"({index})length{axis}"
        body += [f"n = rest % {length}; rest /= {length};" if axis < rank - 1 else "n = rest;"]
        body += [f"at{i} += (long)n * step{i}_{axis};" for i in arrays]
    body += [
        f"__global {names[i]}* p{i} = (__global {names[i]}*)(data{i} + at{i});" for i in arrays
    ]
    for i in arrays[1:]:
        real = f"vload_half(0, p{i})" if names[i] == "half" else f"p{i}[0]"
        imaginary = f"p{i}[1]" if dtypes[i].kind == "c" else "0"
        body += [f"const {number} re{i} = {real}, im{i} = {imaginary};"]

    if len(dtypes) == 2:
        real, imaginary = "re1", "im1"
    else:
        real, imaginary = "re1 * re2 - im1 * im2", "re1 * im2 + im1 * re2"
    body += [f"vstore_half({real}, 0, p0);" if names[0] == "half" else f"p0[0] = {real};"]
    if dtypes[0].kind == "c":
        body += [f"p0[1] = {imaginary};"]
    pragma = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" if "double" in names else ""
    return f"""{pragma}__kernel void clfft_assign({", ".join(parameters)}) {{
  const ulong first = get_global_id(0) * share, end = min(first + share, size);
  for (ulong element = first; element < end; ++element) {{ {" ".join(body)} }}
}}"""


def _build_quietly(context: cl.Context, device: cl.Device, source: str) -> cl.Program:
    """NVIDIA's compiler leaves a note for every kernel, which PyOpenCL turns into a warning."""
    no_cache: Any = False  # PyOpenCL's own cache of programs can warn too
    program = cl.Program(context, source)
    with _filtering, warnings.catch_warnings():
        warnings.simplefilter("ignore", cl.CompilerWarning)
        program.build("-w", [device], no_cache)
    return program


@functools.lru_cache(maxsize=64)
def launcher(
    context: cl.Context, device: cl.Device, dtypes: tuple[DType, ...], rank: int, index: str
) -> Callable[[cl.CommandQueue, int, list[Any], list[cl.Event]], cl.Event]:
    source = _source(dtypes, rank, index)
    if "double" in source and "_fp64" not in device.extensions:
        raise NotImplementedError(f"{device.name} has no double precision")
    kernel = cl.Kernel(_build_quietly(context, device, source), "clfft_assign")
    most = kernel.get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, device)
    # PoCL aborts if a kernel is launched with more work-items while it runs with fewer. So on a CPU
    # their number is fixed, and each takes a share.
    fixed = 8 * device.max_compute_units if device.type & cl.device_type.CPU else 0
    group = 1 if fixed else min(_GROUP, most)
    lock = threading.Lock()  # a kernel holds its arguments

    def launch(
        queue: cl.CommandQueue, size: int, arguments: list[Any], wait: list[cl.Event]
    ) -> cl.Event:
        items = fixed or -(-size // group) * group
        counts = np.uint64(size), np.uint64(-(-size // items))
        with lock:
            for position, argument in enumerate((*counts, *arguments)):
                kernel.set_arg(position, argument)
            return cl.enqueue_nd_range_kernel(queue, kernel, (items,), (group,), wait_for=wait)

    return launch


def _merged_axes(arrays: Sequence[OnDevice]) -> list[list[int]]:
    """[length, each array's stride] for as few axes as possible, the target's fastest first."""
    axes = [
        [int(length), *(int(x.strides[axis]) if x.shape[axis] > 1 else 0 for x in arrays)]
        for axis, length in enumerate(arrays[0].shape)
        if length > 1
    ]
    merged: list[list[int]] = []
    for axis in sorted(axes, key=lambda axis: abs(axis[1])):
        if merged and axis[1:] == [merged[-1][0] * stride for stride in merged[-1][1:]]:
            merged[-1][0] *= axis[0]
        else:
            merged.append(axis)
    return merged or [[1] + [0] * len(arrays)]


def _check(context: cl.Context, x: OnDevice, axes: list[tuple[int, int]]) -> None:
    """Makes the checks that the library makes for its own kernels. `axes` are (length, stride)."""
    buffer = x.base_data
    if not isinstance(buffer, cl.MemoryObjectHolder):
        raise TypeError(f"expected a buffer of OpenCL, not {type(buffer)}")
    if buffer.get_info(cl.mem_info.CONTEXT) != context:
        raise ValueError("an array belongs to another context than the queue")
    spans = [(length - 1) * stride for length, stride in axes]
    begin = x.offset + sum(span for span in spans if span < 0)
    end = x.offset + sum(span for span in spans if span > 0) + x.dtype.itemsize
    if begin < 0 or end > buffer.size:
        raise ValueError(f"an array spans the bytes {begin} to {end} of a buffer of {buffer.size}")
    size = real_of(x.dtype).itemsize
    if x.offset % size or any(stride % size for _, stride in axes):
        raise ValueError(f"an array's offset and strides must be multiples of {size} bytes")


def assign(queue: cl.CommandQueue, target: OnDevice, *sources: OnDevice) -> None:
    """Queues target[...] = a source, or the product of two, which are broadcast as in NumPy.

    The sources must lie apart from the target.
    """
    size = math.prod(target.shape)
    if size == 0:
        return
    arrays = (target, *sources)
    axes = _merged_axes(arrays)
    if any(axis[0] > 1 and axis[1] == 0 for axis in axes):
        raise ValueError("the output strides put two results in one place")
    context = queue.context
    index = "uint" if size < 2**32 else "ulong"  # dividing 64 bits is slow on a GPU
    launch = launcher(context, queue.device, tuple(x.dtype for x in arrays), len(axes), index)

    arguments: list[Any] = [np.uint64(axis[0]) for axis in axes]
    for i, x in enumerate(arrays, 1):
        _check(context, x, [(axis[0], axis[i]) for axis in axes])
        arguments += [x.base_data, np.int64(x.offset), *(np.int64(axis[i]) for axis in axes)]
    awaited = [event for x in arrays for event in x.events]
    done = launch(queue, size, arguments, _core.waits(awaited, queue))
    for x in arrays:
        _core.record(x.events, awaited, done)
