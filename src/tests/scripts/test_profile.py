"""CLFFT_PROFILE and CLFFT_TRACE on whole programs: exit, files and processes."""

import json
import sys

from common import BUILD, CLIENT, LIBRARY, ON_SIMULATOR, ProgramTest

LIFETIME = BUILD / "bin" / "clfft-lifetime-program"

# The start of a program that loads the library by itself. bake(n) bakes a plan of length n.
BAKING = """
import _ctypes, ctypes, os, sys
opencl = ctypes.CDLL("libOpenCL.so.1")
opencl.clCreateContextFromType.restype = ctypes.c_void_p
context = ctypes.c_void_p(opencl.clCreateContextFromType(None, ctypes.c_ulong(1), None, None, None))
library = ctypes.CDLL(sys.argv[1])
def bake(n):
    plan = ctypes.c_size_t()
    length = ctypes.byref(ctypes.c_size_t(n))
    assert library.clfftCreateDefaultPlan(ctypes.byref(plan), context, 1, length) == 0
    assert library.clfftBakePlan(plan, 0, None, None, None) == 0
    return plan
"""

# The child runs its parent's plan, often enough to fill the trace's buffer.
FORKING = """
plan = bake(2)
if os.fork():
    sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
opencl.clCreateCommandQueue.restype = opencl.clCreateBuffer.restype = ctypes.c_void_p
device, size = ctypes.c_void_p(), ctypes.c_size_t
opencl.clGetContextInfo(context, 0x1081, size(8), ctypes.byref(device), None)  # its devices
queue = ctypes.c_void_p(opencl.clCreateCommandQueue(context, device, size(0), None))
data = ctypes.c_void_p(opencl.clCreateBuffer(context, size(1), size(16), None, None))
for run in range(1000):
    arguments = (1, ctypes.byref(queue), 0, None, None, ctypes.byref(data), None, None)
    assert library.clfftEnqueueTransform(plan, -1, *arguments) == 0
"""


class Profile(ProgramTest):
    def baking(self, rest, **variables):
        program = (sys.executable, "-c", BAKING + rest, LIBRARY)
        return self.run_program(*program, **ON_SIMULATOR, **variables)

    def load(self, name):
        return json.loads((self.folder / name).read_text())

    def test_exit_reports_every_run_and_makes_no_opencl_call(self):
        done, tally = self.under_shim(LIFETIME, CLFFT_PROFILE=1)
        self.assertTrue(done.stdout.endswith(f"calls {tally['calls'] + tally['releases']}\n"))
        self.assertRegex(
            done.stderr,
            r"\AclFFT profile of process \d+ on .+\ntransform .+\nc2c:2:s:1 +4 .+\n"
            r"  fft_2 +4 .+\n\Z",
        )
        self.assertEqual((tally["liveEvents"], tally["misuses"]), (0, 0))

    def test_teardown_reports_and_exit_does_not_repeat_it(self):
        done = self.baking(
            "bake(2); library.clfftTeardown(); print('end', file=sys.stderr)", CLFFT_PROFILE=1
        )
        self.assertRegex(done.stderr, r"\AclFFT profile .+\n.+\nc2c:2:s:1 .+\nend\n\Z")

    def test_zero_and_nothing_mean_off_and_blanks_are_dropped(self):
        for value, prints in (("0", False), ("", False), (" 0 ", False), ("1 ", True)):
            with self.subTest(value):
                done = self.baking("bake(2)", CLFFT_PROFILE=value)
                self.assertEqual("clFFT profile" in done.stderr, prints)
                self.assertEqual(list(self.folder.iterdir()), [])

    def test_placeholders_give_each_process_and_rank_its_files(self):
        names = {"CLFFT_PROFILE": "rank %r é.json", "CLFFT_TRACE": "1"}
        for rank in range(2):
            done = self.baking("bake(2); print(os.getpid())", PMI_RANK=rank, **names)
            self.assertEqual(done.stderr, "")
            process = int(done.stdout)
            self.assertEqual(self.load(f"rank {rank} é.json")["process"], process)
            events = self.load(f"clfft-trace-{process}.json")["traceEvents"]
            self.assertEqual([e["name"] for e in events if e["ph"] == "X"], ["bake c2c:2:s:1"])

    def test_an_unwritable_file_costs_one_message(self):
        rounds = "for n in (2, 3, 4): bake(n); assert library.clfftTeardown() == 0"
        for variable in ("CLFFT_PROFILE", "CLFFT_TRACE"):
            for name, cause in (
                ("missing/file", "No such file or directory"),
                (".", "Is a directory"),
                ("/dev/full", "No space left on device"),
            ):
                with self.subTest(variable=variable, name=name):
                    self.assertEqual(
                        self.baking(rounds, **{variable: name}).stderr,
                        f"clFFT: cannot write {name}, which {variable} names: {cause}\n",
                    )

    def test_a_stream_or_an_open_file_keeps_its_text_and_gets_whole_reports(self):
        rounds = "for n in (2, 3): bake(n); library.clfftTeardown()"
        program = (sys.executable, "-c", BAKING + rounds, LIBRARY)
        for name, script in (
            ("/dev/stderr", 'echo before >log; "$@" 2>>log; echo after >>log'),
            ("/dev/stdout", '{ echo before; "$@"; echo after; } >log'),
            ("/dev/stdout", '{ echo before; "$@"; echo after; } | cat >log'),
            ("/dev/fd/7", '{ echo before >&7; "$@"; echo after >&7; } 7>log'),
            ("log", 'echo before >log; "$@" 2>>log; echo after >>log'),
        ):
            with self.subTest(name=name, script=script):
                names = {"CLFFT_PROFILE": name, "CLFFT_TRACE": name}
                done = self.run_program("sh", "-c", script, "sh", *program, **ON_SIMULATOR, **names)
                self.assertEqual(done.stderr, "")
                text = (self.folder / "log").read_text()
                self.assertRegex(text, r"(?s)\Abefore\n.*\nafter\n\Z")
                text, traces = text[len("before\n") : -len("after\n")], []
                while text:
                    report, end = json.JSONDecoder().raw_decode(text)
                    traces.append("traceEvents" in report)
                    text = text[end:].lstrip()
                self.assertEqual(traces, [True, False, True, False])

    def test_a_second_writer_leaves_the_first_ones_file_alone(self):
        child = f"os.system('{CLIENT} -x 4 >/dev/null')"
        done = self.baking(f"bake(2); library.clfftTeardown(); {child}", CLFFT_PROFILE="p.json")
        self.assertRegex(done.stderr, r"\AclFFT: cannot write p.json.*With %p or %r.*\n\Z")
        self.assertEqual([row["name"] for row in self.load("p.json")["transforms"]], ["c2c:2:s:1"])

    def test_a_forked_child_leaves_its_parents_report_and_trace_alone(self):
        done = self.baking(FORKING, CLFFT_PROFILE=1, CLFFT_TRACE="trace.json")
        self.assertEqual(done.stderr.count("clFFT profile"), 1)
        events = self.load("trace.json")["traceEvents"]
        self.assertEqual([e["name"] for e in events if e["ph"] == "X"], ["bake c2c:2:s:1"])

    def test_unloading_the_library_reports(self):
        unload = "_ctypes.dlclose(library._handle); print('end', file=sys.stderr)"
        done = self.baking(f"bake(2); {unload}", CLFFT_PROFILE=1)
        self.assertRegex(done.stderr, r"\AclFFT profile .+\n.+\nc2c:2:s:1 .+\nend\n\Z")
