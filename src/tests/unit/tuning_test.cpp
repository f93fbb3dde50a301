#include <gtest/gtest.h>

#include <random>
#include <thread>

#include "codegen/kernel.hpp"
#include "plan/scheduling/scheduler.hpp"
#include "plan/scheduling/tuning_table.hpp"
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

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST(TuningTable, Version1OpensAndServesSimilarBatches) {
  TuningTable table(released(), kDevice);
  const auto schedule = std::get<GpuSchedule>(table.find(rows(50), {}).value());
  GpuSchedule expected{{.radices = {{8, 8, 4}}, .lines = 3, .stageStore = true, .twiddleBase = 2}};
  expected.threads = 96;
  expected.splitExchange = true;
  expected.localBudget = schedule.localBudget;
  EXPECT_EQ(schedule, expected);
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
    table.set(rows(64), table.find(rows(64), {}).value());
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
  table.set(rows(64), TuningTable(released(), kDevice).find(rows(64), {}).value());
  EXPECT_EQ(table.text(),
            heading + "# first\n\n# above\n" + commented(line, "\t# beside") + "# below\n");
}

TEST(TuningTable, EachStyleOfKernelsIsTunedApart) {
  const DeviceTraits cpu{DeviceKind::Cpu, {1, 1 << 19}, 32};
  const DeviceTraits plain = plainTraits(cpu);
  const auto tuned = [&](const std::string& text, KernelStyle style, const DeviceTraits& device) {
    TuningTable table(text, kDevice, style);
    table.set(rows(64), bestSchedule(rows(64), device).value().schedule);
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
        TuningFile::update(device, environment, [&](TuningTable& table) { table.set(pass, {}); });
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
  TuningFile::update(device, environment, [](TuningTable& table) { table.set(rows(2), {}); });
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
