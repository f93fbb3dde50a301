"""A forked child works if its parent never started a driver. Otherwise it is told why not."""

import pytest

START = """
import multiprocessing, os, signal, sys, threading, warnings
import numpy as np, pyopencl as cl, scipy.fft
warnings.simplefilter("ignore", DeprecationWarning)  # of fork in a process with threads
host = np.ones((4, 8), "c8")

def list_devices():
    return [platform.get_devices() for platform in cl.get_platforms()]

def transform():
    signal.alarm(100)  # so that a child that hangs does not outlive the test
    import clfft
    try:
        print(clfft.fft(host)[0, 0], end=" ")
    except NotImplementedError as error:
        print("advice" if "'spawn'" in str(error) else error, end=" ")
    scipy.fft.set_global_backend(clfft)
    clfft._backend.SMALL, clfft._backend._ledger.bake_seconds = 0, 1e-12
    scipy.fft.fft(host)  # which earns the next call a try on the device
    print(scipy.fft.fft(host)[0, 0], flush=True)

def in_a_thread():
    signal.alarm(100)
    thread = threading.Thread(target=transform)
    thread.start()
    thread.join()
"""
WORKS, IS_TOLD = "(8+0j) (8+0j)\n", "advice (8+0j)\n"
NOTHING, LISTS = "pass", "list_devices()"


@pytest.mark.parametrize(
    ("parent", "child", "expected"),
    [
        ("import clfft; clfft.fft(host)", NOTHING, IS_TOLD),
        (f"import clfft; {LISTS}", NOTHING, IS_TOLD),
        (LISTS, NOTHING, IS_TOLD),
        (LISTS, LISTS, IS_TOLD),
        (LISTS, "os.fork() and sys.exit(os.wait()[1])", IS_TOLD),
        ("import clfft; clfft.clear_plans(); clfft.set_queue(None)", NOTHING, WORKS),
        (NOTHING, LISTS, WORKS),
    ],
)
def test_a_child(python, parent, child, expected):
    program = f"""{START}
{parent}
wait, go = os.pipe()
if os.fork() == 0:
    os.read(wait, 1)
    {child}
    transform()
else:
    list_devices()  # too late to matter
    os.write(go, b".")
    assert os.wait()[1] == 0
"""
    assert python(program) == expected


@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_a_second_thread_of_a_worker(python, tmp_path, method):
    (tmp_path / "work.py").write_text(f"{START}\nimport clfft")
    program = f"""
        import multiprocessing, work
        context = multiprocessing.get_context({method!r})
        context.set_forkserver_preload(["work"])
        worker = context.Process(target=work.in_a_thread)
        worker.start()
        worker.join()
        assert worker.exitcode == 0
    """
    assert python(program) == WORKS
