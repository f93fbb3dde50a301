// Properties of plans, schedules and source, checked without compiling a kernel.
#include <gtest/gtest.h>

#include <regex>

#include "codegen/kernel.hpp"
#include "model/phase.hpp"
#include "model/strips.hpp"
#include "model/text.hpp"
#include "plan/planner.hpp"
#include "planning/families.hpp"
#include "planning/problems.hpp"
#include "support/effort.hpp"

namespace clfft {
namespace {

using test::avx2Cpu;
using test::avx512Cpu;
using test::gpuOf;
using test::hopper;
using test::packed;

std::vector<DeviceTraits> devices() {
  std::vector<DeviceTraits> all;
  for (const test::DeviceFamily& family : test::deviceFamilies()) all.push_back(family.traits);
  return all;
}

Plan planOf(const test::Example& problem, const DeviceTraits& device) {
  return planPasses(problem, device).value();
}

KernelSource sourceOf(const Pass& pass, const DeviceTraits& device) {
  return generateKernel(pass, bestSchedule(pass, device).value().schedule);
}

CpuSchedule cpuScheduleOf(const Pass& pass, const DeviceTraits& cpu) {
  return std::get<CpuSchedule>(bestSchedule(pass, cpu).value().schedule);
}

void expectSoundKernel(const Pass& pass, const DeviceTraits& device) {
  const Schedule schedule = bestSchedule(pass, device).value().schedule;
  const KernelSource kernel = generateKernel(pass, schedule);
  EXPECT_LE(groupSize(schedule), device.limits.threads);
  EXPECT_LE(kernel.localBytes, device.limits.localBytes - 16);
  EXPECT_LT(kernel.text.size(), 1 << 20);
  EXPECT_EQ(kernel.text.find("double") == std::string::npos, pass.precision == Precision::Single);
  if (device.kind == DeviceKind::Cpu) {
    EXPECT_EQ(kernel.text.find("barrier"), std::string::npos);
  }
}

TEST(Planner, AnyProblemFitsAnyDevice) {
  for (unsigned seed = 0; seed < test::rounds(280); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const test::Example problem =
        seed < test::rounds(220) ? test::randomProblem(seed) : test::randomPipeline(seed);
    const DeviceTraits device = devices()[seed % devices().size()];
    Ratings ratings(device);
    ASSERT_EQ(test::faultInPlan(problem, ratings), "");
    const Plan plan = test::planFor(problem, ratings).value();
    // Slices repeat their kernels.
    constexpr size_t kMostGenerated = 12;
    for (const Pass& pass :
         std::span(plan.passes).first(std::min(plan.passes.size(), kMostGenerated)))
      expectSoundKernel(pass, device);
  }
}

TEST(Planner, AShortFilterOverALongSignalIsOnePassOnEveryFamily) {
  for (const test::DeviceFamily& family : test::deviceFamilies()) {
    test::Example problem = packed({1 << 26}, 1, Layout::Real, Layout::Real);
    problem.axes.front().basis = Basis::LinearFilter;
    problem.axes.front().taps = 63;
    const Plan plan = planOf(problem, family.traits);
    EXPECT_EQ(plan.passes.size(), 1) << family.name;
    EXPECT_EQ(plan.scratchBytes, 0) << family.name;
  }
}

TEST(Planner, TwoAxesGoInSectionsOnlyWhereTheyDoNotSpill) {
  test::Example problem = packed({1920, 1080}, 8, Layout::Real, Layout::Real);
  for (Dimension& axis : problem.axes) {
    axis.basis = Basis::LinearFilter;
    axis.taps = 7;
  }
  EXPECT_TRUE(planOf(problem, test::hopper()).spectrum.value().inSections);
  for (const char* name : {"gfx1030", "tgllp"})
    EXPECT_FALSE(planOf(problem, test::gpuOf(name)).spectrum.value().inSections) << name;
}

// Each of these passes fitted its group until the phase factors were added to it.
TEST(Planner, CosinePassesAreRatedWithTheirFactors) {
  for (const DeviceTraits& device : {hopper(), gpuOf("gfx906")}) {
    Ratings ratings(device);
    for (const Count length : {3481, 6962}) {
      for (const Basis basis : {Basis::Cosine, Basis::Sine}) {
        test::Example problem = packed({length}, 100, Layout::Real, Layout::Real);
        problem.axes.front().basis = basis;
        problem.axes.front().type = 4;
        EXPECT_EQ(test::faultInPlan(problem, ratings), "") << length;
      }
    }
  }
}

TEST(Planner, SpillsRatherThanFindNoPlan) {
  Ratings ratings(gpuOf("mali"));
  test::Example filter = packed({10418625}, 2);  // 3^5 5^3 7^3
  filter.precision = Precision::Double;
  filter.axes.front().basis = Basis::CircularFilter;
  EXPECT_EQ(test::faultInPlan(filter, ratings), "");

  test::Example cosine = packed({5, 19, 23}, 101, Layout::Real, Layout::Real);
  for (Dimension& axis : cosine.axes) std::tie(axis.basis, axis.type) = std::pair(Basis::Cosine, 3);
  cosine.demands.overlap = Overlap::Arbitrary;
  cosine.axes[1].output = prefix(7);
  EXPECT_EQ(test::faultInPlan(cosine, ratings), "");
}

TEST(Planner, ScratchKeepsWithinALimitThatTheDataKeepsWithin) {
  constexpr auto kReal = Layout::Real;
  constexpr auto kComplex = Layout::Interleaved;
  for (const DeviceTraits& device : {hopper(), avx2Cpu(), gpuOf("tgllp")}) {
    for (test::Example problem :
         {packed({100003}, 250), packed({100003, 250}, 1), packed({250, 100003}, 1),
          packed({225, 256}, 1016, kComplex, kReal), packed({225, 256, 256}, 1, kComplex, kReal)}) {
      const Count unlimited = planOf(problem, device).scratchBytes;
      problem.demands.scratchLimit = arrayOf(problem, Side::In).bytes(problem.precision);
      EXPECT_GT(unlimited, problem.demands.scratchLimit) << test::describe(problem);
      EXPECT_LE(planOf(problem, device).scratchBytes, problem.demands.scratchLimit)
          << test::describe(problem);
    }
  }
}

TEST(Scheduler, TheQuickSearchFindsTheBestOfAllSchedules) {
  for (unsigned seed = 0; seed < test::rounds(40); ++seed) {
    const DeviceTraits device = devices()[seed % devices().size()];
    const Pass pass = planOf(test::randomProblem(seed), device).passes.front();
    EXPECT_EQ(bestSchedule(pass, device).value().schedule,
              rankSchedules(pass, device).front().schedule)
        << seed;
  }
}

TEST(Planner, SmoothComplexPlansNeedAtMostTheDataAsScratch) {
  for (const DeviceTraits& device : devices()) {
    for (const std::vector<Count>& lengths :
         {std::vector<Count>{1 << 24}, {1000000}, {30030, 6}, {4, 100000, 3}}) {
      test::Example problem = packed(lengths, 2);
      EXPECT_EQ(planOf(problem, device).scratchBytes, 0);
      problem.demands.overlap = Overlap::SameStart;
      EXPECT_LE(planOf(problem, device).scratchBytes,
                arrayOf(problem, Side::In).bytes(problem.precision));
      problem.post = Accessor{{"f"}, 0};
      EXPECT_LE(planOf(problem, device).scratchBytes,
                arrayOf(problem, Side::In).bytes(problem.precision));
    }
  }
}

TEST(Planner, ShortAxesNeedNoScratchInPlace) {
  for (const DeviceTraits& device : {hopper(), avx2Cpu(), gpuOf("gfx906")}) {
    for (const std::vector<Count>& lengths :
         {std::vector<Count>{4096}, {512, 512}, {200, 200, 200}, {149, 34}}) {
      test::Example problem = packed(lengths, 1);
      problem.demands.overlap = Overlap::SameStart;
      EXPECT_EQ(planOf(problem, device).scratchBytes, 0) << join(lengths, "x");
    }
  }
}

TEST(Planner, TakesFewTripsThroughMemory) {
  const std::vector<std::pair<test::Example, size_t>> expectations{
      {packed({16384}, 4096), 1},
      {packed({2039}, 30000), 1},
      {packed({97 * 64}, 10000), 1},
      {packed({64, 64}, 16384), 1},
      {packed({1 << 20}, 64), 2},
      {packed({1000000}, 64), 2},
      {packed({32, 32, 32}, 2048), 2},
      {packed({1 << 24}, 4), 2},
      {packed({1 << 20}, 128, Layout::Real), 2}};
  for (const auto& [problem, passes] : expectations) {
    EXPECT_EQ(planOf(problem, hopper()).passes.size(), passes) << problem.axes.front().length;
  }
}

TEST(Planner, PaddingWindowsAndIndexedCallbacksAddNoPass) {
  const std::vector<std::function<void(test::Example&)>> features{
      [](test::Example& problem) {
        for (Dimension& axis : problem.axes) axis.input = prefix(axis.length - 4);
      },
      [](test::Example& problem) {
        for (Dimension& axis : problem.axes) axis.inWeights = axis.outWeights = 0;
      },
      [](test::Example& problem) {
        problem.pre = problem.post =
            ValueFunction{{"f"}, std::vector<Count>(problem.axes.size(), 64)};
      }};
  for (const test::Example& plain :
       {packed({64, 64}, 4096), packed({16, 16, 16}, 4096), packed({64, 48}, 4096, Layout::Real)}) {
    for (const auto& add : features) {
      test::Example problem = plain;
      add(problem);
      EXPECT_EQ(planOf(problem, hopper()).passes.size(), 1) << test::describe(problem);
      problem.demands.keepsEarlyPasses = true;
      EXPECT_GT(planOf(problem, hopper()).passes.size(), 1) << test::describe(problem);
    }
  }
}

TEST(Planner, RealTransformsMoveAboutHalfTheBytes) {
  const auto traffic = [](const test::Example& problem) {
    Count bytes = 0;
    for (const Pass& pass : planOf(problem, hopper()).passes)
      bytes += accessOf(pass, Side::In).bytes + accessOf(pass, Side::Out).bytes;
    return static_cast<double>(bytes);
  };
  for (const Count length : {1000, 1001, 531441, 1 << 26}) {
    EXPECT_LT(traffic(packed({length}, 64, Layout::Real)), 0.55 * traffic(packed({length}, 64)))
        << length;
  }
}

TEST(Planner, ARealLineOfTwiceALongPrimeTakesLessScratchThanAComplexOne) {
  for (const DeviceTraits& device : {hopper(), avx2Cpu()}) {
    for (const Count length : {2 * 65537, 4 * 100003}) {
      const Count complex = planOf(packed({length}, 64), device).scratchBytes;
      EXPECT_LT(planOf(packed({length}, 64, Layout::Real), device).scratchBytes, complex * 4 / 5)
          << length;
    }
  }
}

// Its reorderings move whole runs of columns, but single elements of a row.
TEST(Planner, RadersAlgorithmTakesLongColumnsButNotLongRows) {
  for (const DeviceTraits& device : {hopper(), avx2Cpu(), avx512Cpu()}) {
    const auto permutes = [&](const test::Example& problem) {
      return std::ranges::any_of(planOf(problem, device).passes,
                                 [](const Pass& pass) { return pass.sink.isPermuted(); });
    };
    EXPECT_TRUE(permutes(packed({512, 65537}, 1)));
    EXPECT_FALSE(permutes(packed({65537}, 512)));
  }
}

TEST(Planner, ACpuGivesUpOnePassForPairsOnlyIfItsVectorsAreNearlyEmpty) {
  const DeviceTraits cpu = portableTraits(
      {.isCpu = true, .vectorBytes = 64, .coreCacheBytes = 1 << 20, .limits = {1, 1 << 20}});
  const auto passesAt = [&](Count prime) {
    return planOf(packed({2 * prime}, 1024, Layout::Interleaved, Layout::Real), cpu).passes.size();
  };
  EXPECT_EQ(passesAt(4007), 1);   // 8 lines fit in a tile
  EXPECT_EQ(passesAt(32621), 4);  // one line does
}

// A GPU's real stage drops half of the residues within the tile, so a split would save nothing.
TEST(Planner, AShortRealRowTakesOnePassEvenAtALargePrime) {
  for (const Count prime : {107, 167})  // by a real butterfly, and by Bluestein's algorithm
    EXPECT_EQ(planOf(packed({27 * prime}, 20000, Layout::Real), hopper()).passes.size(), 1);
  const DeviceTraits roomyCpu =
      portableTraits({.isCpu = true, .vectorBytes = 64, .limits = {1, 1 << 20}});
  EXPECT_EQ(planOf(packed({27 * 107}, 20000, Layout::Real), roomyCpu).passes.size(), 1);
  for (const DeviceTraits& device : {hopper(), avx2Cpu()})
    EXPECT_EQ(planOf(packed({27 * 143}, 20000, Layout::Real), device).scratchBytes, 0);
}

TEST(Planner, ACpuSplitsALoneRowOnlyWithoutScratch) {
  const DeviceTraits cpu = avx2Cpu();
  test::Example problem = packed({4096}, 1);
  EXPECT_EQ(planOf(problem, cpu).passes.size(), 2);
  EXPECT_EQ(planOf(problem, cpu).scratchBytes, 0);
  EXPECT_EQ(planOf(problem, hopper()).passes.size(), 1);
  EXPECT_EQ(planOf(packed({4096}, 64), cpu).passes.size(), 1);
  problem.post = Accessor{{"f"}, 0};
  EXPECT_EQ(planOf(problem, cpu).passes.size(), 1);
}

// A packed line's offsets are its positions, so the weights must equal the strides.
TEST(Planner, AnEndpointsStepSeesPositionsUnderEveryRule) {
  for (const Count length : {256, 1 << 20, 100003}) {
    for (const bool inPlaceWithoutScratch : {false, true}) {
      test::Example problem = packed({length}, 1);
      problem.demands.avoidScratch = inPlaceWithoutScratch;
      if (inPlaceWithoutScratch) problem.demands.overlap = Overlap::SameStart;
      Subproblem sub{.axes = {problem.axes.front()},
                     .source = {arrayOf(problem, Side::In).view},
                     .sink = {arrayOf(problem, Side::Out).view}};
      for (Endpoint* end : {&sub.source, &sub.sink})
        end->steps = {Multiply{.table = Chirp{length}, .by = Multiply::By::Position}};
      Ratings ratings(hopper());
      const std::vector<Pass> passes =
          Planner(programOf(problem), problem.demands, ratings).solve(sub).passes;
      for (const Side side : {Side::In, Side::Out}) {
        const Pass& pass = passes.at(side == Side::In ? 0 : passes.size() - 1);
        for (const auto* axes : {&pass.tile, &pass.loops}) {
          for (const Axis& axis : *axes) EXPECT_EQ(axis.position, axis.stride(side)) << length;
        }
      }
    }
  }
}

TEST(Scheduler, ACpuHelpsItsCachesOnlyWithDataThatOutgrowsThem) {
  const DeviceTraits cpu = avx2Cpu();
  const auto useFor = [&](Count length, Count batch, Overlap overlap = Overlap::None) {
    test::Example problem = packed({length}, batch);
    problem.demands.overlap = overlap;
    const CpuSchedule schedule = cpuScheduleOf(planOf(problem, cpu).passes.front(), cpu);
    return std::pair(schedule.sourceUse, schedule.sinkUse);
  };
  using enum CacheUse;
  EXPECT_EQ(useFor(256, 1 << 9), std::pair(Plain, Plain));
  EXPECT_EQ(useFor(256, 1 << 13), std::pair(Prefetched, Prefetched));
  EXPECT_EQ(useFor(256, 1 << 16), std::pair(Prefetched, Bypassed));
  EXPECT_EQ(useFor(256, 1 << 16, Overlap::SameStart), std::pair(Prefetched, Plain));
  // These rows split cache lines, and only the longer ones have enough whole lines between.
  EXPECT_EQ(useFor(252, 1 << 16), std::pair(Prefetched, Bypassed));
  EXPECT_EQ(useFor(126, 1 << 17), std::pair(Prefetched, Prefetched));
}

TEST(Scheduler, ALargeCopyIsNotMadeOfTinyGroups) {
  const Pass copy =
      passOf({.tile = {Axis{}}, .loops = {{1 << 24, 1, 1}}, .sink = {{.buffer = Buffer::Scratch}}},
             Precision::Single, Overlap::None);
  EXPECT_GE(tilingOf(bestSchedule(copy, hopper()).value().schedule).lines, 128);
}

TEST(Scheduler, AVectorIsNoLongerThanAShortRow) {
  const DeviceTraits cpu = avx512Cpu();
  for (const Count length : {4, 8}) {
    const Pass pass = planOf(packed({length}, 1 << 20), cpu).passes.front();
    EXPECT_EQ(cpuScheduleOf(pass, cpu).lanes, 2 * length);
  }
}

TEST(Scheduler, AFewLinesFillTheirVectors) {
  const DeviceTraits cpu =
      portableTraits({.isCpu = true, .computeUnits = 2, .vectorBytes = 64, .limits = {1, 1 << 20}});
  for (const Count batch : {24, 40}) {
    const Pass pass = planOf(packed({96}, batch), cpu).passes.front();
    const CpuSchedule schedule = cpuScheduleOf(pass, cpu);
    EXPECT_GE(schedule.lanes, 4) << batch;
    EXPECT_EQ(batch % schedule.lanes, 0) << batch;
  }
}

TEST(Scheduler, ShortLinesThatLieEndToEndFillWholeVectors) {
  const DeviceTraits cpu = avx512Cpu();
  for (const Count length : {2, 3, 10, 30}) {
    const Pass pass = planOf(packed({length}, 1 << 22), cpu).passes.front();
    const CpuSchedule schedule = cpuScheduleOf(pass, cpu);
    EXPECT_EQ(schedule.lanes, 16) << length;
    EXPECT_EQ(runStrip(pass, accessOf(pass, Side::In), schedule, Side::In).length, length);
    EXPECT_EQ(schedule.sinkUse, CacheUse::Bypassed) << length;
  }
}

// 586059 is 3 times a prime, so its real pass leaves only two residues.
TEST(Scheduler, NoPassOfALongLineTakesItsLanesFromAFewNeighbours) {
  const DeviceTraits cpu =
      portableTraits({.isCpu = true, .computeUnits = 2, .vectorBytes = 64, .limits = {1, 1 << 20}});
  for (const test::Example& problem :
       {test::interleaved({480000}, 2), test::interleaved({100003}, 6),
        test::interleaved({480000}, 3, Layout::Real),
        test::interleaved({640, 480}, 3, Layout::Real),
        packed({586059}, 4, Layout::Interleaved, Layout::Real)}) {
    for (const Pass& pass : planOf(problem, cpu).passes)
      EXPECT_EQ(cpuScheduleOf(pass, cpu).lanes, 16) << test::describe(problem);
  }
}

TEST(Scheduler, IndicesAreWideOnlyWhereExtentsNeedIt) {
  for (const Count batch : {1 << 19, 1 << 21}) {
    const Pass pass = planOf(packed({1024}, batch), hopper()).passes.front();
    EXPECT_EQ(tilingOf(bestSchedule(pass, hopper()).value().schedule).wideIndices,
              batch == 1 << 21);
  }
}

TEST(Generator, TheBatchCountIsNotInTheSource) {
  for (const DeviceTraits& device : devices()) {
    const Pass pass = planOf(packed({20}, 70001), device).passes.front();
    const Schedule schedule = bestSchedule(pass, device).value().schedule;
    EXPECT_EQ(generateKernel(pass, schedule).text,
              generateKernel(planOf(packed({20}, 90000), device).passes.front(), schedule).text);
  }
}

TEST(Generator, NamesEachPhase) {
  for (const DeviceTraits& device : {hopper(), avx2Cpu()}) {
    const Pass pass = planOf(packed({1000}, 500, Layout::Real), device).passes.front();
    const Schedule schedule = bestSchedule(pass, device).value().schedule;
    const std::string text = generateKernel(pass, schedule).text;
    const size_t phases = phasesOf(pass, tilingOf(schedule)).size();
    for (size_t i = 1; i <= phases; ++i)
      EXPECT_NE(text.find(concat("// phase ", i, " of ", phases, ": ")), std::string::npos) << i;
    EXPECT_TRUE(std::regex_search(text, std::regex(R"(// phase \d of \d: mirror 1000\n)")));
  }
}

TEST(Generator, SinglePrecisionLiteralsHaveASuffix) {
  const std::string text =
      sourceOf(planOf(packed({134}, 9, Layout::Real), hopper()).passes.front(), hopper()).text;
  EXPECT_TRUE(std::regex_search(text, std::regex(R"(\de[-+]\d+f)")));
  EXPECT_FALSE(std::regex_search(text, std::regex(R"(\de[-+]\d+\b)")));
}

}  // namespace
}  // namespace clfft
