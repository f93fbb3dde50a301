#include <gtest/gtest.h>

#include <random>

#include "codegen/kernel.hpp"
#include "plan/scheduler.hpp"
#include "plan/tuning_table.hpp"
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

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST(TuningTable, Version1OpensAndServesSimilarBatches) {
  TuningTable table(released(), kDevice);
  const Schedule schedule = table.find(rows(50), {}).value();
  EXPECT_EQ(schedule, (Schedule{.radices = {{8, 8, 4}},
                                .lines = 3,
                                .threads = 96,
                                .stageStore = true,
                                .splitExchange = true,
                                .twiddleBase = 2,
                                .localBudget = schedule.localBudget}));
  EXPECT_FALSE(table.find(rows(5), {}));
  table.set(rows(64), schedule);
  EXPECT_EQ(table.text(), released());
  EXPECT_TRUE(table.complaints().empty());
}

TEST(TuningTable, SurvivesAnEditor) {
  const std::string edited = "\xEF\xBB\xBF# mine\r\n\r\n" +
                             replaced(replaced(released(), "1\n", "1 \r\n"), " =>", "\t=> ");
  EXPECT_TRUE(TuningTable(edited, kDevice).find(rows(64), {}));
}

TEST(TuningTable, EveryRankedScheduleSurvivesTheRoundTrip) {
  for (const DeviceTraits& device :
       {DeviceTraits{}, DeviceTraits{Execution::Serial, {1, 1 << 19}, 32}}) {
    for (const RatedSchedule& rated : rankSchedules(rows(64), device)) {
      TuningTable table("", kDevice);
      table.set(rows(64), rated.schedule);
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
