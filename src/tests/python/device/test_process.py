"""Whole processes: exit, and the company of another libclFFT."""

import ctypes.util
import textwrap

import pytest

import clfft

START = """
import atexit, os, sys, threading, time
import numpy as np, pyopencl as cl, pyopencl.array as cl_array
import clfft
queue = clfft.get_queue()
host = np.ones((4, 8), "c8")
x = cl_array.to_device(queue, host)
"""


def started(program):
    return START + textwrap.dedent(program)


def test_exit_waits_for_queued_work_and_stops_daemon_threads(python):
    program = """
        def forever():
            while True:
                clfft.fft(host)
                busy.set()
        busy = threading.Event()
        threading.Thread(target=forever, daemon=True).start()
        busy.wait()
        cycle = [clfft.Plan(clfft.fft, x)]
        cycle.append(cycle)

        gate = cl.UserEvent(queue.context)
        x.add_event(gate)
        first = clfft.fft(x, queue=cl.CommandQueue(queue.context))
        for _ in range(40):  # more queues than are watched at a time
            clfft.fft(cl_array.to_device(cl.CommandQueue(queue.context), host))
        clfft.clear_plans()
        def open_late():
            time.sleep(1)
            os.write(1, b"still running")
            gate.set_status(0)
        threading.Thread(target=open_late, daemon=True).start()
    """
    assert python(started(program)) == "still running"


def test_exit_gives_up_on_work_that_can_never_start(python):
    program = """
        clfft._process._EXIT_SECONDS = 0.1
        x.add_event(cl.UserEvent(queue.context))
        print(clfft.fft(x).shape)
    """
    assert python(started(program)) == "(4, 8)\n"


def test_an_exit_handler_from_before_the_import_can_transform(python):
    handler = "import atexit; atexit.register(lambda: print(clfft.fft(host)[0, 0]))"
    assert python(handler + START) == "(8+0j)\n"


def test_a_queue_whose_with_block_has_ended_causes_no_warning(python):
    program = """
        for count, afterwards in ((1, clfft.clear_plans), (20, tuple)):  # then exit has the rest
            for _ in range(count):
                with cl.CommandQueue(queue.context) as brief:
                    result = clfft.fft(cl_array.to_device(brief, host)).get()
            afterwards()
        print(result[0, 0])
    """
    assert python(started(program), PYTHONWARNINGS="always:Command queue") == "(8+0j)\n"


def test_threads_go_on_after_the_exit_handlers_are_cleared(python):
    program = """
        atexit._clear()
        thread = threading.Thread(target=lambda: print(clfft.fft(host)[0, 0]), daemon=True)
        thread.start()
        thread.join(60)
    """
    assert python(started(program)) == "(8+0j)\n"


def test_a_note_from_the_compiler_is_not_printed(python):
    program = """
        import clfft, numpy, pyopencl.array
        pyopencl.Program.build = lambda *arguments, build=pyopencl.Program.build: (
            print("built") or pyopencl.compiler_output("a note") or build(*arguments)
        )
        clfft.fft(pyopencl.array.to_device(clfft.get_queue(), numpy.ones(4, numpy.int64))).get()
    """
    assert python(program) == "built\n"


@pytest.mark.parametrize("order", ["load(); import clfft", "import clfft; load()"])
def test_another_libclfft_in_the_process_is_left_alone(python, order):
    other = ctypes.util.find_library("clFFT")
    if other is None:
        pytest.skip("the system has no libclFFT")
    program = f"""
        import ctypes, os, sys
        sys.setdlopenflags(os.RTLD_NOW | os.RTLD_GLOBAL)
        def load():
            global other
            other = ctypes.CDLL({other!r}, ctypes.RTLD_GLOBAL)
        {order}
        assert not hasattr(ctypes.CDLL(clfft._core.__file__), "clfftSetup")
        assert other.clfftSetup(None) == 0
        import numpy
        x = numpy.full((4, 8), 1j, "c8")
        plan = clfft.Plan(clfft.fft, x)
        assert other.clfftTeardown() == 0  # which would destroy the plan, if they shared it
        print(clfft.__version__, plan(x)[0, 0])
    """
    assert python(program) == f"{clfft.__version__} 8j\n"
