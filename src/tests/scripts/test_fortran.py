"""That clfft.f90 says what the C headers say, and that its wrappers work."""

import re
import shutil
import sys
import unittest

from common import BUILD, ON_SIMULATOR, ROOT, TESTS, ProgramTest

INCLUDE = TESTS.parent / "include"
MODULE = INCLUDE / "clfft.f90"
STRICT = ("-std=f2008", "-pedantic", "-Wall", "-Wextra", "-Werror", "-O2")

HEADERS = "".join((INCLUDE / f"clFFT{part}.h").read_text() for part in ("", ".ext", ".version"))
C = re.sub(r"/\*.*?\*/", "", HEADERS, flags=re.S)
ENUMS = re.findall(r"enum \w+ \{(.*?)\}", C, re.S)


class Generated(ProgramTest):
    def test_the_module_is_current(self):
        self.run_program(sys.executable, ROOT / "scripts/make-fortran", "--check")

    def test_a_change_to_a_header_is_noticed(self):
        include = shutil.copytree(INCLUDE, self.folder / "src/include")
        (self.folder / "scripts").mkdir()
        script = shutil.copy(ROOT / "scripts/make-fortran", self.folder / "scripts")
        header = (INCLUDE / "clFFT.ext.h").read_text()
        for changed, words in (
            (header + "clfftStatus clfftNew(size_t* count);", "run scripts/make-fortran"),
            (header + "clfftStatus clfftNew(short count);", "no rule for 'short count'"),
            (header + "extern int clfftNew;", "no rule for this declaration"),
            (header.replace("limitBytes", "most"), "clfftGetCacheUsage.limitBytes"),
        ):
            with self.subTest(words):
                (include / "clFFT.ext.h").write_text(changed)
                done = self.run_program(sys.executable, script, "--check", status=1)
                self.assertIn(words, done.stderr)


@unittest.skipUnless(shutil.which("gfortran"), "gfortran is not installed")
class Compiled(ProgramTest):
    def build_and_run(self, *sources, **variables):
        libraries = (f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lclFFT", "-lOpenCL")
        self.run_program("gfortran", *STRICT, MODULE, *sources, *libraries)
        self.assertIn(f"{BUILD}/lib/libclFFT", self.run_program("ldd", "a.out").stdout)
        return self.run_program(self.folder / "a.out", **variables).stdout

    def test_every_constant_has_its_value(self):
        names = [name for body in ENUMS for name in re.findall(r"(?:^|,)\s*(\w+)", body)]
        names += re.findall(r"^#define (\w+) \d", C, re.M)
        self.assertLessEqual({"CLFFT_SUCCESS", "ENDPLACE", "clfftVersionMinor"}, set(names))
        prints = "".join(f'printf("{name} %d\\n", {name});\n' for name in names)
        (self.folder / "values.c").write_text(
            f"#include <clFFT.nufft.h>\n#include <stdio.h>\nint main(void) {{\n{prints}}}\n"
        )
        self.run_program("cc", f"-I{INCLUDE}", "values.c", "-o", "values")
        prints = "".join(f"print '(a, i0)', '{name} ', {name}\n" for name in names)
        (self.folder / "values.f90").write_text(f"use clfft\nimplicit none\n{prints}end\n")
        self.assertEqual(
            self.build_and_run("values.f90"), self.run_program(self.folder / "values").stdout
        )

    def test_the_wrappers(self):
        sources = (TESTS / "../../examples/opencl.f90", TESTS / "programs/fortran_program.f90")
        cache = {"CLFFT_CACHE_PATH": self.folder / "my cache", "CLFFT_CACHE_MIB": 3}
        self.assertEqual(self.build_and_run(*sources, **cache, **ON_SIMULATOR), "all as expected\n")
