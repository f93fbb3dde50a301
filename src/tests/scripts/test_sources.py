"""Checks of our sources, most with other flags or compilers than the build's."""

import shutil

from common import ROOT, TESTS, VERSION, ProgramTest

SOURCES = TESTS.parent
FLAGS = ("-DCL_TARGET_OPENCL_VERSION=120", f"-I{SOURCES}/include")

USES_OF_THE_HEADER = """
#include <clFFT.hpp>
#include <cmath>
#include <cstdio>
#include <iostream>

using namespace clfft;
enum { kWidth = 64 };
static_assert(std::is_aggregate_v<Options> && std::is_trivially_copyable_v<Options>);
constexpr Options kBatched{Domain::Complex, 8};
static_assert(kBatched.batch == 8 && Options().batch == 1);

void uses(cl_command_queue queue, cl_mem a, cl_mem b, int number, std::size_t size) {
  const std::vector<std::size_t> lengths{4, 8};
  Plan(queue, {1920, 1080}, {Domain::RealToComplex, 8, CLFFT_OUTOFPLACE}).forward(a, b);
  Plan(queue, {{64, CLFFT_AXIS_DCT2}}).forward({a, 0});
  Plan(queue, {kWidth, number, size, std::pow(2, 3), fastLength(size)});
  Plan(queue, {size}).backward({a, size}, {a, size});
  Plan(queue, {lengths.begin(), lengths.end()}, {Domain::Planar, size}).forward({a, b, 0});
  Plan(queue, {Axis(size), {size, CLFFT_AXIS_BATCH}}, {Domain::Complex, number}).forward(a);

  Options options;
  options.batch = number;
  options.batch = size;
  options.batch = options.batch * 2;
  options.batch++;
  std::cin >> options.batch;
  std::cout << options.batch << std::to_string(options.batch) << 1.0 / options.batch;
  std::printf("%zu %d", static_cast<std::size_t>(options.batch), (int)options.batch);
  std::size_t& batch = options.batch;
  batch = std::max<std::size_t>(options.batch, 4) + std::min(options.batch, kBatched.batch);
  std::vector<float> values(options.batch * size);
  for (std::size_t i = 0; i < options.batch && options.batch != 1; ++i) values[options.batch] = 0;

  v1::Plan plan(queue, {size, options.batch}, options);
  check(clfftGetPlanBatchSize(plan.handle(), &batch));
  plan.enqueue(CLFFT_FORWARD, {a, options.batch}, {}, {}, nullptr, {b, {}});
}
"""

# Prints how many functions the timer's record calls for some runs of some kernels. Every kernel has
# a name of its own, or all have the same.
COUNTING_PROGRAM = """
#include <cstdio>
#include "statTimer/record.cpp"

static unsigned long long calls;
extern "C" {
__attribute__((no_instrument_function)) void __cyg_profile_func_enter(void*, void*) { ++calls; }
__attribute__((no_instrument_function)) void __cyg_profile_func_exit(void*, void*) {}
}

int main(int, char** words) {
  using namespace clfft::timer;
  const cl_ulong runs = std::stoul(words[1]), kernels = std::stoul(words[2]);
  const bool named = words[3] == std::string("named");
  Record record(CLFFT_TIMER_GPU, 0);
  for (cl_ulong run = 0, now = 0; run < runs; ++run) {
    std::vector<std::pair<Label, Interval>> commands;
    for (; commands.size() < kernels; ++now)
      commands.push_back({{named ? std::to_string(now) : "same"}, {now, now + 1}});
    record.add(commands);
  }
  std::printf("%llu %zu", calls, record.series().size());
}
"""


class Sources(ProgramTest):
    def test_debians_changelog_has_the_headers_version(self):
        if not (ROOT / "debian").exists():
            self.skipTest("an sdist has no folder for Debian")
        self.assertEqual((ROOT / "debian/changelog").read_text().split()[1], f"({VERSION})")

    def test_the_cpp_header_is_cpp17_for_gcc_and_clang(self):
        (self.folder / "uses.cpp").write_text(USES_OF_THE_HEADER)
        strict = ("-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror")
        for compiler in ("g++", "clang++"):
            with self.subTest(compiler):
                if not shutil.which(compiler):
                    self.skipTest(f"{compiler} is not installed")
                self.run_program(compiler, *strict, *FLAGS, "-fsyntax-only", "uses.cpp")

    def test_the_timers_work_grows_in_step_with_its_events(self):
        (self.folder / "count.cpp").write_text(COUNTING_PROGRAM)
        includes = (f"-I{SOURCES}", f"-I{SOURCES}/statTimer/include")
        self.run_program(
            "c++", "-std=c++20", "-finstrument-functions", *FLAGS, *includes, "count.cpp"
        )

        def calls(runs, kernels, names):
            done = self.run_program(self.folder / "a.out", runs, kernels, names)
            count, series = map(int, done.stdout.split())
            self.assertEqual(series, 2 + kernels * (runs if names == "named" else 1))
            return count

        # Four times the events take 16 times the work if that is quadratic, and 5 with a sort.
        self.assertLess(calls(2, 4000, "same"), 6 * calls(2, 1000, "same"))
        self.assertLess(calls(4000, 1, "named"), 6 * calls(1000, 1, "named"))
