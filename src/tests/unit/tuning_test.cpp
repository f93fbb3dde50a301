#include <gtest/gtest.h>

#include <random>
#include <thread>

#include "codegen/kernel.hpp"
#include "plan/scheduling/scheduler.hpp"
#include "plan/tuning/keys.hpp"
#include "plan/tuning/tuned_choice.hpp"
#include "planning/families.hpp"
#include "planning/problems.hpp"
#include "runtime/tuning_file.hpp"
#include "support/effort.hpp"
#include "support/scoped.hpp"

namespace clfft {
namespace {

constexpr const char* kDevice = "Example GPU";

std::string released() {
  return test::contentsOf(CLFFT_TEST_DATA "/example-v1.tuning");
}

Pass rows(Count batch) {
  return {.tile = {{256, 1, 1}},
          .loops = {{batch, 256, 256}},
          .sink = {.buffer = Buffer::Output},
          .steps = {Dft{0, 256}}};
}

/// As earlier releases wrote their lines.
void setLine(TuningTable& table, const Pass& pass, const Schedule& schedule) {
  table.set(keyOf(pass), textOf(schedule));
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST(TuningTable, Version1OpensAndServesSimilarBatches) {
  TuningTable table(released(), kDevice);
  const auto schedule = std::get<GpuSchedule>(table.find(rows(50), {}).value());
  GpuSchedule expected{{.radices = {{8, 8, 4}}, .lines = 3, .stagedStore = true, .twiddleBase = 2}};
  expected.threads = 96;
  expected.splitExchange = true;
  expected.localBudget = schedule.localBudget;
  EXPECT_EQ(schedule, expected);
  EXPECT_FALSE(table.find(rows(5), {}));
  setLine(table, rows(64), schedule);
  EXPECT_EQ(table.text(), released());
  EXPECT_TRUE(table.complaints().empty());
}

TEST(TuningTable, SurvivesAnEditor) {
  const std::string edited = "\xEF\xBB\xBF# mine\r\n\r\n" +
                             replaced(replaced(released(), "1\n", "1 \r\n"), " =>", "\t=> ");
  EXPECT_TRUE(TuningTable(edited, kDevice).find(rows(64), {}));
}

TEST(TuningTable, TakesCommentsAtLineEndsAndNoBreakSpaces) {
  for (const auto& [from, to] : {std::pair("split-exchange", "split-exchange # my best"),
                                 {"split-exchange", "split-exchange#=> x"},
                                 {"GPU", "GPU\t# the lab's"},
                                 {"Example GPU", "Example\xC2\xA0GPU"},
                                 {" dft",
                                  "\xC2\xA0"
                                  "dft"},
                                 {" => ", "\xE2\x80\xAF=>"}}) {
    const std::string text = replaced(released(), from, to);
    TuningTable table(text, kDevice);
    EXPECT_TRUE(table.find(rows(64), {})) << to;
    EXPECT_EQ(table.text(), text);
  }
}

TEST(TuningTable, TakesEveryLineEndAndKeepsIt) {
  for (const char* end : {"\r", "\r\n", "\n"}) {
    std::string text;
    for (const char c : "# mine\n\n" + released()) text += c == '\n' ? end : std::string(1, c);
    TuningTable table(text, kDevice);
    setLine(table, rows(64), table.find(rows(64), {}).value());
    EXPECT_EQ(table.text(), text);
  }
}

TEST(TuningTable, ARetunedLineKeepsItsPlaceAndEveryComment) {
  const std::string line = released().substr(released().find("single"));
  const auto commented = [](const std::string& text, const std::string& comment) {
    return replaced(text, "exchange\n", "exchange" + comment + "\n");
  };
  const std::string heading = replaced(released(), line, "");
  const std::string slower = replaced(line, "lines=3", "lines=2");
  TuningTable table(heading + slower + commented(slower, " # first") + "\n# above\n" +
                        commented(slower, "\t# beside") + "# below\n",
                    kDevice);
  setLine(table, rows(64), TuningTable(released(), kDevice).find(rows(64), {}).value());
  EXPECT_EQ(table.text(),
            heading + "# first\n\n# above\n" + commented(line, "\t# beside") + "# below\n");
}

TEST(TuningTable, EachStyleOfKernelsIsTunedApart) {
  const DeviceTraits cpu{DeviceKind::Cpu, {1, 1 << 19}, 32};
  const DeviceTraits plain = plainTraits(cpu);
  const auto tuned = [&](const std::string& text, KernelStyle style, const DeviceTraits& device) {
    TuningTable table(text, kDevice, style);
    setLine(table, rows(64), bestSchedule(rows(64), device).value().schedule);
    return table.text();
  };
  const std::string vectors = tuned("", KernelStyle::Fastest, cpu);
  TuningTable underPlain(vectors, kDevice, KernelStyle::Plain);
  EXPECT_FALSE(underPlain.find(rows(64), plain));
  EXPECT_TRUE(underPlain.complaints().empty());
  EXPECT_FALSE(TuningTable(tuned("", KernelStyle::Plain, plain), kDevice).find(rows(64), cpu));

  const std::string both = tuned(vectors, KernelStyle::Plain, plain);
  EXPECT_GT(laneCount(TuningTable(both, kDevice).find(rows(64), cpu).value()), 1);
  EXPECT_TRUE(TuningTable(both, kDevice, KernelStyle::Plain).find(rows(64), plain));
}

TEST(TuningTable, AVersion1LineThatNamesNoStyleServesEachStyleThatItFits) {
  EXPECT_TRUE(TuningTable(released(), kDevice, KernelStyle::Portable).find(rows(64), {}));
}

/// The text that tuning writes if this choice wins.
std::string tunedTo(const Choice& choice, const Request& request) {
  TuningTable table("", kDevice);
  table.set(keyOf(request), textOf(choice));
  return table.text();
}

Choice chosenWith(const std::string& text, const Request& request, const DeviceTraits& device) {
  TuningTable table(text, kDevice);
  Choice choice = tunedChoice(request, device, table).value();
  EXPECT_EQ(table.complaints(), std::vector<std::string>());
  return choice;
}

std::vector<ScheduledPass> passesOf(const Choice& choice) {
  std::vector<ScheduledPass> all;
  for (const LaunchPlan& launch : choice.launches.plans)
    all.insert(all.end(), launch.passes.begin(), launch.passes.end());
  return all;
}

TEST(ProblemLines, NameWhatWasAsked) {
  test::Example problem = test::packed({100, 30}, 50, Layout::Real);
  problem.axes.back().input = prefix(20);
  problem.post = ValueFunction{{"f"}, {100, 30}};
  problem.demands.overlap = Overlap::SameStart;
  EXPECT_EQ(keyOf(problem),
            "problem single real interleaved in-place dft=100:1:1 dft=30:100:51+in:20 halved "
            "indexed-out loop=64:3000:1530");
}

TEST(ProblemLines, BringBackAnyRivalOfAnyProblem) {
  const DeviceTraits device = test::hopper();
  for (unsigned seed = 0; seed < test::rounds(16); ++seed) {
    const Request request = seed % 2 == 0 ? test::randomProblem(seed) : test::randomPipeline(seed);
    Chooser chooser(request, device);
    const Choice rival = chooser.launched(chooser.cuts().back(), seed % 4 < 2 ? 0.5 : kUnfused);
    const Choice found = chosenWith(tunedTo(rival, request), request, device);
    EXPECT_EQ(passesOf(found), passesOf(chooser.finished(rival))) << seed;
    EXPECT_TRUE(found.launches.plans.front().tuned) << seed;
  }
}

// A device with little local memory stands for a planner that has other rules.
TEST(ProblemLines, StillHoldOnceThePlannerPrefersOtherPasses) {
  const Request request = test::packed({4096}, 1000);
  const Choice earlier = bestChoice(request, portableTraits({.limits = {256, 4096}})).value();
  const DeviceTraits device = test::gpuOf("nvidia");
  ASSERT_NE(earlier.plan.passes, bestChoice(request, device).value().plan.passes);
  const Choice found = chosenWith(tunedTo(earlier, request), request, device);
  EXPECT_EQ(textOf(found), textOf(earlier));
}

TEST(TuningTable, LinesThatKeptInterleavedLinesOutOfTheTileStillHold) {
  const DeviceTraits device = test::avx2Cpu();
  test::Example problem = test::interleaved({1 << 18}, 2);
  const Request request = problem;
  problem.demands.keepsEarlyPasses = true;
  const Choice earlier = bestChoice(problem, device).value();
  ASSERT_NE(earlier.plan.passes, bestChoice(request, device).value().plan.passes);
  TuningTable byPasses("", kDevice);
  for (const auto& [pass, schedule] : passesOf(earlier)) setLine(byPasses, pass, schedule);
  for (const std::string& text : {tunedTo(earlier, request), byPasses.text()}) {
    const Choice found = chosenWith(text, request, device);
    EXPECT_EQ(passesOf(found), passesOf(earlier)) << text;
    EXPECT_TRUE(found.launches.plans.front().tuned) << text;
  }
}

TEST(TuningTable, Version1KeepsItsPassForEachPaddedAxis) {
  const std::string text = test::contentsOf(CLFFT_TEST_DATA "/padded-v1.tuning");
  test::Example problem = test::packed({16, 16}, 64);
  for (Dimension& axis : problem.axes) axis.input = prefix(12);
  const DeviceTraits device = test::gpuOf("nvidia");
  EXPECT_EQ(bestChoice(problem, device).value().launches.plans.size(), 1);
  const std::vector<LaunchPlan> launches = chosenWith(text, problem, device).launches.plans;
  ASSERT_EQ(launches.size(), 2);
  EXPECT_TRUE(launches.front().tuned && launches.back().tuned);
}

class TuningFolder : public testing::Test {
 protected:
  test::ScopedDirectory folder;
  DeviceFacts device{.name = kDevice};
  Environment environment{.tuningDirectory = folder.path().string()};
};

TEST_F(TuningFolder, TunersThatSaveAtOnceLoseNoLine) {
  constexpr int kTuners = 8;
  constexpr int kPassesEach = 6;
  std::vector<std::thread> tuners;
  for (int tuner = 0; tuner < kTuners; ++tuner) {
    tuners.emplace_back([&, tuner] {
      for (int i = 0; i < kPassesEach; ++i) {
        Pass pass = rows(64);
        pass.loops.front().in += tuner * kPassesEach + i;
        TuningFile::update(device, environment,
                           [&](TuningTable& table) { setLine(table, pass, {}); });
      }
    });
  }
  for (std::thread& tuner : tuners) tuner.join();
  ASSERT_EQ(folder.files().size(), 1);
  const std::string text = test::contentsOf(folder.files().front());
  EXPECT_EQ(std::count(text.begin(), text.end(), '>'), kTuners * kPassesEach);
}

TEST_F(TuningFolder, AFileMayHaveTheDevicesExactName) {
  std::ofstream(folder.path() / "Example GPU.tuning") << released();
  EXPECT_TRUE(TuningFile(device, environment).table().find(rows(64), {}));
  TuningFile::update(device, environment, [](TuningTable& table) { setLine(table, rows(2), {}); });
  EXPECT_EQ(folder.files().size(), 1);

  std::ofstream(folder.path() / "Example_GPU.tuning") << std::string(
      "\xFF\xFE"
      "c\0l\0",
      6);
  const std::vector<std::string> complaints = TuningFile(device, environment).complaints();
  ASSERT_EQ(complaints.size(), 2);
  EXPECT_NE(complaints[0].find("Example GPU.tuning, because"), std::string::npos);
  EXPECT_NE(complaints[1].find("it has \"??c?l?\" in place of"), std::string::npos);
}

TEST(TuningTable, EveryRankedScheduleSurvivesTheRoundTrip) {
  for (const DeviceTraits& device :
       {DeviceTraits{}, DeviceTraits{DeviceKind::Cpu, {1, 1 << 19}, 32}}) {
    for (const RatedSchedule& rated : rankSchedules(rows(64), device)) {
      TuningTable table("", kDevice);
      setLine(table, rows(64), rated.schedule);
      ASSERT_EQ(TuningTable(table.text(), kDevice).find(rows(64), device), rated.schedule)
          << table.text();
    }
  }
}

TEST(TuningTable, ABadLineIsSkippedWithAReasonAndKept) {
  for (const auto& [from, to] : {std::pair("8x8x4", "8x8x8"),
                                 {"8x8x4", "256"},
                                 {"threads=96", "threads=960"},
                                 {"threads=96", "threads=2"},
                                 {"lines=3", "lines=-3"},
                                 {"lanes=1", "lanes=0"},
                                 {"base=2", "base=1"},
                                 {"threaded", "serial"},
                                 {"staged-store", "unheard-of"},
                                 {" => ", " "}}) {
    const std::string text = replaced(released(), from, to);
    TuningTable table(text, kDevice);
    EXPECT_FALSE(table.find(rows(64), {})) << to;
    EXPECT_EQ(table.complaints().size(), 1) << to;
    EXPECT_EQ(table.text(), text);
  }
}

TEST(TuningTable, AScheduleThatDoesNotFitIsSkippedWithItsFault) {
  for (const auto& [from, to, fault] : {std::tuple("8x8x4", "8x8x8", "radices do not make up"),
                                        {"threads=96", "threads=960", "allows fewer threads"},
                                        {"threads=96", "threads=2", "threads are too few"},
                                        {"lines=3", "lines=3 aligned", "no rows to align"}}) {
    TuningTable table(replaced(released(), from, to), kDevice);
    EXPECT_FALSE(table.find(rows(64), {}));
    EXPECT_NE(table.complaints().at(0).find(fault), std::string::npos) << to;
  }
}

TEST(TuningTable, AnotherDeviceOrVersionIsPassedOver) {
  for (TuningTable table :
       {TuningTable(released(), "Other"), TuningTable(replaced(released(), "1", "2"), kDevice)}) {
    EXPECT_TRUE(table.refusal());
    EXPECT_FALSE(table.find(rows(64), {}));
  }
}

TEST(TuningTable, WhateverItAcceptsFitsTheDevice) {
  std::mt19937 random(1);
  size_t accepted = 0;
  for (unsigned round = 0; round < test::rounds(1000); ++round) {
    std::string text = released();
    text.replace(text.size() - 1 - random() % 100, random() % 2, random() % 3,
                 "0123456789x= "[random() % 13]);
    const std::optional<Schedule> schedule = TuningTable(text, kDevice).find(rows(64), {});
    if (!schedule || text == released()) continue;
    ++accepted;
    EXPECT_LE(generateKernel(rows(64), *schedule).localBytes, GroupLimits().localBytes) << text;
  }
  EXPECT_GT(accepted, 20);
}

}  // namespace
}  // namespace clfft
