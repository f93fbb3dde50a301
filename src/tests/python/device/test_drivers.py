"""Loaders, drivers that are missing or broken, and what some drivers need of a queue."""

import os
import subprocess
import textwrap
from pathlib import Path

import numpy as np
import pyopencl as cl
import pytest

import clfft

HOST = np.ones((4, 8), "c8")
OCLGRIND = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
BROKEN_OCLGRIND = {"OCLGRIND_BUILD_OPTIONS": "-fno-caret-diagnostics -Dint=("}
WITHOUT_A_DEVICE = """
    import warnings, clfft, scipy.fft
    try:
        clfft.fft([1, 2])
    except RuntimeError as error:
        print(clfft.next_fast_len(13), error)
    scipy.fft.set_global_backend(clfft)
    clfft._backend.SMALL, clfft._backend._ledger.bake_seconds = 0, 1e-12  # so it tries the device
    with warnings.catch_warnings(record=True) as caught:
        assert [scipy.fft.fft([1, 2])[0] for _ in range(3)] == [3, 3, 3]
    assert len(caught) == 1 and "apt install" in str(caught[0].message)
"""


def test_without_a_device_the_error_says_what_to_install(python, tmp_path, monkeypatch):
    # If it is empty, the loader in PyOpenCL's wheel corrupts the heap.
    monkeypatch.delenv("OCL_ICD_FILENAMES", raising=False)
    output = python(WITHOUT_A_DEVICE, OCL_ICD_VENDORS=tmp_path)
    assert output.startswith("14 no OpenCL device") and "apt install pocl-opencl-icd" in output


@pytest.fixture
def only_oclgrind(tmp_path):
    """A folder of drivers. Oclgrind calls itself a GPU, so it is the first choice."""
    if not OCLGRIND.exists():
        pytest.skip("Oclgrind is not installed")
    (tmp_path / "oclgrind.icd").write_text(f"{OCLGRIND}\n")
    return tmp_path


def test_if_no_device_can_build_the_error_says_why_and_what_to_install(python, only_oclgrind):
    output = python(WITHOUT_A_DEVICE, OCL_ICD_VENDORS=only_oclgrind, **BROKEN_OCLGRIND)
    for part in ("apt install pocl-opencl-icd", "Oclgrind Simulator", "error: "):
        assert part in output


def test_a_device_that_cannot_build_is_passed_over(python, only_oclgrind):
    for driver in Path("/etc/OpenCL/vendors").glob("*.icd"):
        (only_oclgrind / f"system-{driver.name}").symlink_to(driver)
    program = "import clfft; print('Oclgrind' in clfft.get_queue().device.name)"
    program += "; assert clfft.fft([1, 2])[0] == 3"
    variables = {"OCL_ICD_VENDORS": only_oclgrind, "PYOPENCL_CTX": ""}
    assert python(program, **variables, **BROKEN_OCLGRIND) == "False\n"


def test_a_queue_keeps_its_context(queue):
    """On Intel's CPU runtime, the driver does not see to that."""
    context = cl.Context([queue.device])
    own, handle = cl.CommandQueue(context), context.int_ptr
    clfft.set_queue(own)
    clfft.set_queue(queue)
    del context
    assert clfft.fft(HOST, queue=own)[0, 0] == 8
    assert own.context.int_ptr == handle


def test_a_queue_may_be_one_whose_context_was_dropped(queue):
    def orphan():
        return cl.CommandQueue(cl.Context([queue.device]))

    assert clfft.fft(HOST, queue=orphan())[0, 0] == 8
    assert clfft.Plan(clfft.fft, HOST, queue=orphan())(HOST)[0, 0] == 8
    assert clfft.fftconvolve(HOST, HOST[:1, :3], "same", queue=orphan())[0, 1] == pytest.approx(3)
    try:
        clfft.set_queue(orphan())
        assert clfft.fft(HOST)[0, 0] == 8
    finally:
        clfft.set_queue(queue)


def test_the_module_brings_no_loader_of_its_own():
    libraries = subprocess.check_output(["ldd", clfft._core.__file__], text=True)
    assert "libc.so" in libraries and "OpenCL" not in libraries


def test_without_the_loader_the_error_says_what_to_install(python, tmp_path):
    """PyOpenCL's wheels need none, since they bring their own."""
    (tmp_path / "libOpenCL.so.1").touch()
    program = """
        try:
            import clfft
            print(clfft.fft([1, 2])[0])
        except ImportError as error:
            print(error)
    """
    needed = "libOpenCL.so.1 " in subprocess.check_output(["ldd", cl._cl.__file__], text=True)
    folders = f"{tmp_path}:{os.environ.get('LD_LIBRARY_PATH', '')}"
    output = python(program, LD_LIBRARY_PATH=folders)
    assert ("install ocl-icd-libopencl1" if needed else "(3+0j)") in output


@pytest.fixture(scope="module")
def spy(tmp_path_factory):
    """Code that loads a library whose clFlush only counts the calls for one queue."""
    library = tmp_path_factory.mktemp("spy") / "spy.so"
    source = "void* watched; int count; int clFlush(void* q) { count += q == watched; return 0; }"
    command = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", library]
    subprocess.run(command, input=source, text=True, check=True)
    return f"import ctypes; spy = ctypes.CDLL({str(library)!r}, ctypes.RTLD_GLOBAL)"


@pytest.mark.parametrize(
    ("order", "seen"), [("{}; import pyopencl", True), ("import pyopencl; {}", False)]
)
def test_another_queue_is_flushed_and_through_the_library_that_pyopencl_calls(
    python, spy, order, seen
):
    program = """
        import numpy as np, pyopencl as cl, pyopencl.array, clfft
        queue = clfft.get_queue()
        other, gate = cl.CommandQueue(queue.context), cl.UserEvent(queue.context)
        x = cl.array.to_device(queue, np.ones((4, 8), "c8"))
        x.add_event(cl.enqueue_marker(other, [gate]))
        ctypes.c_void_p.in_dll(spy, "watched").value = other.int_ptr
        count = ctypes.c_int.in_dll(spy, "count")
        for call in (other.flush, lambda: clfft._core.waits(x.events, queue), lambda: clfft.fft(x)):
            count.value = 0
            call()
            print(count.value > 0)
        gate.set_status(0)
        other.finish()
    """
    assert python(order.format(spy) + textwrap.dedent(program)).split() == [str(seen)] * 3
