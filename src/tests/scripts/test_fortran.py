"""That clfft.f90 says what the C headers say, and that its wrappers work."""

import re
import shutil
import unittest

from common import BUILD, ON_SIMULATOR, TESTS, ProgramTest

INCLUDE = TESTS.parent / "include"
MODULE = INCLUDE / "clfft.f90"
STRICT = ("-std=f2008", "-pedantic", "-Wall", "-Wextra", "-Werror", "-O2")

HEADERS = "".join((INCLUDE / f"clFFT{part}.h").read_text() for part in ("", ".ext", ".version"))
C = re.sub(r"/\*.*?\*/", "", HEADERS, flags=re.S)
FORTRAN = re.sub(r" &\n +", " ", re.sub(r" *!.*", "", MODULE.read_text()))

ENUMS = {name: body for body, name in re.findall(r"enum \w+ \{(.*?)\} (\w+);", C, re.S)}
STRUCTS = {name: body for body, name in re.findall(r"struct \w+ \{(.*?)\} (\w+);", C, re.S)}
FUNCTIONS = {
    name: (result, parameters)
    for result, name, parameters in re.findall(r"^CLFFTAPI (.+?) (\w+)\(([^;]*)\);", C, re.M)
}
POINTER = "type(c_ptr)"
TYPES = {
    **dict.fromkeys(("int", "cl_int", "cl_uint", *ENUMS), "integer(c_int)"),
    **dict.fromkeys(
        ("cl_device_id", "cl_context", "cl_command_queue", "cl_mem", "cl_event"), POINTER
    ),
    **{name: f"type({name})" for name in STRUCTS},
    "clfftPlanHandle": "integer(clfftPlanHandle)",
    "size_t": "integer(c_size_t)",
    "cl_long": "integer(c_int64_t)",
    "cl_ulong": "integer(c_int64_t)",
    "cl_float": "real(c_float)",
    "cl_double": "real(c_double)",
    "char": "character(kind=c_char)",
    "clfftObserver": "type(c_funptr)",
}


def c_variables(text):
    """The name and the type of each parameter or member, and whether it is a pointer to that."""
    text = re.sub(r"void\(CL_CALLBACK\* (\w+)\)\(.*?\)", r"clfftObserver \1", text)
    return [
        (name, base, bool(star))
        for base, star, name in re.findall(r"(\w+)(\*?) (\w+)(?=[,;]|$)", text)
    ]


def fortran_variables(body):
    """The type and the attributes of each variable, in the order of their declarations."""
    return {
        re.split(r"\W", name)[0]: declaration.split(", ")
        for declaration, names in re.findall(r"^ *(.+) :: (.+)", body, re.M)
        for name in names.split(", ")
    }


class InStep(unittest.TestCase):
    def test_every_function_has_an_interface_with_its_types(self):
        pattern = r"(\S+) function \w+\((.*)\) bind\(c, name='(clfft\w+)'\)((?s:.*?))end function"
        interfaces = {
            function: (result, names, body)
            for result, names, function, body in re.findall(pattern, FORTRAN)
        }
        self.assertEqual(len(FUNCTIONS), len(re.findall(r"^CLFFTAPI", C, re.M)))
        self.assertEqual(sorted(interfaces), sorted(FUNCTIONS))
        for function, (result, parameters) in FUNCTIONS.items():
            with self.subTest(function):
                fortran_result, names, body = interfaces[function]
                self.assertEqual(fortran_result, POINTER if "*" in result else TYPES[result])
                expected = c_variables(parameters)
                self.assertEqual(names, ", ".join(name for name, _, _ in expected))
                declared = fortran_variables(body)
                for name, base, is_pointer in expected:
                    kind, *attributes = declared[name]
                    passed = (kind, "value" in attributes)
                    if not (is_pointer and passed == (POINTER, True)):
                        self.assertEqual(passed, (TYPES[base], not is_pointer), name)

    def test_every_function_is_public_with_the_arguments_of_c(self):
        public = ", ".join(re.findall(r"^ *public :: (.+)", FORTRAN, re.M)).split(", ")
        self.assertLessEqual(set(FUNCTIONS), set(public))
        for function, (_, parameters) in FUNCTIONS.items():
            names = ", ".join(name for name, _, _ in c_variables(parameters))
            names = names.replace("capacity, text, needed", "text")
            self.assertIn(f"function {function}({names})", FORTRAN)

    def test_every_struct_has_its_members_in_order(self):
        self.assertEqual(len(STRUCTS), C.count("struct "))
        for struct, members in STRUCTS.items():
            (body,) = re.findall(rf"bind\(c\), public :: {struct}\n(.*?)end type", FORTRAN, re.S)
            self.assertEqual(
                [(name, kind) for name, (kind,) in fortran_variables(body).items()],
                [
                    (name, POINTER if star else TYPES[base])
                    for name, base, star in c_variables(members)
                ],
            )


@unittest.skipUnless(shutil.which("gfortran"), "gfortran is not installed")
class Compiled(ProgramTest):
    def build_and_run(self, *sources, **variables):
        libraries = (f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lclFFT", "-lOpenCL")
        self.run_program("gfortran", *STRICT, MODULE, *sources, *libraries)
        self.assertIn(f"{BUILD}/lib/libclFFT", self.run_program("ldd", "a.out").stdout)
        return self.run_program(self.folder / "a.out", **variables).stdout

    def test_every_constant_has_its_value(self):
        names = [name for body in ENUMS.values() for name in re.findall(r"(?:^|,)\s*(\w+)", body)]
        names += re.findall(r"^#define (\w+) \d", C, re.M)
        self.assertLessEqual({"CLFFT_SUCCESS", "ENDPLACE", "clfftVersionMinor"}, set(names))
        prints = "".join(f'printf("{name} %d\\n", {name});\n' for name in names)
        (self.folder / "values.c").write_text(
            f"#include <clFFT.ext.h>\n#include <stdio.h>\nint main(void) {{\n{prints}}}\n"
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
