// The statistics behind clfft-client --compare, on made-up times.
#include "client/compare/verdict.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace clfft::client {
namespace {

constexpr Circumstances kOnCpu{.onCpu = true};

Measurement withRounds(double cost, double yardstickSeconds = 1, double error = 0) {
  const double median = cost * yardstickSeconds;
  return {median, median, median, 1, Rounds{16, yardstickSeconds, cost, error}};
}

Measurement withoutRounds(double median, double copyBytesPerSecond = 1) {
  return {median, median, median, copyBytesPerSecond, std::nullopt};
}

TEST(Verdict, RoundsCancelThePaceAndIgnoreAnInterruption) {
  const Rounds rounds = summarizeRounds({{3, 1}, {6, 2}, {12, 4}, {500, 2}, {6, 2}}).value();
  EXPECT_EQ(rounds.count, 5U);
  EXPECT_DOUBLE_EQ(rounds.cost, 3);
  EXPECT_DOUBLE_EQ(rounds.yardstickSeconds, 2);
  EXPECT_NEAR(rounds.error, 0, 1e-12);
}

TEST(Verdict, TheErrorComesFromTheSpreadOfTheRounds) {
  std::vector<RoundTimes> times;
  for (const double logCost : {-0.2, -0.1, 0.0, 0.1, 0.2}) times.push_back({std::exp(logCost), 1});
  EXPECT_NEAR(summarizeRounds(times).value().error, 0.0832, 1e-4);
}

TEST(Verdict, RoundsThatTheClockMissedDoNotCount) {
  EXPECT_EQ(summarizeRounds({{0, 1}, {1, 0}, {2, 1}}).value().count, 1U);
  EXPECT_FALSE(summarizeRounds({{0, 1}, {1, 0}}).has_value());
}

TEST(Verdict, ASlowerDeviceIsNoChangeAndHidesNone) {
  const Comparison loaded = judge(withRounds(3), withRounds(3, 2), kOnCpu);
  EXPECT_EQ(loaded.change, Change::WithinNoise);
  EXPECT_EQ(loaded.yardstickRatio, 2);
  EXPECT_NEAR(loaded.noise, 1.2861, 1e-4);
  const Comparison hidden = judge(withRounds(2, 3), withRounds(3, 2), kOnCpu);
  EXPECT_EQ(hidden.change, Change::Slower);
  EXPECT_DOUBLE_EQ(hidden.ratio, 1.5);
  EXPECT_EQ(judge(withRounds(3), withRounds(2), kOnCpu).change, Change::Faster);
}

TEST(Verdict, ACpuNeedsALargerChange) {
  EXPECT_EQ(judge(withRounds(1), withRounds(1.04), {}).change, Change::WithinNoise);
  EXPECT_EQ(judge(withRounds(1), withRounds(1.06), {}).change, Change::Slower);
  EXPECT_EQ(judge(withRounds(1), withRounds(1.19), kOnCpu).change, Change::WithinNoise);
  EXPECT_EQ(judge(withRounds(1), withRounds(1.21), kOnCpu).change, Change::Slower);
}

TEST(Verdict, NoiseGrowsWithBothErrorsAndWithTheRows) {
  const Measurement old = withRounds(1, 1, 0.03);
  const Measurement now = withRounds(1.15, 1, 0.04);
  const Comparison alone = judge(old, now, {});
  EXPECT_NEAR(alone.noise, 1.1038, 1e-4);
  EXPECT_EQ(alone.change, Change::Slower);
  const Comparison amongMany = judge(old, now, {.comparisons = 100});
  EXPECT_NEAR(amongMany.noise, 1.1820, 1e-4);
  EXPECT_EQ(amongMany.change, Change::WithinNoise);
}

TEST(Verdict, AnotherDeviceIsJudgedByItsMedian) {
  const Comparison other = judge(withRounds(3), withRounds(3, 0.5), {.sameDevice = false});
  EXPECT_EQ(other.change, Change::Faster);
  EXPECT_DOUBLE_EQ(other.ratio, 0.5);
  EXPECT_FALSE(other.yardstickRatio.has_value());
}

TEST(Verdict, WithoutRoundsTheCopyExplainsAChangeButMakesNone) {
  const Measurement old = withoutRounds(1);
  EXPECT_EQ(judge(old, withRounds(1.5), {}).change, Change::Slower);
  EXPECT_EQ(judge(old, withoutRounds(2, 0.5), {}).change, Change::WithinNoise);
  EXPECT_EQ(judge(old, withoutRounds(1, 4), {}).change, Change::WithinNoise);
  EXPECT_EQ(judge(withoutRounds(1, 0), withoutRounds(0.5), {}).change, Change::Faster);
  EXPECT_EQ(judge(old, withoutRounds(1.9), kOnCpu).change, Change::WithinNoise);
  EXPECT_EQ(judge(old, withoutRounds(2.1), kOnCpu).change, Change::Slower);
}

TEST(Verdict, WithoutRoundsTheIntervalsMustBeApart) {
  const Measurement wide{1, 0.1, 10, 1, std::nullopt};
  for (const double median : {0.3, 3.0})
    EXPECT_EQ(judge(wide, withoutRounds(median), {}).change, Change::WithinNoise);
  EXPECT_EQ(judge(wide, withoutRounds(11), {}).change, Change::Slower);
}

}  // namespace
}  // namespace clfft::client
