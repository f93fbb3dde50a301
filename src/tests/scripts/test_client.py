"""clfft-client, as people and their scripts use it."""

import csv
import io
import json
import math
import os
import pty
import re
import subprocess
from xml.etree import ElementTree

from common import CLIENT, LIBRARY, ON_SIMULATOR, PASS_LINE, TESTS, VERSION, ProgramTest


class Flags(ProgramTest):
    def result(self, flags):
        return json.loads(self.client(f"--json {flags}").stdout)["results"][0]

    def test_names_its_device_and_library_and_passes(self):
        done = self.client("-v -a --platform 0 --device 0 --printChosen -x 13 --explain")
        self.assertIn(
            f"clFFT client API version: {VERSION}\nclFFT runtime version: {VERSION}\n", done.stdout
        )
        self.assertRegex(done.stdout, r"Device: +\S")
        self.assertIn(str(LIBRARY), done.stdout)
        self.assertIn("radices 13", done.stdout)
        self.assertTrue(done.stdout.endswith(PASS_LINE))
        self.assertEqual(done.stderr, "")

    def test_the_manual_and_the_completion_know_every_flag(self):
        flags = set(
            re.findall(r"^  (?:-\w \[ )?(--[\w-]+)", self.client("-h").stdout, re.MULTILINE)
        )
        self.assertGreater(len(flags), 40)
        manual = (TESTS.parent / "client" / "clfft-client.1").read_text().replace("\\-", "-")
        self.assertEqual(set(re.findall(r"--\w[\w-]*", manual)), flags)

        def completions(*words):
            script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _clfft_client; echo ${COMPREPLY[*]}"""
            source = TESTS.parent / "client" / "clfft-client.bash"
            return set(
                self.run_program("bash", "-c", script, source, CLIENT, *words).stdout.split()
            )

        self.assertEqual(completions("--"), flags)
        self.assertEqual(completions("--kind", "dst"), {"dst1", "dst2", "dst3", "dst4"})

    def test_help_and_clinfo_only_print(self):
        self.assertIn("--outLayout", self.client("-h").stdout)
        self.assertRegex(self.client("-i").stdout, r"Platform 0: .*\n  Device 0: ")

    def test_strides_of_zero_are_packed(self):
        real = self.result("-x 6 -y 4 -b 2 --inLayout 5 --outLayout 3 --double --verify")
        self.assertEqual(real["case"], "r2c:6x4:d:2")
        settings = real["transform"]
        self.assertEqual((settings["in_strides"], settings["in_distance"]), ([1, 8], 32))
        self.assertEqual((settings["out_strides"], settings["out_distance"]), ([1, 4], 16))
        self.assertTrue(0 < real["verify_error"] < 1e-15)
        in_place = self.result("-x 4 -z 3 --isX 2 --inv")["transform"]
        self.assertEqual((in_place["lengths"], in_place["out_strides"]), ([4, 1, 3], [2, 8, 8]))
        self.assertEqual(in_place["direction"], "backward")

    def test_the_check_holds_for_other_layouts(self):
        for flags in (
            "-x 9 -y 2 -o --inLayout 4 --outLayout 5 --osX 3 --osY 40",
            "-x 8 -b 5 -o --iD 2 --outLayout 2 --oD 11",
        ):
            self.assertIn(PASS_LINE, self.client(flags).stdout)

    def test_runs_checks_and_times_integers_over_their_whole_range(self):
        for flags, case in (
            ("--kind r2c -x 9 -b 3 --skip-in 1 --integers uint8", "r2c:9:s:3:integers=uint8"),
            ("c2c:8:h:2:integers=int8", "c2c:8:h:2:integers=int8"),
        ):
            done = self.client(f"--json --verify -o -p 9 --rounds 1 {flags}", **ON_SIMULATOR)
            result = json.loads(done.stdout)["results"][0]
            self.assertEqual((result["case"], result["passed"]), (case, True))
            self.assertEqual(result["transform"]["integers"], case.split("=")[1])
            self.assertTrue(100 < result["timing"]["output_rms"] < 1000)
        self.assert_refused("8 --integers int8", "--integers needs -o")
        self.assert_refused("8 -o --integers int64", '"int64" is not one of the integer types')

    def test_runs_checks_and_times_the_added_kinds(self):
        for flags, case in (
            ("--kind dct1xdst1xdct3 --shape 5x6x7", "dct1xdst1xdct3:5x6x7:s:1"),
            (
                "--kind dst4xbatchxdct2 --shape 5x2x3x4 -o --skip-out 3",
                "dst4xbatchxdct2:5x2x3x4:s:1",
            ),
            ("--kind rlconv -x 20 --filter 5 --origin 2", "rlconv:20:s:1:filter=5:origin=2"),
            ("--kind corr -x 6 -y 4 --double", "corr:6x4:d:1"),
            ("--kind c2r -x 20 --stored-in 5 --skip-in 3 --storage half", "c2r:20:h:1:in=5"),
            ("--kind r2cxdct2 --shape 6x5 --reverse-in 0x1x1 -b 2", "r2cxdct2:6x5:s:2"),
            ("-x 9 --start-out 5 --weigh-out 1", "c2c:9:s:1:outstart=5:outweights=1"),
            ("r2c:16:s:2:inweights=1:form=power -o", "r2c:16:s:2:inweights=1:form=power"),
            ("r2c:6x5:s:2:spectrum=whole -o", "r2c:6x5:s:2:spectrum=whole"),
            ("--kind r2c -x 10 -b 3 --spectrum whole", "r2c:10:s:3:spectrum=whole"),
            ("--kind lconv -x 9 --filter 3 --start-in 2 --inv", "lconv:9:s:1:filter=3:instart=2"),
            (
                "--kind rcorrxbatch --shape 8x3 --filter 2x3 --stored-in 0x1 -o --reverse-out 1",
                "rcorrxbatch:8x3:s:1:in=0x1:filter=2x3",
            ),
        ):
            done = self.client(f"--json --verify -p 9 --rounds 1 {flags}", **ON_SIMULATOR)
            result = json.loads(done.stdout)["results"][0]
            self.assertEqual((result["case"], result["passed"]), (case, True))
            self.assertTrue(0.01 < result["timing"]["output_rms"] < 100)
        self.assert_refused("--kind dct5", '"dct5" is not one of the kinds')
        self.assert_refused("4x4 --kind dct2xr2c", "r2c must come first")
        self.assert_refused("--spectrum whole", "needs --kind r2c")
        self.assert_refused("--start-out -4", "the length less 4")
        self.assert_refused("--filter 3x3", "more entries than 1024 has axes")
        self.assert_refused("--kind dct2 --inv -x 2", "do not run backward")

    def test_32_axes_run_with_a_batch_on_top(self):
        shape = "--shape 4x3x" + "1x" * 29 + "2"
        for flags in ("", "-b 3", "--kind r2c -b 2 -o", "--kind dct2", "--kind c2cxbatchxc2c -b 2"):
            with self.subTest(flags):
                done = self.client(f"{shape} --verify {flags}", **ON_SIMULATOR)
                self.assertIn(PASS_LINE, done.stdout)
        self.assert_refused(f"{shape}x2", "1 to 32 axes, not 33")
        self.assert_refused(f"{shape} --kind dct2xbatchxdct2 -b 2", "no room for a batch")

    def test_tunes_only_when_asked(self):
        self.client("-x 4")
        self.assertFalse((self.folder / "tuning").exists())
        text = self.client("-x 4 --tune").stdout
        self.assertIn(PASS_LINE, text)
        self.assertRegex(
            text,
            r"Tuning: +c2c:4:s:1, 1 of 1 \.*\n"
            r"Gain: +(none|[\d.]+ times as fast).*, after [\d.]+ s of tuning\n",
        )
        file = re.findall(r"Saved in: +(.*)", text)[0]
        self.assertIn(" dft=4:1:1 => cut=1 ; ", (self.folder / file).read_text())

    def test_tuning_measures_its_gain_and_names_the_librarys_file(self):
        def tune(**places):
            done = self.client("-x 16 --tune --json", **ON_SIMULATOR, **places)
            self.assertIn("Tuning: ", done.stderr)
            report = json.loads(done.stdout)
            tuning = report["results"][0]["tuning"]
            self.assertGreater(min(tuning["tuning_ms"], tuning["gain"]), 0)
            self.assertIn("dft=16:1:1 => ", (self.folder / tuning["file"]).read_text())
            return report["device"], self.folder / tuning["file"]

        device, usual = tune()
        exact = usual.rename(usual.with_name(f"{device}.tuning"))
        self.assertEqual(tune()[1], exact)
        _, file = tune(CLFFT_TUNING_PATH="", HOME=self.folder, XDG_DATA_HOME="")
        self.assertTrue(file.is_relative_to(self.folder))

    def test_calibrates_and_names_the_file(self):
        text = self.client("--calibrate", **ON_SIMULATOR, OCLGRIND_GLOBAL_MEM_SIZE=2**20).stdout
        for label in ("Memory", "Cache", "Launch", "Single", "Double", "Local", "Plans"):
            self.assertRegex(text, rf"\n{label}: +\w")
        (file,) = re.findall(r"Saved in: +(.*), after", text)
        self.assertIn("\ncalibration units=", (self.folder / file).read_text())
        self.assert_refused("--calibrate --tune", "exclude each other")
        self.assert_refused("--calibrate --json", "only to running transforms")

    def test_checks_and_times_a_nufft(self):
        text = self.client("12x10 --nufft 10^3 --tolerance 1E-3 -b 2 -p 2 --explain").stdout
        errors = re.findall(r"\nType [12]: .* error (.*)", text)
        self.assertEqual([1e-6 < float(error) <= 2e-3 for error in errors], [True, True])
        self.assertIn("points 1000, grid", text)
        self.assert_refused("8 --nufft 9 --tolerance 0,001", "such as 1e-5")
        self.assert_refused("8 --nufft 9 --kind r2c", "exclude each other")
        self.assert_refused("8 --tolerance 1e-3", "needs --nufft")

    def test_dumps_kernels(self):
        self.client("-x 13 -d")
        self.assertEqual(
            [file.name for file in self.folder.iterdir()], ["clfft.kernel.Stockham1.cl"]
        )

    def test_bad_flags_are_refused_in_one_line(self):
        for flags, words in {
            "--bogus": "--bogus",
            "stray": '"stray" is not a size',
            "-x -4": '--lenX is "-4"',
            "-x 0": "1 or more",
            "-b 1e3": "--batchSize",
            "-x 99999999999999999999": "too large",
            "-x 4294967296 -y 4294967296": "overflows",
            "-x 1000000000000": "the device has",
            "--inLayout 6": "at most 5",
            "--inLayout 5": "do not pair",
            "-p 999999999999": "at most",
            "-g -c": "exclude each other",
            "--json --csv": "exclude each other",
            "--sweep 8 -x 8": "exclude each other",
            "--platform 99": "no platform 99",
            "--device 99": "no device 99",
            "--sweep 16,,32": "whole number",
            "--sweep 32..16": "rising range",
            "--sweep 2^4..64": "rising range",
            "--sweep 2^64": "too large",
            "--sweep 1..99999999999": "more than",
            "--sweep 2x2x0": "a length",
            "--plot missing/plot.svg": "cannot write",
            "--trace t.json -p 1": "-p of 2",
            "--compare missing.json": "cannot read",
            "--compare .": "cannot read",
        }.items():
            with self.subTest(flags):
                self.assert_refused(flags, words)


class Files(ProgramTest):
    def shell(self, script, **options):
        command = ("sh", "-c", script.replace("client", '"$0" 2 -p 2 --rounds 0'), CLIENT)
        return self.run_program(*command, **ON_SIMULATOR, **options)

    def test_one_file_for_two_purposes_is_refused(self):
        self.shell("client --json >b.json; ln -s b.json soft; ln b.json hard; ln -s new dangling")
        baseline = (self.folder / "b.json").read_text()
        for script in (
            "client --compare b.json --plot b.json",
            "client --compare b.json --trace ./b.json",
            "client --compare soft --trace hard",
            "client --compare b.json --trace b.json 7>>b.json",
            "client --compare b.json --json >>b.json",
            "client --json --plot soft >>b.json",
            "client --trace new --plot $PWD/new",
            "client --trace new --plot dangling",
            "CLFFT_PROFILE=b.json client --compare b.json",
            "CLFFT_TRACE=new client --trace new",
            '"$0" --self-test --cases 1 --compare b.json --report b.json',
        ):
            with self.subTest(script):
                self.assertIn("are the same file", self.shell(script, status=1).stderr)
                self.assertEqual((self.folder / "b.json").read_text(), baseline)
                self.assertFalse((self.folder / "new").exists())
        self.shell("client --trace /dev/null --plot /dev/null")

    def test_the_tuning_file_is_no_output(self):
        self.shell("client --tune")
        self.assertIn("the tuning file", self.shell("client --plot tuning/*", status=1).stderr)

    def test_a_log_is_continued(self):
        for script, middle in (
            ("client --trace /dev/stderr --plot log 2>&1", "traceEvents.*<svg.*PASS"),
            ("client --plot /dev/fd/7 7>&1 >/dev/null", "<svg"),
            ('"$0" --self-test --cases 1 --report /dev/stdout', "clfft-client self-test"),
        ):
            with self.subTest(script):
                self.shell(f"{{ echo before; {script}; echo after; }} >log")
                text = (self.folder / "log").read_text()
                self.assertRegex(text, rf"(?s)\Abefore\n.*{middle}.*\nafter\n\Z")


class TypedInput(ProgramTest):
    def results(self, *words):
        done = self.run_program(CLIENT, *words, "--json", "--rounds", 0, **ON_SIMULATOR)
        return json.loads(done.stdout)["results"]

    def test_spellings_mean_the_same_as_the_plain_form(self):
        for plain, spellings in {
            "-x 8": ("-x 2^3", "-x 2**3", "-x=8", "-X 8", "--x 8", "--lenx 8", "8", "--size 8"),
            "-x 4 -y 2": ("4x2", "4X2", "4,2", "4*2", "4\u00d72", "2^2x2", "--shape (4,2)"),
            "-x 4 --inv": ("4 --inverse", "4 --backward", "4 -inv", "4 --INV"),
            "-x 4 --inLayout 5 --outLayout 3": (
                "4 --kind R2C",
                "4 --kind rfft",
                "4 --r2c",
                "4 --in-layout real --out_layout Hermitian",
            ),
            "-x 4 -b 2 -o --double": (
                "4 --batch 2 --out-of-place --precision Double",
                "-ob2 -x4 --dou",
                "c2c:4:d:2 -o",
            ),
            "--shape 4x2 --kind dct2xdst2": ("4x2 --kind DCT2,DST-2", "4x2 --kind=DCT2XDST2"),
        }.items():
            expected = self.results(*plain.split())[0]["transform"]
            for typed in spellings:
                with self.subTest(typed):
                    self.assertEqual(self.results(*typed.split())[0]["transform"], expected)

    def test_a_bare_size_is_timed(self):
        self.assertIn("Execution wall time", self.client("4x2", **ON_SIMULATOR).stdout)

    def test_clffts_flags_win_a_tie_between_abbreviations(self):
        self.assert_refused("--pl 99", "no platform 99")
        self.assert_refused("--do --precision single", "--double")
        self.assertIn("clFFT client API version", self.client("--ver --cache-info").stdout)

    def test_other_ambiguous_abbreviations_name_the_candidates(self):
        for typed, candidates in {
            "--re": "--reverse-in or --reverse-out or --report",
            "--sto": "--stored-in or --stored-out or --storage",
            "--for": "--forward or --form",
            "--pre": "--precision or --precompile",
            "--in": "--inLayout or --inPlace or --inv or --integers",
        }.items():
            self.assert_refused(typed, f'"{typed}" could be {candidates}\n')
        self.assert_refused("--rep r.txt", "--report needs --self-test")

    def test_ranges_of_several_axes(self):
        for sweep, sizes in {
            "2x2..6x6:2": "2x2 4x4 6x6",
            "2^1X2^1x2..2^2x2^2x2": "2x2x2 4x4x2",
            "2x1..6x3:2x1": "2x1 4x2 6x3",
            "2..3x2..4:2": "2x2 2x4 3x2 3x4",
        }.items():
            results = self.results("--sweep", sweep, "-b", 1, "-p", 1)
            self.assertEqual([r["case"].split(":")[1] for r in results], sizes.split())

    def test_errors_name_the_word_and_the_right_form(self):
        for flags, (word, form) in {
            "-x 64x64": ('"64x64"', "--shape 64x32"),
            "-x 4k": ('"4k"', "2^10"),
            "1,024": ('"1,024"', "write 1024"),
            "--shape 8xeight": ('"eight"', "64x32"),
            "64 32": ('"32"', "write 64x32"),
            "--sahpe 8": ('"--sahpe"', "is not a flag; --help lists them"),
            "\u2013x 8": ('"\u2013x"', "plain hyphens"),
            "--json out.json": ('"out.json"', "--json > out.json"),
            "--double=yes": ('"--double=yes"', "just --double"),
            "--kind r2x": ("r2x", "r2c"),
            "--precision fp64": ('"fp64"', "single or double"),
            "--device nvidia": ('"nvidia"', "-i lists"),
            "--sweep 16-32": ('"16-32"', "16..64"),
            "--sweep 4x4..8x16": ('"4x4..8x16"', "16x8..64x32:16x8"),
            "--sweep 1..999x1..999": ("--sweep", "100000 sizes"),
            "--pad 8 -x 8": ("--pad", "exclude each other"),
        }.items():
            with self.subTest(flags):
                self.assertIn(form, self.assert_refused(flags, word).stderr)

    def test_no_flag_takes_another_for_its_value(self):
        text = self.client("--help").stdout
        self.assertRegex(text, r"\AExamples:\n  clfft-client ")
        flags = re.findall(r"^  (?:-\w \[ )?(--[\w-]+)(?: \])? [\w]", text, re.MULTILINE)
        self.assertLessEqual({"--plot", "--trace", "--report", "--lenX", "--storage"}, set(flags))
        for flag in flags:
            for rest in ("--json", "-o", ""):
                self.assert_refused(f"{flag} {rest}", f"{flag} needs a value")
        self.assertEqual(list(self.folder.iterdir()), [])


class Padding(ProgramTest):
    def ranking(self, flags):
        return json.loads(self.client(f"{flags} -p 2 --json", **ON_SIMULATOR).stdout)["results"]

    def test_ranks_the_size_and_larger_ones_by_time_for_each_transform(self):
        results = self.ranking("--pad 11x3 -b 2")
        sizes = [tuple(result["transform"]["lengths"]) for result in results]
        self.assertLessEqual({(11, 3), (12, 3), (11, 4), (16, 4)}, set(sizes))
        self.assertEqual(len(set(sizes)), len(sizes))
        self.assertTrue(all(x >= 11 and y >= 3 for x, y in sizes))
        times = [result["timing"]["run"]["median_us"] / 2 for result in results]
        self.assertEqual(times, sorted(times))
        for rank, (result, time) in enumerate(zip(results, times), 1):
            self.assertAlmostEqual(result["timing"]["per_transform_us"], time)
            padding = result["padding"]
            self.assertEqual((padding["rank"], padding["unpadded_lengths"]), (rank, [11, 3]))
            self.assertAlmostEqual(padding["speedup"], times[sizes.index((11, 3))] / time)

    def test_candidates_suit_the_kind(self):
        for flags, expected in {
            "--pad 13": {13, 14, 15, 16},
            "--pad 13 --kind r2c": {13, 14, 16, 18},
            "--pad 14 --kind dct1": {14, 15, 17, 19},
            "--pad 1": {1},
        }.items():
            lengths = {r["transform"]["lengths"][0] for r in self.ranking(f"{flags} -b 1")}
            self.assertEqual(lengths, expected, flags)

    def test_takes_a_case(self):
        def cases(flags):
            return sorted(result["case"] for result in self.ranking(flags))

        self.assertEqual(
            cases("--pad rlconv:7:d:2:filter=3"),
            cases("--pad 7 --kind rlconv --double -b 2 --filter 3"),
        )
        for flag in ("--shape", "--sweep"):
            self.assertEqual(cases(f"{flag} r2c:4x2:s:3 --rounds 0"), ["r2c:4x2:s:3"])
        self.assert_refused("--pad c2c:7:s:2 -b 3", "already sets --batchSize")

    def test_the_table_names_the_fastest_and_keeps_one_batch(self):
        text = self.client("--pad 3 --fill 1 -p 2").stdout
        rows = re.findall(r"^c2c:(\d+):s:(\d+) +pass", text, re.MULTILINE)
        self.assertEqual(sorted(rows), [(length, "26214") for length in "345"])
        self.assertRegex(text, f"\nFastest: +{rows[0][0]}[, ]")


class Timing(ProgramTest):
    def test_prints_the_lines_that_scripts_parse(self):
        text = self.client("-x 1024 -b 8 -p 5").stdout
        milliseconds = float(re.findall(r"Execution wall time: (\S+) ms", text)[0])
        last = [line for line in text.splitlines() if "gflops" in line][-1]
        self.assertAlmostEqual(
            float(last.split()[-1]) * milliseconds / (8 * 5 * 1024 * 10e-6), 1, delta=0.01
        )
        self.assertRegex(text, r"GB/s +of copy\n1 fft_1024 .*%\n")

    def test_runs_in_place_keep_ordinary_numbers(self):
        for flags in ("", "--inv", "--inLayout 5 --outLayout 3", "--inLayout 3 --outLayout 5"):
            timing = json.loads(self.client(f"-x 16 -p 992 --json --rounds 0 {flags}").stdout)[
                "results"
            ][0]["timing"]
            self.assertLess(abs(math.log2(timing["output_rms"])), 20, flags)
            self.assertEqual(timing["run"]["count"] + timing["run"]["dropped"], 992)

    def test_a_sweep_in_every_form(self):
        sweep = "--sweep 2^1..2^2,3..7:4,2x3 -b 2 -p 3"
        names = ["2", "4", "3", "7", "2x3"]
        table = self.client(f"{sweep} --plot plot.svg --trace trace.json").stdout
        self.assertEqual(re.findall(r"c2c:(\S+):s:2 +pass", table), names)
        labels = [
            text.text for text in ElementTree.parse(self.folder / "plot.svg").iterfind(".//{*}text")
        ]
        self.assertLessEqual({*names, "copy ceiling"}, set(labels))
        events = json.loads((self.folder / "trace.json").read_text())["traceEvents"]
        self.assertEqual(sum(event["name"] == "fft_7" and event["dur"] >= 0 for event in events), 3)

        rows = list(
            csv.DictReader(io.StringIO(self.client(f"{sweep} -v --printChosen --csv").stdout))
        )
        self.assertEqual([row["lengths"] for row in rows], names)
        self.assertEqual(
            {(row["format_version"], row["library_version"]) for row in rows}, {("1", VERSION)}
        )

    def test_rows_with_different_batches_have_a_time_for_each_transform(self):
        sweep = "--sweep 2,4 --fill 1 -p 3"
        rows = list(csv.DictReader(io.StringIO(self.client(f"{sweep} --csv").stdout)))
        self.assertEqual([row["batch"] for row in rows], ["65536", "32768"])
        for row in rows:
            total = float(row["per_transform_us"]) * int(row["batch"])
            self.assertAlmostEqual(total, float(row["median_us"]))
        table = self.client(sweep).stdout
        self.assertRegex(table, "median us +us each")
        median, each = re.findall(r"^c2c:4:s:32768.*", table, re.MULTILINE)[0].split()[5:7]
        self.assertAlmostEqual(float(each) * 32768 / float(median), 1, delta=0.02)

    def test_a_sweep_keeps_what_it_measured_before_an_error(self):
        done = self.assert_refused("--sweep 4,1000000000000 -b 1 --json", "c2c:1000000000000")
        self.assertEqual(len(json.loads(done.stdout)["results"]), 1)

    def test_progress_shows_only_on_a_terminal(self):
        reader, terminal = pty.openpty()
        command = [str(CLIENT), "--sweep", "2,4", "-b", "2", "-p", "1"]
        environment = {**os.environ, "CLFFT_CACHE_MIB": "0"}
        subprocess.run(
            command, stdout=subprocess.DEVNULL, stderr=terminal, env=environment, check=True
        )
        self.assertIn(b"] 2/2 c2c:4:s:2", os.read(reader, 4096))
        os.close(reader)
        os.close(terminal)
        self.assertEqual(self.run_program(*command).stderr, "")

    def test_a_drivers_text_stays_text(self):
        name = '=1+1,"<b>&\\'
        done, _ = self.under_shim(
            CLIENT, "-x", "2", "--csv", "--plot", "p.svg", SHIM_DRIVER_VERSION=name
        )
        self.assertEqual(next(csv.DictReader(io.StringIO(done.stdout)))["driver"], "'" + name)
        self.assertIn(name, "".join(ElementTree.parse(self.folder / "p.svg").getroot().itertext()))
        done, _ = self.under_shim(CLIENT, "-x", "2", "--json", SHIM_DRIVER_VERSION=name)
        self.assertEqual(json.loads(done.stdout)["driver"], name)


class Cache(ProgramTest):
    def test_precompile_show_and_clear(self):
        cache = {"CLFFT_CACHE_MIB": 16, "CLFFT_CACHE_PATH": self.folder / "cache"}
        self.assertIn(
            "Entries:    4,", self.client("--precompile --sweep 2,4 -b 2", **cache).stdout
        )  # a blueprint and a kernel for each
        _, tally = self.under_shim(CLIENT, "--sweep", "2,4", "-b", "2", "-p", "1", **cache)
        self.assertEqual((tally["sourceBuilds"], tally["launches"]), (0, 2))
        self.assertIn(
            f"{self.folder}/cache\nEntries:    4,", self.client("--cache-info", **cache).stdout
        )
        self.assertIn("Entries:    0,", self.client("--cache-clear", **cache).stdout)
        self.assert_refused("--precompile", "cache is off")


class Balance(ProgramTest):
    def assert_balanced(self, tally):
        self.assertEqual((tally["liveEvents"], tally["liveObjects"], tally["misuses"]), (0, 0, 0))

    def test_100000_runs_hold_a_bounded_number_of_events(self):
        _, tally = self.under_shim(CLIENT, "-x", "4", "-p", "100000")
        self.assert_balanced(tally)
        self.assertGreater(tally["eventsCreated"], 100000)
        self.assertLess(tally["mostLiveEvents"], 1100)

    def test_rounds_padding_and_tuning_release_everything(self):
        flags = "--pad 3 -b 1 -p 2 --rounds 2 --tune"
        self.assert_balanced(self.under_shim(CLIENT, *flags.split(), **ON_SIMULATOR)[1])

    def test_everything_is_released_whichever_call_fails(self):
        command = (CLIENT, "-x", "2", "-p", "2")
        _, clean = self.under_shim(*command, **ON_SIMULATOR)
        reported = 0
        for call in range(1, clean["calls"] + 1, 1 if "CLFFT_TEST_EFFORT" in os.environ else 3):
            with self.subTest(call):
                done, tally = self.under_shim(
                    *command, status=None, SHIM_FAIL_CALL=call, **ON_SIMULATOR
                )
                self.assertIn(done.returncode, (0, 1))
                self.assertEqual(done.stderr.count("\n"), done.returncode)
                self.assert_balanced(tally)
                reported += done.returncode
        self.assertGreater(reported, 50)
