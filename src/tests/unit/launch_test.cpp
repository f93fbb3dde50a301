// What a launch costs the host, and what it asks of the compiler, without a driver.
#include <gtest/gtest.h>

#include <set>

#include "codegen/kernel.hpp"
#include "plan/choices.hpp"
#include "plan/compiling.hpp"
#include "plan/cost/occupancy.hpp"
#include "planning/families.hpp"
#include "planning/problems.hpp"

namespace clfft {
namespace {

using test::hopper;
using test::packed;

LaunchPlan firstLaunchOf(const test::Example& problem, const DeviceTraits& device = hopper()) {
  return bestChoice(problem, device).value().launches.plans.at(0);
}

bool takesTables(const KernelSource& kernel) {
  const bool hasArgument = std::ranges::count(kernel.arguments, Role(TablesRole::Tables)) > 0;
  EXPECT_EQ(kernel.tables.entries() > 0, hasArgument);
  return hasArgument;
}

TEST(Launches, TakeEachBufferAsOneArgument) {
  const auto buffersOf = [](const test::Example& problem) {
    std::multiset<Buffer> buffers;
    for (const Role& role : generateKernel(firstLaunchOf(problem)).arguments) {
      const auto* data = std::get_if<BufferRole>(&role);
      if (data != nullptr && data->buffer != Buffer::Counters) buffers.insert(data->buffer);
    }
    return buffers;
  };
  using enum Buffer;
  EXPECT_EQ(buffersOf(packed({256, 256}, 1)), (std::multiset{Input, Output}));
  EXPECT_EQ(buffersOf(packed({10007}, 1)), (std::multiset{Input, Output, Scratch}));
}

TEST(Launches, OfASmallTransformTakeItsDataAndOneVector) {
  const KernelSource kernel = generateKernel(firstLaunchOf(packed({4096}, 1)));
  EXPECT_EQ(kernel.arguments.size(), 2);
  EXPECT_EQ(vectorsFor(kernel.numbers.size()), 1);
  EXPECT_FALSE(takesTables(kernel));
}

TEST(Launches, EmbedOnlyShortTablesForLittleDataOnNvidia) {
  const auto takesThem = [](const test::Example& problem, const DeviceTraits& device) {
    return takesTables(generateKernel(firstLaunchOf(problem, device)));
  };
  EXPECT_FALSE(takesThem(packed({256, 256}, 1), hopper()));
  EXPECT_TRUE(takesThem(packed({10007}, 1), hopper()));
  EXPECT_TRUE(takesThem(packed({4096}, 100), hopper()));
  EXPECT_TRUE(takesThem(packed({4096}, 1), hopper().withinPromises()));
  EXPECT_TRUE(takesThem(packed({1024}, 1), test::gpuOf("gfx1030")));
}

// Two groups of 10 waves put 5 into a quarter, whose 16384 registers give a work-item 102.
TEST(Launches, ALimitOnRegistersLeavesRoomForTheGroups) {
  GpuSchedule schedule;
  schedule.threads = 320;
  EXPECT_EQ(registersWith(2, schedule, hopper().unit), 96);
  schedule.threads = 64;
  EXPECT_EQ(registersWith(2, schedule, hopper().unit), 255);
}

TEST(Launches, HaveALimitOnlyIfItKeepsASecondGroupOnNvidia) {
  EXPECT_EQ(firstLaunchOf(packed({1024}, 9999)).registerLimit, std::nullopt);
  // Two groups of 4 waves fit with any number of registers.
  test::Example primes = packed({52 * 53}, 9999);
  primes.precision = Precision::Double;
  EXPECT_EQ(firstLaunchOf(primes).registerLimit, std::nullopt);

  LaunchPlan launch = firstLaunchOf(packed({8192}, 9999));
  auto& schedule = std::get<GpuSchedule>(launch.passes.front().schedule);
  schedule = {{.radices = {{32, 16, 16}}, .twiddleBase = 4}, 256};
  EXPECT_EQ(registerLimitFor(launch, hopper()), 128);
  EXPECT_EQ(registerLimitFor(launch, hopper().withinPromises()), std::nullopt);
}

// Padding beyond the promised local memory left so little cache that this took a seventh longer.
TEST(Launches, TakeThePortablePaddingIfThatIsRatedAsWell) {
  test::Example problem = packed({52 * 53}, 9999);
  problem.precision = Precision::Double;
  EXPECT_LE(generateKernel(firstLaunchOf(problem)).localBytes,
            hopper().withinPromises().limits.localBytes);
}

}  // namespace
}  // namespace clfft
