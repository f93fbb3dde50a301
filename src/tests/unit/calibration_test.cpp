// What a calibration does to a device's traits, and how a tuning file keeps it.
#include "model/calibration.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>

#include "model/text.hpp"
#include "plan/choices.hpp"
#include "plan/cost/cost_model.hpp"
#include "plan/tuning/calibration_text.hpp"
#include "plan/tuning/table.hpp"
#include "planning/families.hpp"
#include "planning/problems.hpp"
#include "runtime/blueprint.hpp"
#include "support/scoped.hpp"

namespace clfft {
namespace {

constexpr Count kMebibyte = kKiB * kKiB;

DeviceFacts inventedNvidia(int capability, const char* name = "Example GPU") {
  return {.name = name,
          .vendor = "NVIDIA",
          .computeUnits = 100,
          .memoryBytes = 2000 * kMebibyte,
          .limits = {1024, 48 * kKiB},
          .nvidiaCapability = capability};
}

/// For 100 units of 128 lanes at 2 GHz.
constexpr Calibration kMeasured{.memoryKilobytesPerSecond = 2'000'000'000,
                                .singleKiloOpsPerSecond = 25'600'000'000,
                                .doubleKiloOpsPerSecond = 6'400'000'000,
                                .launchNanoseconds = 4000,
                                .cacheBytes = 48 * kMebibyte,
                                .localBytes = 160 * kKiB};

Calibration measuredBut(Count Calibration::*field, Count value) {
  Calibration calibration = kMeasured;
  calibration.*field = value;
  return calibration;
}

TuningTable tableWith(const std::string& line) {
  return {concat("clfft-tuning 1\ndevice Example GPU\n", line, "\n"), "Example GPU"};
}

std::vector<LaunchPlan> launchesOn(const DeviceTraits& device, Count batch) {
  return bestChoice(test::packed({256, 256}, batch), device).value().launches.plans;
}

TEST(Calibrations, ReplacesTheEstimates) {
  const DeviceTraits traits = traitsFor(inventedNvidia(89), KernelStyle::Fastest, kMeasured);
  EXPECT_DOUBLE_EQ(traits.unit.memoryBytesPerCycle, 10);
  EXPECT_DOUBLE_EQ(traits.unit.doubleOpsPerCycle, 32);
  EXPECT_DOUBLE_EQ(launchCycles(traits), 8000);
  EXPECT_EQ(traits.cacheBytes, 48 * kMebibyte);
  EXPECT_EQ(traits.fusionCacheBytes, 48 * kMebibyte);
  EXPECT_EQ(traits.limits, (GroupLimits{1024, 160 * kKiB}));
  EXPECT_EQ(traits.unit.localBytes, 164 * kKiB);

  const Request request = test::packed({16}, 1);
  DeviceTraits other = traits;
  other.launchCycles = 0;
  EXPECT_NE(blueprintKey(request, traits, ""), blueprintKey(request, other, ""));
}

TEST(Calibrations, LetsAnUnknownModelFuseMoreThanLoneBlocks) {
  const DeviceTraits unknown = traitsFor(inventedNvidia(89), KernelStyle::Fastest);
  EXPECT_EQ(launchesOn(unknown, 1).size(), 1);
  EXPECT_FALSE(launchesOn(unknown, 1).front().streams());
  EXPECT_EQ(launchesOn(unknown, 512).size(), 2);
  EXPECT_TRUE(launchesOn(traitsFor(inventedNvidia(89), KernelStyle::Fastest, kMeasured), 512)
                  .front()
                  .streams());
  const Calibration noCache = measuredBut(&Calibration::cacheBytes, 0);
  EXPECT_EQ(launchesOn(traitsFor(inventedNvidia(89), KernelStyle::Fastest, noCache), 512).size(),
            2);
}

TEST(Calibrations, GrantsNothingThatTheStyleOrTheFamilyDenies) {
  const DeviceTraits portable = traitsFor(inventedNvidia(89), KernelStyle::Portable, kMeasured);
  EXPECT_EQ(portable.limits, portableTraits(inventedNvidia(89)).limits);
  EXPECT_FALSE(portable.mayFuse());
  EXPECT_EQ(traitsFor(inventedNvidia(89), KernelStyle::Plain, kMeasured),
            traitsFor(inventedNvidia(89), KernelStyle::Plain));
  EXPECT_FALSE(traitsFor(inventedNvidia(75), KernelStyle::Fastest, kMeasured).mayFuse());
  for (auto [name, facts] : test::knownGpus()) {
    facts.memoryBytes = 2000 * kMebibyte;
    EXPECT_TRUE(absurdityOf(kMeasured, facts)) << name;
    const Calibration own = measuredBut(&Calibration::localBytes, facts.limits.localBytes * 3 / 4);
    ASSERT_FALSE(absurdityOf(own, facts)) << name;
    const DeviceTraits traits = traitsFor(facts, KernelStyle::Fastest, own);
    EXPECT_FALSE(traits.mayFuse()) << name;
    EXPECT_EQ(traits.limits.localBytes, own.localBytes) << name;
    EXPECT_EQ(traits.cacheBytes, own.cacheBytes) << name;
  }
}

// That is all that `portable` can measure.
TEST(Calibrations, TheReportedLocalMemoryDoesNotLowerAKnownLimit) {
  EXPECT_EQ(traitsFor(inventedNvidia(89), KernelStyle::Fastest,
                      measuredBut(&Calibration::localBytes, 48 * kKiB))
                .limits,
            fastestTraits(inventedNvidia(89)).limits);
}

TEST(Calibrations, LeavesKnownDevicesAlone) {
  DeviceFacts cpu{.isCpu = true, .computeUnits = 8, .vectorBytes = 32, .cacheBytes = kMebibyte};
  for (const DeviceFacts& facts :
       {inventedNvidia(90, "NVIDIA H100 80GB HBM3"), inventedNvidia(90, "NVIDIA H200"), cpu})
    EXPECT_EQ(traitsFor(facts, KernelStyle::Fastest, kMeasured), fastestTraits(facts))
        << facts.name;
  EXPECT_GT(
      traitsFor(inventedNvidia(90, "NVIDIA H20"), KernelStyle::Fastest, kMeasured).launchCycles, 0);
  cpu.cacheBytes = 0;
  EXPECT_EQ(traitsFor(cpu, KernelStyle::Fastest, kMeasured).cacheBytes, kMeasured.cacheBytes);
}

TEST(Calibrations, JoinsAReleasedFileAndHasALineForEachSize) {
  const std::string before = test::contentsOf(CLFFT_TEST_DATA "/example-v1.tuning");
  const DeviceFacts large = inventedNvidia(89);
  DeviceFacts small = large;
  small.computeUnits = 14;
  const Calibration slower = measuredBut(&Calibration::launchNanoseconds, 9000);

  TuningTable table(before, large.name, KernelStyle::Portable);
  EXPECT_FALSE(table.findCalibration(large));
  table.setCalibration(large, slower);
  table.setCalibration(large, kMeasured);
  EXPECT_EQ(table.text(),
            before +
                "calibration units=100 => memory-kB/s=2000000000 single-kop/s=25600000000 "
                "double-kop/s=6400000000 launch-ns=4000 cache-bytes=50331648 local-bytes=163840\n");
  EXPECT_FALSE(table.findCalibration(small));
  table.setCalibration(small, slower);

  TuningTable reread(table.text(), large.name);
  EXPECT_EQ(reread.findCalibration(large), kMeasured);
  EXPECT_EQ(reread.findCalibration(small), slower);
  EXPECT_TRUE(reread.complaints().empty());
  EXPECT_EQ(calibrationIn(textOf(kMeasured) + " later=yes"), kMeasured);
}

TEST(Calibrations, ADamagedOrAbsurdOneIsKeptButNotUsed) {
  const std::string good = textOf(kMeasured);
  std::vector<std::string> values{"",
                                  good.substr(0, good.rfind(' ')),
                                  good + "x",
                                  good + ".5",
                                  good + "99999999999999999999",
                                  good + " launch-ns=1000",
                                  good + " word"};
  for (const auto field :
       {&Calibration::memoryKilobytesPerSecond, &Calibration::singleKiloOpsPerSecond,
        &Calibration::doubleKiloOpsPerSecond, &Calibration::launchNanoseconds,
        &Calibration::cacheBytes, &Calibration::localBytes}) {
    for (const Count value : {Count{-1}, Count{1}, Count{INT64_MAX}})
      values.push_back(textOf(measuredBut(field, value)));
  }
  for (const std::string& value : values) {
    const std::string line = "calibration units=100 => " + value;
    TuningTable table = tableWith(line);
    EXPECT_FALSE(table.findCalibration(inventedNvidia(89))) << line;
    EXPECT_EQ(table.complaints().size(), 1) << line;
    EXPECT_TRUE(table.text().ends_with(line + "\n"));
    table.setCalibration(inventedNvidia(89), kMeasured);
    EXPECT_EQ(table.text(), tableWith("calibration units=100 => " + good).text());
  }
}

TEST(Calibrations, EvenTheStrangestThatIsBelievedGivesPlans) {
  for (const Calibration& strange :
       {Calibration{1, 1, 1, 10, 16 * kKiB, 24 * kKiB},
        Calibration{1'000'000'000, 10'000'000'000'000, 1'000'000'000, 1'000'000'000,
                    1024 * kMebibyte, kMostCalibratedLocalBytes}}) {
    ASSERT_FALSE(absurdityOf(strange, inventedNvidia(89)));
    const DeviceTraits traits = traitsFor(inventedNvidia(89), KernelStyle::Fastest, strange);
    const Choice choice = bestChoice(test::packed({256, 256}, 64), traits).value();
    EXPECT_TRUE(std::isfinite(choice.launches.cycles));
  }
}

/// Reads take 1 in the first level, 3 in the last and 9 beyond it, and a little more on many pages.
std::vector<ReadTime> readTimesWith(Count first, Count last) {
  std::vector<ReadTime> times;
  for (Count bytes = 64 * kKiB; bytes <= 1024 * kMebibyte; bytes = bytes * 19 / 16) {
    const double level = bytes <= first ? 1 : 3;
    times.push_back({bytes, (bytes <= last ? level : 9) * (1 + std::log2(toDouble(bytes)) / 20)});
  }
  return times;
}

TEST(Calibrations, FindsTheLastCacheDespiteNoise) {
  for (const Count last : {2 * kMebibyte, 6 * kMebibyte, 96 * kMebibyte, 256 * kMebibyte}) {
    std::vector<ReadTime> times = readTimesWith(256 * kKiB, last);
    times[times.size() - 3].seconds *= 3;
    EXPECT_NEAR(toDouble(cacheShownBy(times)) / toDouble(last), 1, 0.2) << last;
  }
  EXPECT_EQ(cacheShownBy(readTimesWith(0, 0)), 0);
  EXPECT_EQ(cacheShownBy({}), 0);
}

}  // namespace
}  // namespace clfft
