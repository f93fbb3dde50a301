"""clfft-client --doctor and --self-test, on sound and faulty drivers."""

import re
import shutil
import signal
from pathlib import Path

from common import BUILD, LIBRARY, ON_SIMULATOR, ROOT, SIMULATOR, ProgramTest


class MockDriverTest(ProgramTest):
    def install(self, *faults):
        for fault in faults:
            library = self.folder / f"{fault}.so"
            shutil.copy(BUILD / "lib" / "libclfft_mock_driver.so", library)
            (self.folder / f"{fault}.icd").write_text(f"{library}\r\n")


class Drivers(MockDriverTest):
    def test_the_doctor_names_each_faulty_driver(self):
        self.install("crash", "hang", "wrong")
        (self.folder / "absent.icd").write_text("libabsent.so\n")
        text = self.assert_refused(
            "--doctor --time-limit 3", "crash.icd", OCL_ICD_VENDORS=self.folder
        ).stdout
        self.assertRegex(text, r"libabsent.so\n  offers no device.*No such file")
        self.assertRegex(
            text, r"crash.so\n  the driver crashes \(Aborted\) while listing its platforms"
        )
        self.assertRegex(text, r"hang.so\n  Mock hangs for over 3 s while compiling")
        self.assertRegex(text, r"wrong.so\n  Mock computes wrongly")

    def test_the_doctor_passes_a_working_driver_and_advises_without_one(self):
        self.assertIn(" works: error ", self.client("--doctor").stdout)
        done = self.assert_refused(
            "--doctor", "no OpenCL device works", OCL_ICD_VENDORS=self.folder
        )
        # Python's advice is the one that scripts/try-pip follows.
        source = (ROOT / "src/python/clfft/_queues.py").read_text()
        commands = re.findall(r"^    (?:sudo|conda|pip|export) .*\n", source, re.MULTILINE)
        self.assertEqual(re.findall(r"^    .*\n", done.stdout, re.MULTILINE), commands)
        self.assertIn("pocl-opencl-icd", done.stdout)
        self.assert_refused("-x 4", "--doctor", OCL_ICD_VENDORS=self.folder)

    def working_driver(self):
        return SIMULATOR or next(Path("/etc/OpenCL/vendors").glob("*.icd")).read_text().strip()

    def test_the_doctor_agrees_with_the_loader(self):
        (self.folder / "empty").mkdir()
        (self.folder / "my.icd").write_text(self.working_driver())
        for variables in (
            {"OCL_ICD_VENDORS": "./my.icd"},
            {"OCL_ICD_VENDORS": "my.icd"},
            {"OCL_ICD_VENDORS": "."},
            {"OCL_ICD_VENDORS": "empty", "OCL_ICD_FILENAMES": self.working_driver()},
        ):
            with self.subTest(variables):
                options = {**ON_SIMULATOR, **variables}
                status = self.client("-x 2", status=None, **options).returncode
                text = self.client("--doctor", status=status, **options).stdout
                self.assertIn(" works: error ", text)
                self.assertEqual("the loader does not find it" in text, status == 1)

    def test_the_doctor_quotes_the_dynamic_linker(self):
        (self.folder / "runtime.c").write_text("int newer;")
        (self.folder / "runtime.map").write_text("GLIBCXX_9.9 { newer; };")
        (self.folder / "driver.c").write_text("extern int newer; int* used = &newer;")
        for words in (
            "runtime.c -o runtime.so -Wl,-soname=libstdc++.so.6,--version-script=runtime.map",
            "driver.c runtime.so -o driver.so",
        ):
            self.run_program("cc", "-shared", "-fPIC", *words.split())
        done = self.client("--doctor", status=1, OCL_ICD_VENDORS=self.folder / "driver.so")
        self.assertRegex(done.stdout, r"libstdc\+\+.*GLIBCXX_9.9' not found")

    def test_a_wrong_result_is_a_failure(self):
        self.install("wrong")
        done = self.assert_refused(
            "-g -x 16", "wrong result", OCL_ICD_VENDORS=self.folder / "wrong.so"
        )
        self.assertIn("*****FAIL*****", done.stdout)


class SelfTest(MockDriverTest):
    def report_on(self, fault, status):
        self.install(fault)
        self.client(
            "--self-test --fill 1", status=status, OCL_ICD_VENDORS=self.folder / f"{fault}.so"
        )
        return (self.folder / "clfft-self-test.txt").read_text()

    def test_a_working_device_passes_and_is_described(self):
        done = self.client("--self-test --cases 2 --fill 1 --report r.txt")
        self.assertIn("2 passed, 0 failed, 0 skipped", done.stdout)
        report = (self.folder / "r.txt").read_text()
        for words in (str(LIBRARY), "CLFFT_CACHE_MIB=0", "largest buffer", "radices", "of copy"):
            self.assertIn(words, report)
        self.assertEqual(len(re.findall(r"^pass, error \d", report, re.MULTILINE)), 2)
        self.assert_refused("--self-test --report missing/r.txt", "cannot write")
        self.assert_refused("--report r.txt", "needs --self-test")

    def test_every_case_notices_a_wrong_result(self):
        report = self.report_on("wrong", 1)
        doubles = report.count(" --double")
        cases = report.count("\nCase ") - doubles
        self.assertGreater(cases, 25)
        self.assertEqual(len(re.findall(r"^FAIL, error ", report, re.MULTILINE)), cases)
        self.assertIn(f"0 passed, {cases} failed, {doubles} skipped", report)

    def test_goes_on_after_an_error(self):
        report = self.report_on("refuses", 1)
        cases = report.count("\nCase ")
        self.assertEqual(report.count("CLFFT_OUT_OF_RESOURCES"), cases)
        self.assertIn(f"0 passed, {cases} failed", report)

    def test_a_crash_leaves_the_name_of_its_case(self):
        report = self.report_on("dies", -signal.SIGABRT)
        self.assertIn("Device: Mock", report)
        self.assertRegex(
            report, r"\nCase 1 of \d+: -x 16 -b 3\n(?s:.*)radices(?s:.*)Running case 1\n\Z"
        )
