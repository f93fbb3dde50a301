"""The examples and the commands of the manual, on an installed tree."""

import re
import shutil

from installed_tree import HAS_FORTRAN, HAS_MPI, InstalledTree
from pages import EXAMPLES, blocks

LACKING = ["distributed"] * (not HAS_MPI) + ["spectrum"] * (not HAS_FORTRAN)


def comparable(output):
    """Without what differs between devices: the sign of a zero, and the size of a rounding error.
    A program fails if its error is beyond its bound."""
    output = re.sub(r"error +\d\.\d[eE][-+]\d\d", "error", output)
    return re.sub(r"-0i", "+0i", output)


class Examples(InstalledTree):
    def test_each_passes_and_prints_what_the_manual_shows(self):
        self.build_examples()
        programs = {
            path.stem
            for path in EXAMPLES.glob("*.[cf]*")
            if re.search(r"^(int main|program )", path.read_text(), re.M)
        }
        done = self.run_program("ctest", "--output-on-failure")
        self.assertIn(f"0 tests failed out of {len(programs) - len(LACKING)}", done.stdout)
        pictures = {"blur": b"320 400", "matched_filter": b"385 96", "deconvolve": b"288 80"}
        pictures |= {"channeliser": b"128 96", "refocus": b"576 96"}
        for name, size in pictures.items():
            self.assertEqual((self.folder / f"{name}.pgm").read_bytes().split(b"\n")[1], size)

        for path in EXAMPLES.glob("*.[ch]*"):
            shutil.copy(path, self.folder)
        commands = [
            (page, *text.split("\n", 1))
            for page, block in blocks("console")
            for text in re.split(r"^\$ ", block, flags=re.M)[1:]
        ]
        self.assertTrue(commands)
        for page, command, shown in commands:
            if not any(f"./{name}" in command for name in LACKING):
                with self.subTest(f"{page}: {command}"):
                    self.check_command(command, shown)

    def check_command(self, command, shown):
        done = self.run_program(
            *("sh", "-c", command),
            PKG_CONFIG_LIBDIR=self.libraries / "pkgconfig",
            LD_LIBRARY_PATH=self.libraries,
        )
        self.assertEqual(done.stderr, "")
        depends_on_the_device = "#" in command
        if not depends_on_the_device:
            self.assertEqual(comparable(done.stdout), comparable(shown))
