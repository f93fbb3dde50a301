"""clfft-client --compare, and the results files that it reads."""

import json
import os
import re
import shutil
from xml.etree import ElementTree

from common import TESTS, ProgramTest


class Comparison(ProgramTest):
    RELEASED = TESTS / "data" / "client-results-v1.json"

    def change_against(self, low, median, high):
        old = json.loads(self.RELEASED.read_text())
        old["results"][0]["timing"]["run"].update(
            median_low_us=low, median_us=median, median_high_us=high
        )
        (self.folder / "old.json").write_text(json.dumps(old, sort_keys=True))
        return json.loads(self.client("-x 16 --compare old.json --json --rounds 0").stdout)[
            "results"
        ][0]["comparison"]["change"]

    def test_only_changes_beyond_the_noise_count(self):
        self.assertEqual(self.change_against(1e-6, 1e-6, 1e-6), "slower")
        self.assertEqual(self.change_against(1e12, 1e12, 1e12), "faster")
        self.assertEqual(self.change_against(0, 1e12, 1e12), "within noise")

    def test_rounds_are_saved_read_and_plotted(self):
        sweep = "--sweep 2,4,16 -b 1 --rounds 2"
        old = json.loads(self.client(f"{sweep} --json").stdout)
        del old["results"][2]
        for result, factor in zip(old["results"], (1e-4, 1e4)):
            self.assertEqual(result["timing"]["rounds"]["count"], 2)
            result["timing"]["rounds"]["yardstick_hz"] *= factor
        (self.folder / "old.json").write_text(json.dumps(old))
        done = self.client(f"{sweep} --compare old.json --json --plot plot.svg")
        results = json.loads(done.stdout)["results"]
        self.assertIsNone(results[2]["comparison"])

        def cost(timing):
            rounds = timing["rounds"]
            return timing["run"]["median_us"] * rounds["median_ratio"] * rounds["yardstick_hz"]

        for before, now, change in zip(old["results"], results, ("slower", "faster")):
            self.assertEqual(now["comparison"]["change"], change)
            ratio = cost(now["timing"]) / cost(before["timing"])
            self.assertAlmostEqual(now["comparison"]["time_ratio"] / ratio, 1)
        plot = ElementTree.parse(self.folder / "plot.svg").getroot()
        self.assertIn("baseline", plot.itertext())
        lines = [line.attrib["points"].split() for line in plot.iterfind("{*}polyline")]
        self.assertEqual([len(points) for points in lines], [3, 3, 2])

        self.assertIn("a fixed kernel took", self.client("2 --compare old.json --rounds 1").stdout)
        self.assertIn("without rounds", self.client("2 --compare old.json --rounds 0").stdout)
        for name, value in (("yardstick_hz", 0), ("median_ratio", "1"), ("error", -1)):
            rounds = {"count": 2, "yardstick_hz": 1, "median_ratio": 1, "error": 0, name: value}
            old["results"][0]["timing"]["rounds"] = rounds
            (self.folder / "old.json").write_text(json.dumps(old))
            self.assert_refused("--compare old.json", name)

    def test_version_1_opens_and_keeps_its_fields(self):
        def fields(value):
            if isinstance(value, list) and value:
                return fields(value[0])
            items = value.items() if isinstance(value, dict) else ()
            return {f"{key}/{rest}" for key, child in items for rest in fields(child)} | {""}

        shutil.copy(self.RELEASED, self.folder / "old.json")
        now = json.loads(self.client("-x 16 --compare old.json --json --rounds 1").stdout)
        old = json.loads(self.RELEASED.read_text())
        self.assertLessEqual(fields(old), fields(now))
        self.assertAlmostEqual(
            now["results"][0]["comparison"]["old_median_us"],
            old["results"][0]["timing"]["run"]["median_us"],
        )
        self.assertIn("has no c2c:4:s:1", self.client("-x 4 --compare old.json --rounds 0").stdout)

    def test_whole_numbers_may_have_a_point(self):
        old = json.loads(self.RELEASED.read_text(), parse_int=float)
        (self.folder / "old.json").write_text(json.dumps(old))
        self.assertIn("Time change: ", self.client("-x 16 --compare old.json --rounds 0").stdout)

    def test_other_files_are_refused(self):
        for text, words in {
            "": "parse error",
            "[1]": "not usable",
            '{"format": "clfft-client", "format_version": 2}': "newer client",
            '{"results": [{}], "format": "clfft-client", "format_version": 2}': "newer client",
            '{"results": [1], "format": "clfft-client", "format_version": 1}': "timing is missing",
        }.items():
            (self.folder / "old.json").write_text(text)
            self.assert_refused("--compare old.json", words)

    def test_files_beyond_the_limits_are_refused_in_a_short_line(self):
        good = self.RELEASED.read_text()

        def with_field(name, value):
            return re.sub(f'"{name}": [^,]*', f'"{name}": {value}', good, count=1)

        long_text = json.dumps("x" * 100_000)
        cases = [
            (with_field("format", "[" * 100_000 + "]" * 100_000), "32 levels"),
            (with_field("lengths", '{"a":' * 100_000), "32 levels"),
            (json.dumps({str(key): 0 for key in range(200_000)}), "100,000 values"),
            (with_field("batch", [0] * 200_000), "100,000 values"),
            (with_field("batch", [{}] * 20_000), "10,000 objects"),
            (with_field("format", "[" * 31 + "]" * 31), "format is [[["),
            (" " * (17 << 20) + good, "16 MiB"),
            (with_field("format", long_text), "its format is"),
            (with_field("median_us", long_text), "median_us is"),
            (long_text[:-1], "parse error at line 1"),
            (with_field("median_us", "9" * 100_000), "overflow"),
            (with_field("median_low_us", -1), "median_low_us of -1"),
            (with_field("format_version", 2**32 + 1), "4294967297, from a newer client"),
        ]
        cases += [(with_field("median_us", x), "no time") for x in (0, -1, 1e-320, 1e300)]
        cases += [(with_field("median_us", x), "median_us is") for x in ("null", "true")]
        cases += [(with_field("format_version", x), "format_version") for x in (0, -1, 1.5, "true")]
        for number, (text, words) in enumerate(cases):
            with self.subTest(number):
                (self.folder / "old.json").write_text(text)
                self.assertLess(len(self.assert_refused("--compare old.json", words).stderr), 200)
        os.truncate(self.folder / "old.json", (1 << 30) + 1)
        self.assert_refused("--compare old.json", "larger than 1 GiB")

    def test_the_limits_leave_room_for_long_sweeps_and_names(self):
        old = json.loads(self.RELEASED.read_text())
        timed = old["results"][0]
        old["results"] = [{**timed, "timing": None}] * 30_000 + [timed]
        old["device"] = "\x1b" + "é" * 100_000
        (self.folder / "old.json").write_text(json.dumps(old, indent=2))
        self.assertGreater((self.folder / "old.json").stat().st_size, 16 << 20)
        text = self.client("-x 16 --compare old.json --rounds 0").stdout
        self.assertIn("Time change: ", text)
        self.assertRegex(text, r"measured on  é{39}\.\.\.\n")
