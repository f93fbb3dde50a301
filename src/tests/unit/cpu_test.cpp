// What only a CPU's plans have, without a driver: chains of passes, unstaged vectors and the tile.
#include <gtest/gtest.h>

#include <set>

#include "codegen/kernel.hpp"
#include "codegen/memory/lane_order.hpp"
#include "model/describe.hpp"
#include "model/tile_room.hpp"
#include "plan/choices.hpp"
#include "plan/scheduling/validity.hpp"
#include "planning/families.hpp"
#include "planning/problems.hpp"
#include "support/effort.hpp"

namespace clfft {
namespace {

DeviceTraits twoCores() {
  return portableTraits(
      {.isCpu = true, .computeUnits = 2, .vectorBytes = 32, .limits = {1, 512 * kKiB}});
}

std::vector<LaunchPlan> launchesOnCpu(const test::Example& problem,
                                      const DeviceTraits& device = twoCores()) {
  return bestChoice(problem, device).value().launches.plans;
}

TEST(CpuGroups, TakeManyShortTilesEachAndStayManyEnoughToBalance) {
  const auto groupsFor = [](Count rows) {
    return groupCount(launchesOnCpu(test::packed({16}, rows)).at(0));
  };
  EXPECT_EQ(groupsFor(Count{1} << 17), 256);  // 16 MiB
  EXPECT_EQ(groupsFor(Count{1} << 20), 1024);
  EXPECT_EQ(groupsFor(Count{1} << 24), kMostCpuGroups);
}

TEST(CpuCaches, TheSystemCorrectsADriverThatReportsTheSecondLevel) {
  EXPECT_EQ(lastCacheBytes(512, 512, 8192), 8192);
  EXPECT_EQ(lastCacheBytes(0, 512, 8192), 8192);
  EXPECT_EQ(lastCacheBytes(512, 512, 0), 512);
  EXPECT_EQ(lastCacheBytes(4096, 512, 8192), 4096);
  EXPECT_EQ(portableTraits({.isCpu = true, .coreCacheBytes = 2048}).unit.localBytes, 2048);
}

TEST(CpuCaches, AFewCoresDoNotCountOnAWholeSocketsCache) {
  const auto sinkUseWith = [](Count cores) {
    const DeviceTraits device = portableTraits({.isCpu = true,
                                                .computeUnits = cores,
                                                .vectorBytes = 64,
                                                .cacheBytes = Count{256} << 20,
                                                .limits = {1, 512 * kKiB}});
    // 64 MiB each of input and output
    const LaunchPlan launch = launchesOnCpu(test::packed({1024}, 8192), device).front();
    return std::get<CpuSchedule>(launch.passes.front().schedule).sinkUse;
  };
  EXPECT_EQ(sinkUseWith(64), CacheUse::Plain);
  EXPECT_EQ(sinkUseWith(2), CacheUse::Bypassed);
}

TEST(Chains, EachItemOfABatchIsABlockThatNobodyWaitsFor) {
  const std::vector<LaunchPlan> launches =
      launchesOnCpu(test::packed({256, 256}, 100, Layout::Real));
  ASSERT_EQ(launches.size(), 1);
  const LaunchPlan& chain = launches.front();
  ASSERT_EQ(chain.passes.size(), 2);
  EXPECT_EQ(groupCount(chain), 100);
  EXPECT_FALSE(chain.groupsWait());

  // The second pass finds everything in the cache, so the first must not stream past it.
  EXPECT_EQ(std::get<CpuSchedule>(chain.passes.front().schedule).sinkUse, CacheUse::Prefetched);
  EXPECT_FALSE(std::get<CpuSchedule>(chain.passes.back().schedule).helpsCaches());
}

TEST(Chains, StreamTheirResultsFromARingInTheOutput) {
  const Choice choice = bestChoice(test::packed({65536}, 100), twoCores()).value();
  const LaunchPlan& chain = choice.launches.plans.at(0);
  EXPECT_EQ(choice.plan.scratchBytes, 0);
  EXPECT_EQ(groupCount(chain), chain.ringBlocks());
  EXPECT_EQ(std::get<CpuSchedule>(chain.passes.front().schedule).sinkUse, CacheUse::Plain);
  EXPECT_EQ(std::get<CpuSchedule>(chain.passes.back().schedule).sinkUse, CacheUse::Bypassed);
}

// In place, the ring would overwrite the input of its own blocks.
TEST(Chains, HaveNoRingInAnOutputThatIsTheInput) {
  test::Example problem = test::packed({256, 256}, 100);
  EXPECT_GT(launchesOnCpu(problem).at(0).ringBlocks(), 0);
  problem.demands.overlap = Overlap::SameStart;
  EXPECT_EQ(launchesOnCpu(problem).at(0).ringBlocks(), 0);
}

TEST(Chains, NeedScratchForTwoItemsOnEachCore) {
  test::Example problem = test::packed({65536}, 100);
  problem.demands.overlap = Overlap::SameStart;
  EXPECT_EQ(bestChoice(problem, twoCores()).value().plan.scratchBytes, 4 * 65536 * 8);
}

TEST(Chains, ShareTheFetchingOfAHalfSpectrumAmongAllPasses) {
  const test::Example problem = test::packed({55125}, 1000, Layout::Real);
  const std::string text = generateKernel(launchesOnCpu(problem).at(0)).text;
  EXPECT_LT(text.find("CLFFT_PREFETCH(sink_1"), text.rfind("// pass 2"));
}

TEST(RealLines, BeyondTheCachesAreStoredInOrderAndNeedOnlySmallTables) {
  const std::vector<LaunchPlan> launches = launchesOnCpu(test::packed({1 << 20}, 16, Layout::Real));
  const Pass& last = launches.back().passes.back().pass;
  EXPECT_FALSE(last.sink.isFolded());
  EXPECT_LT(generateKernel(launches.back()).tables.entries(), 1 << 14);
}

TEST(Chains, ASmallLoneTransformStaysOnOneCore) {
  const std::vector<LaunchPlan> launches = launchesOnCpu(test::packed({96, 96}, 1));
  ASSERT_EQ(launches.size(), 1);
  EXPECT_EQ(groupCount(launches.front()), 1);
}

TEST(Chains, MayHaveCallbacks) {
  test::Example problem = test::packed({65536}, 100);
  problem.pre = Accessor{{"f"}};
  problem.post = ValueFunction{{"g"}, {65536}};
  EXPECT_EQ(launchesOnCpu(problem).size(), 1);
}

TEST(Chains, ALargeLoneTransformKeepsAllCores) {
  for (const LaunchPlan& launch : launchesOnCpu(test::packed({512, 512}, 1)))
    EXPECT_GE(groupCount(launch), 2);
}

TEST(Chains, ABlockMustFitInTheCache) {
  DeviceTraits device = twoCores();
  device.cacheBytes = 512 * kKiB;
  EXPECT_EQ(launchesOnCpu(test::packed({65536}, 100), device).size(), 2);
}

TEST(Chains, AreValidAndFitTheDevice) {
  DeviceTraits device = twoCores();
  device.limits.localBytes = 8 * kKiB;
  int chains = 0;
  for (unsigned seed = 0; seed < test::rounds(150); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    for (const LaunchPlan& launch : launchesOnCpu(test::randomProblem(seed), device)) {
      if (!launch.isFused()) continue;
      ++chains;
      for (const auto& [pass, schedule] : launch.passes) {
        EXPECT_EQ(faultOf(pass, schedule, device), std::nullopt);
        EXPECT_EQ(laneCount(schedule), laneCount(launch.passes.front().schedule));
      }
      EXPECT_LE(generateKernel(launch).localBytes, device.limits.localBytes);
    }
  }
  EXPECT_GT(chains, 0);
}

TEST(CpuSchedules, OnlyNeighbouringLinesNeedNoStaging) {
  const CpuSchedule unstaged{{.radices = {{8, 8}}, .lines = 8, .alignsLines = true}, 8};
  const Pass columns{.tile = {{64, 32, 32}}, .loops = {{32, 1, 1}}, .steps = {Dft{.length = 64}}};
  EXPECT_EQ(faultOf(columns, unstaged, twoCores()), std::nullopt);

  Pass rows = columns;
  rows.tile = {{64, 1, 1}};
  rows.loops = {{32, 64, 64}};
  EXPECT_NE(faultOf(rows, unstaged, twoCores()), std::nullopt);

  Pass padded = columns;
  padded.tile.front().length = 40;
  EXPECT_NE(faultOf(padded, unstaged, twoCores()), std::nullopt);
}

TEST(CpuSchedules, LongButterfliesGiveWayToAConvolution) {
  for (const Count length : {47 * 59, 61 * 61, 13 * 47, 61}) {
    const Pass pass = launchesOnCpu(test::packed({length}, 1000)).front().passes.front().pass;
    const std::string steps = describeSteps(pass);
    EXPECT_TRUE(steps.starts_with("chirp") || hasStep<Permute>(pass.steps)) << steps;
  }
}

TEST(TileRoom, PartsOfALineStartInDifferentSetsOfTheCache) {
  const CpuSchedule schedule{
      {.radices = {{8, 8, 8}}, .lines = 8, .stagedLoad = true, .stagedStore = true}, 8};
  const Pass pass{.tile = {{512, 1, 1}}, .loops = {{8, 512, 512}}, .steps = {Dft{.length = 512}}};
  const TileRoom room = roomFor(phasesOf(pass, schedule), schedule, Precision::Single);
  constexpr Count kVectorsInPage = 128;
  std::set<Count> starts;
  for (Count part = 0; part < 8; ++part)
    starts.insert(placeOf(64 * part, room.layouts.front().dimensions.front()) % kVectorsInPage);
  EXPECT_EQ(starts.size(), 8);
  EXPECT_EQ(placeOf(Count{511}, room.layouts.front().dimensions.front()) + 2, room.vectors);
}

TEST(LaneOrder, SwapsTheMiddleQuarters) {
  const auto inLanes = [](LaneOrder order) {
    std::vector<Count> lines;
    for (Count lane = 0; lane < order.lanes; ++lane) lines.push_back(order(lane));
    return lines;
  };
  EXPECT_EQ(inLanes({8, true}), (std::vector<Count>{0, 1, 4, 5, 2, 3, 6, 7}));
  EXPECT_EQ(inLanes({4, true}), (std::vector<Count>{0, 2, 1, 3}));
  EXPECT_EQ(inLanes({4, false}), (std::vector<Count>{0, 1, 2, 3}));
}

}  // namespace
}  // namespace clfft
