"""What makes PoCL abort before version 5, if it happens while a kernel runs."""

import textwrap

# Each run counts itself in flags[1], and on PoCL it then waits for flags[0].
START = """
import os, shutil, time
import numpy as np, pyopencl as cl, pyopencl.array as cl_array
import clfft

WAITS = '''float2 post(float2 v, const ulong* i, __global void* data, const float* s) {
  volatile __global int* flags = data;
  if (i[0] + i[1] == 0 && s[0] > 0) for (atomic_inc(flags + 1); flags[0] == 0;) {}
  return v + 1;
}'''
device, flags = clfft.get_queue().device, np.zeros(1024, np.int32)
waits = "pocl" in device.platform.version.lower()

def plan(rows):
    context = cl.Context([device])  # Intel's queues do not keep it alive
    queue = cl.CommandQueue(context)
    x = cl_array.to_device(queue, np.zeros((rows, 4), "c8"))
    shared = cl.Buffer(queue.context, cl.mem_flags.USE_HOST_PTR, hostbuf=flags)
    pipeline = clfft.Pipeline(x, x, {1: "fft"}, post=WAITS)
    pipeline.set_data("post", cl_array.Array(queue, 2, flags.dtype, data=shared), [waits])
    return pipeline, x

def start(plans):
    for count, (pipeline, x) in enumerate(plans, 1):
        pipeline(x, x).queue.flush()
        while waits and flags[1] < count:
            time.sleep(0.001)

def finish(plans):
    flags[0] = 1
    print([float(x.get().real.mean()) for _, x in plans])
"""


def run(python, program, **variables):
    return python(START + textwrap.dedent(program), POCL_MAX_PTHREAD_COUNT=8, **variables)


def test_a_kernel_is_built_while_it_runs_in_other_contexts(python, tmp_path):
    program = """
        plans = [plan(256), plan(256)]
        start(plans)
        shutil.rmtree(os.environ["CLFFT_CACHE_PATH"])
        plan(256)
        finish(plans)
    """
    run(python, "plan(256)", CLFFT_CACHE_PATH=tmp_path / "cache")  # so that those two are hits
    assert run(python, program, CLFFT_CACHE_PATH=tmp_path / "cache") == "[1.0, 1.0]\n"


def test_a_kernel_starts_on_a_larger_batch_while_it_runs(python):
    program = """
        plans = [plan(rows) for rows in (1024, 1024, 1024, 4096)]
        start(plans)
        finish(plans)
    """
    assert run(python, program) == "[1.0, 1.0, 1.0, 1.0]\n"
