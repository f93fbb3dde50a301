"""What the tests of whole programs share. CLFFT_BUILD_DIR names the build."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["CLFFT_BUILD_DIR"]).resolve()
TESTS = Path(__file__).resolve().parent.parent
ROOT = TESTS.parent.parent
VERSION = ".".join(re.findall(r" (\d+)\n", (ROOT / "src/include/clFFT.version.h").read_text()))
CLIENT = BUILD / "bin" / "clfft-client"
LIBRARY = (BUILD / "lib" / "libclFFT.so.2").resolve()
SHIM = BUILD / "lib" / "libclfft_shim.so"
PASS_LINE = "\n\n\t\tInternal Client Test *****PASS*****\n"

# Variables that choose Oclgrind, if there is one. It builds small kernels much faster than PoCL.
SIMULATOR = os.environ.get("CLFFT_OCLGRIND")
ON_SIMULATOR = (
    {"OCL_ICD_VENDORS": SIMULATOR, "OCLGRIND_BUILD_OPTIONS": "-cl-opt-disable"} if SIMULATOR else {}
)


class ProgramTest(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory(prefix="clfft-test-")
        self.addCleanup(directory.cleanup)
        self.folder = Path(directory.name)

    def run_program(self, *command, status=0, **variables):
        environment = {**os.environ, "CLFFT_CACHE_MIB": "0", "CLFFT_TUNING_PATH": "tuning"}
        environment.update({name: str(value) for name, value in variables.items()})
        done = subprocess.run(
            [str(word) for word in command],
            cwd=self.folder,
            env=environment,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        if status is not None:
            self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def client(self, flags, **options):
        return self.run_program(CLIENT, *flags.split(), **options)

    def assert_refused(self, flags, words, **options):
        done = self.client(flags, status=1, **options)
        self.assertRegex(done.stderr, r"\AclFFT error condition reported: [^\n]+\n\Z")
        self.assertIn(words, done.stderr)
        return done

    def under_shim(self, *command, **options):
        """Returns the process, and the shim's tally when it ended."""
        report = self.folder / "tally"
        done = self.run_program(*command, LD_PRELOAD=SHIM, SHIM_REPORT=report, **options)
        lines = (line.split() for line in report.read_text().splitlines())
        return done, {name: int(value) for name, value in lines}
