"""The library as a file: what it exports and needs, and how it loads."""

import re
import sys

from common import BUILD, LIBRARY, ProgramTest

CLFFT_2_12_2 = """
    InitSetupData Setup Teardown GetVersion CreateDefaultPlan CopyPlan BakePlan DestroyPlan
    GetPlanContext GetPlanPrecision SetPlanPrecision GetPlanScale SetPlanScale GetPlanBatchSize
    SetPlanBatchSize GetPlanDim SetPlanDim GetPlanLength SetPlanLength GetPlanInStride
    SetPlanInStride GetPlanOutStride SetPlanOutStride GetPlanDistance SetPlanDistance GetLayout
    SetLayout GetResultLocation SetResultLocation GetPlanTransposeResult SetPlanTransposeResult
    GetTmpBufSize SetPlanCallback EnqueueTransform LocalMemSize"""
ADDED = """
    GetStatusText GetLastErrorMessage GetPlanDescription SetPlanObserver GetCachePath
    GetCacheUsage ClearCache TunePlan CreatePlan GetPlanAxes GetPlanScaleDouble SetPlanScaleDouble
    GetPlanStorage SetPlanStorage EnqueueTransformAt EnqueueFilter GetFastLength
    GetTuningPath GetPlanAxisStart SetPlanAxisStart GetPlanWeights SetPlanWeights GetPlanResultForm
    SetPlanResultForm SetPlanIndexedCallback SetPlanCallbackData EnqueueFilterSpectrum
    GetPlanExponentSign SetPlanExponentSign GetPlanMemoryUsage SetPlanCallbackDataAt PackStrides
    TransformHost TransformHostPlanar SetHostFilter GetPlanEffort SetPlanEffort CalibrateDevice
    CreateFormula DestroyFormula SetFormulaLength SetFormulaArray GetFormulaArray
    SetFormulaScalar SetFormulaBuffer BakeFormula EnqueueFormula GetFormulaNames
    SetFormulaObserver GetFormulaDescription GetFormulaMemoryUsage
    CreateNufft DestroyNufft SetNufftSign SetNufftModeOrder SetNufftPoints SetNufftWeights
    EnqueueNufft GetNufftCorrection SetNufftObserver GetNufftDescription GetNufftMemoryUsage"""
TIMER = """
    Create Destroy Reset Attach Detach Start Stop AddEvent GetSeriesCount GetSeries GetSamples
    Summarize GetLastErrorMessage"""
MPI = "CreatePlan DestroyPlan GetBoxes GetGrid Transform GetTimes GetLastErrorMessage"

RELOAD = """
import _ctypes, ctypes, sys
opencl = ctypes.CDLL("libOpenCL.so.1")
opencl.clCreateContextFromType.restype = ctypes.c_void_p
context = ctypes.c_void_p(opencl.clCreateContextFromType(None, ctypes.c_ulong(1), None, None, None))
for teardown in (True, False, True):
    library = ctypes.CDLL(sys.argv[1])
    plan = ctypes.c_size_t()
    length = ctypes.byref(ctypes.c_size_t(2))
    assert library.clfftCreateDefaultPlan(ctypes.byref(plan), context, 1, length) == 0
    assert library.clfftBakePlan(plan, 0, None, None, None) == 0
    assert library.clfftDestroyPlan(None) == -37
    assert not teardown or library.clfftTeardown() == 0
    _ctypes.dlclose(library._handle)
    print(sys.argv[1] in open("/proc/self/maps").read())
"""


class Binary(ProgramTest):
    def symbols(self, library, which):
        return self.run_program("nm", "-D", which, "--format=just-symbols", library).stdout.split()

    def test_exports_exactly_the_interface(self):
        expected = {"clfft" + name for name in (CLFFT_2_12_2 + ADDED).split()}
        self.assertEqual(set(self.symbols(LIBRARY, "--defined-only")), expected)
        for file, prefix, names in (
            ("libStatTimer.so", "clfftTimer", TIMER),
            ("libclFFT_mpi.so", "clfftMpi", MPI),
        ):
            if prefix == "clfftTimer" or (BUILD / "lib" / file).exists():
                found = self.symbols(BUILD / "lib" / file, "--defined-only")
                self.assertEqual(set(found), {prefix + name for name in names.split()})

    def test_needs_only_opencl_1_2_and_the_runtime(self):
        dynamic = self.run_program("readelf", "-d", LIBRARY).stdout
        self.assertIn("soname: [libclFFT.so.2]", dynamic)
        needed = set(re.findall(r"Shared library: \[lib([^.]+)", dynamic))
        self.assertEqual(needed - {"stdc++", "gcc_s", "m", "c", "pthread"}, {"OpenCL"})
        versions = {
            name.partition("@")[2]
            for name in self.symbols(LIBRARY, "-u")
            if re.match("cl[A-Z]", name)
        }
        self.assertLessEqual(versions, {"", "OPENCL_1.0", "OPENCL_1.1", "OPENCL_1.2"})

    def test_a_c89_program_runs_and_exits_silently(self):
        done = self.run_program(BUILD / "bin" / "clfft-c89-program")
        self.assertEqual(done.stdout + done.stderr, "")

    def test_works_before_and_after_main_and_makes_no_call_of_its_own(self):
        done, tally = self.under_shim(BUILD / "bin" / "clfft-lifetime-program")
        steps = "".join(f"{when} 4 2\n" for when in ("constructor", "main", "atexit", "destructor"))
        self.assertEqual(
            done.stdout, f"calls 0\n{steps}calls {tally['calls'] + tally['releases']}\n"
        )
        self.assertEqual(done.stderr, "")

    def test_unloads_and_loads_again(self):
        done = self.run_program(sys.executable, "-c", RELOAD, LIBRARY)
        self.assertEqual(done.stdout + done.stderr, "False\n" * 3)
