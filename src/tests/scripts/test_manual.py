"""That the manual says what the headers and the examples say. test_examples.py runs its code."""

import re
import subprocess
import sys
import unittest

from common import ROOT
from pages import EXAMPLES, PAGES, blocks

HEADERS = re.sub(
    r"/\*.*?\*/",
    "",
    "".join(path.read_text() for path in (ROOT / "src" / "include").glob("clFFT*.h")),
    flags=re.S,
)
TEXTS = {page.name: page.read_text(encoding="utf-8") for page in PAGES if page.parent.name == "doc"}


def on_one_line(code):
    return " ".join(code.split()).replace("( ", "(")


PROTOTYPES = [on_one_line(text) for text in re.findall(r"^CLFFTAPI ([^;]*;)", HEADERS, re.M)]


def names_in(declarations):
    """The parameters of a prototype, or the members of a struct."""
    declarations = re.sub(r"void\(CL_CALLBACK\* (\w+)\)\(.*?\)", r"void* \1", declarations)
    return re.findall(r" (\w+)(?:\[\d\])?(?=[,;)])", declarations)


class Code(unittest.TestCase):
    def test_each_block_is_from_an_example_or_a_header(self):
        programs = [on_one_line(path.read_text("utf-8")) for path in EXAMPLES.glob("*.[cf]*")]
        found = blocks("c", "cpp", "fortran")
        self.assertTrue(found)
        for page, code in found:
            with self.subTest(page):
                line = on_one_line(code)
                is_excerpt = any(line in program for program in programs)
                is_prototypes = all(part in PROTOTYPES for part in re.split(r"(?<=;) ", line))
                self.assertTrue(is_excerpt or is_prototypes, code)

    def test_each_example_is_listed(self):
        index = (EXAMPLES / "README.md").read_text(encoding="utf-8")
        for path in EXAMPLES.iterdir():
            if path.suffix in (".c", ".cpp", ".f90", ".py"):
                self.assertIn(f"({path.name})", index)


class Figures(unittest.TestCase):
    def test_they_follow_from_the_saved_runs(self):
        subprocess.run([sys.executable, "-B", ROOT / "src/bench/figures.py", "--check"], check=True)


class Reference(unittest.TestCase):
    def test_each_function_has_a_section_that_explains_its_arguments(self):
        pages = TEXTS["api.md"] + TEXTS["timer.md"] + TEXTS["mpi.md"]
        sections = [on_one_line(text) for text in re.split(r"^#+ ", pages, flags=re.M)]
        self.assertEqual(len(PROTOTYPES), len(re.findall(r"^CLFFTAPI", HEADERS, re.M)))
        for prototype in PROTOTYPES:
            with self.subTest(prototype):
                (section,) = (text for text in sections if prototype in text)
                # api.md explains `plan` once, at its top.
                for name in set(names_in(prototype)) - {"plan"}:
                    self.assertIn(f"`{name}`", section)

    def test_each_member_of_a_struct_is_explained(self):
        structs = re.findall(r"typedef struct \w+ \{(.*?)\}", HEADERS, re.S)
        self.assertTrue(structs)
        everything = "".join(TEXTS.values())
        missing = [
            name for body in structs for name in names_in(body) if f"`{name}`" not in everything
        ]
        self.assertEqual(missing, [])

    def test_each_variable_has_a_section(self):
        source = (ROOT / "src" / "library" / "runtime" / "environment.cpp").read_text()
        self.assertEqual(
            set(re.findall(r"^## (\w+)", TEXTS["environment.md"], re.M)),
            set(re.findall(r'"(CLFFT_\w+)"', source)),
        )

    def test_each_name_in_the_manual_exists(self):
        known = set(re.findall(r"\w+", HEADERS))
        known |= {"clfftNotify"}  # the Fortran module's
        known |= {"clfftLocalMemSize"}  # exported, but in no header
        for page, text in TEXTS.items():
            with self.subTest(page):
                self.assertLessEqual(set(re.findall(r"\bclfft[A-Z]\w+\b(?!…)", text)), known)
