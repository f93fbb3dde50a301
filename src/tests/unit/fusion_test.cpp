// Fused launches, without a driver: the order of their tiles, their blocks and their planning.
#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <map>
#include <set>

#include "codegen/kernel.hpp"
#include "model/discards.hpp"
#include "plan/cost/fused_work.hpp"
#include "plan/fusion/blocks.hpp"
#include "plan/tuning/keys.hpp"
#include "plan/tuning/tuned_choice.hpp"
#include "planning/addresses.hpp"
#include "planning/families.hpp"
#include "planning/problems.hpp"
#include "support/dice.hpp"
#include "support/effort.hpp"

namespace clfft {
namespace {

Count draw(test::Dice& dice, Count most) {
  return 1 + static_cast<Count>(dice.below(static_cast<std::size_t>(most)));
}

/// Runs the groups one at a time in the order of their numbers, which is the least that a device
/// does. Empty if each tile runs once, none has to wait, and the counters end at 0.
std::string faultInOrder(const TileOrder& order, Count blocks, Count ring = 0) {
  const std::size_t last = order.passCount() - 1;
  std::vector<Count> counters(static_cast<std::size_t>(order.counterBytes() / 4));
  const auto count = [&](std::size_t pass, Count block) {
    Count& counter = counters.at(static_cast<std::size_t>(order.counter(pass, block)));
    const Count all = order.tilesInBlock(pass) + order.tilesInBlock(pass == last ? 0 : pass + 1);
    return std::exchange(counter, (counter + 1) % all);
  };
  const auto hasEnded = [&](std::size_t pass, Count block) {
    return count(pass, block) >= order.tilesInBlock(pass);
  };
  std::set<std::tuple<std::size_t, Count, Count>> done;
  for (Count group = 0; group < order.groupCount(); ++group) {
    const Count slot = group % order.groupsInRound();
    std::size_t pass = 0;
    while (slot >= order.firstSlot(pass + 1)) ++pass;
    const Count progress = order.progress(pass, group / order.groupsInRound());
    const Count block = order.block(progress);
    const Count tile = order.tile(pass, progress, slot - order.firstSlot(pass));
    if (progress < 0 || block >= blocks || tile >= order.tilesInBlock(pass)) continue;

    if (pass > 0 ? !hasEnded(pass - 1, block)
                 : ring > 0 && block >= ring && !hasEnded(last, block - ring))
      return "a group waits for a later one";
    if (!done.emplace(pass, block, tile).second) return "a tile runs twice";
    if (pass < last || (ring > 0 && block + ring < blocks)) count(pass, block);
  }
  Count tiles = 0;
  for (std::size_t pass = 0; pass <= last; ++pass) tiles += blocks * order.tilesInBlock(pass);
  if (std::ssize(done) != tiles) return "a tile never runs";
  const auto isZero = [](Count counter) { return counter == 0; };
  return std::all_of(counters.begin(), counters.end(), isZero) ? "" : "a counter is left over";
}

TEST(TileOrder, AGroupWaitsOnlyForEarlierOnes) {
  for (unsigned seed = 0; seed < test::rounds(300); ++seed) {
    test::Dice dice(seed);
    std::vector<Count> tiles(2 + dice.below(5));
    for (Count& count : tiles) count = draw(dice, 40);
    const Count rounds = draw(dice, 12);
    const Pace pace{.rounds = rounds, .lag = rounds - 2 + draw(dice, dice.oneIn(2) ? 1 : 30)};
    const Count blocks = draw(dice, 6);
    EXPECT_EQ(faultInOrder({tiles, blocks, pace}, blocks), "") << "seed " << seed;
  }
  EXPECT_EQ(faultInOrder({{8, 8}, 2, {.rounds = 4, .lag = 2}}, 2), "a group waits for a later one");
}

/// Whether no scalar is written by one block and reached by another.
bool blocksAreIndependent(std::span<const Pass> passes, Overlap overlap) {
  struct Use {
    std::set<Count> blocks;
    bool written = false;
  };
  std::map<std::pair<Buffer, Count>, Use> uses;
  for (const Pass& pass : passes) {
    for (const Side side : {Side::In, Side::Out}) {
      const Buffer buffer = pass.view(side).buffer;
      const bool isInput = buffer == Buffer::Output && overlap != Overlap::None;
      test::forEachScalar(pass, side, [&](Count line, Count scalar) {
        Use& use = uses[{isInput ? Buffer::Input : buffer, scalar}];
        use.blocks.insert(line / elementCount(pass.innerLoops()));
        use.written = use.written || side == Side::Out;
      });
    }
  }
  return std::none_of(uses.begin(), uses.end(), [](const auto& entry) {
    return entry.second.written && entry.second.blocks.size() > 1;
  });
}

auto linesOf(const Pass& pass) {
  std::multiset<std::array<Count, 7>> lines;
  test::forEachSum(pass.loops, [&](Count, const Axis& line, std::span<const Count>) {
    lines.insert(
        {line.in, line.out, line.position, line.column, line.residue, line.filter, line.ordinal});
  });
  return lines;
}

TEST(Blocks, KeepEveryLineAndShareNothingThatIsWritten) {
  const DeviceTraits tiny{.limits = {8, 256}};
  int cutRuns = 0;
  for (unsigned seed = 0; cutRuns < static_cast<int>(test::rounds(120)); ++seed) {
    ASSERT_LT(seed, 1000 * test::rounds(120)) << "hardly any run has blocks";
    const test::Example problem =
        seed % 2 == 0 ? test::randomProblem(seed) : test::randomPipeline(seed);
    if (elementCount(problem.axes) * elementCount(problem.loops) > 2500) continue;
    const std::optional<Plan> plan = planPasses(problem, tiny);
    if (!plan || plan->passes.size() < 2) continue;
    test::Dice dice(seed);
    const std::size_t first = dice.below(plan->passes.size() - 1);
    const std::size_t most = std::min<std::size_t>(plan->passes.size() - first, 6);
    const std::span run = std::span(plan->passes).subspan(first, 2 + dice.below(most - 1));
    if (!mayShareLaunch(run, {})) continue;
    const std::vector<Pass> cut = inBlocks(run, problem.demands.overlap, draw(dice, 200));
    if (cut.front().blockCount() == 1) continue;

    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + test::describe(problem));
    ++cutRuns;
    EXPECT_TRUE(blocksAreIndependent(cut, problem.demands.overlap));
    for (std::size_t i = 0; i < cut.size(); ++i) {
      EXPECT_EQ(cut[i].blockCount(), cut.front().blockCount());
      EXPECT_EQ(linesOf(cut[i]), linesOf(run[i]));
    }
  }
}

TEST(Blocks, ALoopIsNoBlockIfAnotherItemsInputLiesUnderItsOutput) {
  const View scratch{.buffer = Buffer::Scratch};
  const auto viaScratch = [&](Count distance) {
    return std::vector<Pass>{{.tile = {{16, 1, 1}}, .loops = {{4, 16, 16}}, .sink = scratch},
                             {.tile = {{16, 1, 1}},
                              .loops = {{4, 16, distance}},
                              .source = scratch,
                              .sink = {.buffer = Buffer::Output}}};
  };
  EXPECT_EQ(inBlocks(viaScratch(16), Overlap::SameStart, 1).front().blockCount(), 4);
  EXPECT_EQ(inBlocks(viaScratch(16), Overlap::Arbitrary, 1).front().blockCount(), 1);
  EXPECT_EQ(inBlocks(viaScratch(32), Overlap::SameStart, 1).front().blockCount(), 1);

  const std::vector<Pass> apart = inBlocks(viaScratch(32), Overlap::None, 1);
  EXPECT_EQ(apart.front().blockCount(), 4);
  EXPECT_FALSE(blocksAreIndependent(apart, Overlap::SameStart));
}

Choice scheduled(const test::Example& problem, const DeviceTraits& device = test::hopper()) {
  return bestChoice(problem, device).value();
}

/// The passes and the blocks of each launch.
using Outline = std::vector<std::pair<std::size_t, Count>>;

Outline outlineOf(const Choice& plan) {
  Outline outline;
  for (const LaunchPlan& launch : plan.launches.plans)
    outline.emplace_back(launch.passes.size(), launch.passes.front().pass.blockCount());
  return outline;
}

TEST(FusedPlans, ASmallLoneTransformIsOneLaunch) {
  constexpr auto kReal = Layout::Real;
  for (const test::Example& problem :
       {test::packed({256, 256}, 1), test::packed({10007}, 1), test::packed({131072}, 1),
        test::packed({48, 48, 48}, 1, kReal), test::packed({2 * 20011}, 1, kReal),
        test::packed({300, 200}, 1, Layout::Interleaved, kReal)}) {
    const Choice plan = scheduled(problem);
    EXPECT_GT(plan.plan.passes.size(), 1) << test::describe(problem);
    EXPECT_EQ(plan.launches.plans.size(), 1) << test::describe(problem);
  }
}

TEST(FusedPlans, BlocksAreItemsOrPlanesOrColumns) {
  EXPECT_EQ(outlineOf(scheduled(test::packed({65536}, 1000))), (Outline{{2, 1000}}));
  const auto blocksOf = [](const test::Example& problem, DeviceTraits device, std::size_t first) {
    device.limits.localBytes = 32 * kKiB;  // for three passes
    const std::vector<Pass> passes = planPasses(problem, device).value().passes;
    return inBlocks(std::span(passes).subspan(first, 2), Overlap::None, 1).front().blockCount();
  };
  EXPECT_EQ(blocksOf(test::packed({512, 512, 300}, 1), test::hopper(), 0), 300);
  EXPECT_EQ(blocksOf(test::packed({1 << 24}, 1), test::hopper(), 1), 16);
}

TEST(FusedPlans, ARingOfScratchServesAnyBatch) {
  test::Example inPlace = test::packed({65536}, 1000);
  inPlace.demands.overlap = Overlap::SameStart;
  for (const test::Example& problem :
       {inPlace, test::packed({255, 256}, 1000, Layout::Interleaved, Layout::Real),
        test::packed({131072}, 1000, Layout::Real)}) {
    SCOPED_TRACE(test::describe(problem));
    const Choice plan = scheduled(problem);
    const LaunchPlan& launch = plan.launches.plans.at(0);
    const Count blocks = launch.passes.front().pass.blockCount();
    EXPECT_GT(launch.ringBlocks(), 0);
    EXPECT_LT(plan.plan.scratchBytes, 64 << 20);
    EXPECT_EQ(faultInOrder(TileOrder(launch), blocks, launch.ringBlocks()), "");
    EXPECT_EQ(faultInOrder(TileOrder(launch), blocks, 1), "a group waits for a later one");
  }
}

TEST(FusedPlans, APlaceInTheRingIsYieldedAfterItsDiscardsAndBeforeTheStores) {
  const Choice plan = scheduled(test::packed({131072}, 1000, Layout::Real));
  const std::string text = generateKernel(plan.launches.plans.at(0)).text;
  const std::string last = text.substr(text.rfind("// pass "));
  EXPECT_LT(last.rfind("clfft_discard("), last.find("CLFFT_SIGNAL("));
  EXPECT_LT(last.rfind("CLFFT_SIGNAL("), last.find("clfft_stream_pair_out("));
}

/// By how many cycles the estimate of a fused launch grows if one coefficient doubles.
double weightOf(double GpuCoefficients::*coefficient, const LaunchPlan& launch) {
  const FusedWork work(launch.passes, test::hopper());
  GpuCoefficients costs;
  const double before = work.cycles(launch.pace, test::hopper(), costs);
  costs.*coefficient *= 2;
  // In whole cycles, because x87 keeps more digits of one rating than of the other.
  return std::round(work.cycles(launch.pace, test::hopper(), costs) - before);
}

TEST(FusedPlans, PayForWhatNarrowColumnsWasteOfMemory) {
  LaunchPlan launch = scheduled(test::packed({65536}, 1000)).launches.plans.at(0);
  const double wide = weightOf(&GpuCoefficients::wasteAtEnds, launch);
  for (ScheduledPass& each : launch.passes) tilingOf(each.schedule).lines = 4;
  EXPECT_GT(wide, 0);
  EXPECT_GT(weightOf(&GpuCoefficients::wasteAtEnds, launch), wide);
}

TEST(FusedPlans, PayLessForScratchThatTheyDiscard) {
  test::Example problem = test::packed({65536}, 1000);
  problem.demands.overlap = Overlap::SameStart;
  LaunchPlan launch = scheduled(problem).launches.plans.at(0);
  auto& [last, schedule] = launch.passes.back();
  for (const Count lines : {16, 8}) {
    tilingOf(schedule).lines = lines;
    const bool discards = discardsAll(last, std::get<GpuSchedule>(schedule));
    EXPECT_EQ(discards, lines == 16);
    EXPECT_EQ(weightOf(&GpuCoefficients::discarded, launch) > 0, discards);
    EXPECT_EQ(weightOf(&GpuCoefficients::leftBehind, launch) > 0, !discards);
  }
  const GpuCoefficients& fitted = gpuCoefficients(test::hopper());
  EXPECT_LT(fitted.discarded, fitted.leftBehind);
}

TEST(FusedPlans, MustBeRatedClearlyAheadOfSeparatePasses) {
  int fused = 0;
  for (unsigned seed = 0; seed < test::rounds(12); ++seed) {
    test::Dice dice(seed);
    const test::Example problem = test::packed(
        {48 * draw(dice, 8), 60 * draw(dice, 6), 100 * draw(dice, 5)}, 1, Layout::Real);
    Chooser chooser(problem, test::hopper());
    const Choice best = chooser.best();
    if (best.launches.plans.size() == best.plan.passes.size()) continue;
    ++fused;
    for (const Choice& cut : chooser.cuts()) {
      EXPECT_LT(1.02 * chooser.launched(best).launches.cycles,
                chooser.launched(cut, kUnfused).launches.cycles)
          << test::describe(problem);
    }
  }
  EXPECT_GT(fused, 0);
}

TEST(FusedPlans, AndLargeGroupsMustBeRatedClearlyAheadOfThePortablePlan) {
  int ahead = 0;
  int kept = 0;
  for (unsigned seed = 0; seed < test::rounds(24); ++seed) {
    test::Dice dice(seed);
    const test::Example problem = test::packed(
        {48 * draw(dice, 8), 60 * draw(dice, 6), 10 * draw(dice, 30)}, 1, Layout::Real);
    Chooser chooser(problem, test::hopper());
    const Launches best = chooser.best().launches;
    const Launches portable = Chooser(problem, test::hopper().withinPromises()).best().launches;
    if (best.plans == portable.plans) {
      kept += chooser.launched({.plan = *chooser.usual()}).launches.cycles < best.cycles ? 1 : 0;
    } else if (best.plans.size() < chooser.usual()->passes.size() ||
               groupSize(best.plans.back().passes.back().schedule) > 256) {
      EXPECT_LE(1.05 * best.cycles, portable.cycles) << test::describe(problem);
      ++ahead;
    }
  }
  EXPECT_GT(ahead, 0);
  EXPECT_GT(kept, 0) << "no cheaper plan gave way to the portable one";
}

// Any two of three passes of 512 have blocks that outgrow the cache.
TEST(FusedPlans, TakeAVeryLongLineThroughMemoryTwice) {
  DeviceTraits h100 = test::hopper();
  h100.unit.memoryBytesPerCycle = 11.5;
  for (const int bits : {27, 28}) {
    const Outline outline = outlineOf(scheduled(test::packed({Count{1} << bits}, 1), h100));
    ASSERT_EQ(outline.size(), 2);
    EXPECT_EQ(outline.front().first + outline.back().first, 4);
  }
}

TEST(FusedPlans, TakeCallbacksOfEitherForm) {
  for (const Callback& callback :
       {Callback(Accessor{{"f"}}), Callback(ValueFunction{{"f"}, {65536}})}) {
    test::Example problem = test::packed({65536}, 1000);
    problem.pre = problem.post = callback;
    EXPECT_EQ(outlineOf(scheduled(problem)), (Outline{{2, 1000}}));
    for (bool Demands::*demand : {&Demands::separateCallbacks, &Demands::callbacksShareMemory}) {
      test::Example demanding = problem;
      demanding.demands.*demand = true;
      EXPECT_EQ(outlineOf(scheduled(demanding)), (Outline{{1, 1}, {1, 1}}));
    }
  }
}

TEST(FusedPlans, InPlaceEveryAccessorsLoadComesBeforeAnyStore) {
  for (const auto side : {&Problem::pre, &Problem::post}) {
    test::Example problem = test::packed({65536}, 8);
    problem.demands.overlap = Overlap::SameStart;
    problem.*side = Accessor{{"f"}};
    const auto fused = [&] {
      Chooser chooser(problem, test::hopper());
      return outlineOf(chooser.launched({.plan = chooser.usual().value()}, 0.5));
    };
    for (const auto& [passes, blocks] : fused()) EXPECT_EQ(blocks, 1);
    problem.*side = ValueFunction{{"f"}, {65536}};
    EXPECT_EQ(fused(), (Outline{{2, 8}}));
  }
}

TEST(FusedPlans, StreamOnlyTheirInputAndOutputAndOnlyWithSeveralBlocks) {
  const auto streamed = [](Count batch) {
    const Choice plan = scheduled(test::packed({256, 256}, batch));
    const std::string text = generateKernel(plan.launches.plans.at(0)).text;
    const std::string body = text.substr(text.find("__kernel"));
    std::string sides;
    for (std::size_t at = 0; (at = body.find("clfft_stream_pair_", at)) != std::string::npos;) {
      const char side = body.at(at += std::strlen("clfft_stream_pair_"));
      if (!sides.ends_with(side)) sides += side;
    }
    return sides;
  };
  EXPECT_EQ(streamed(1000), "io");  // each pass has loads and stores, which would give "ioio"
  EXPECT_EQ(streamed(1), "");
}

TEST(FusedPlans, OnlyNvidiasGpusFromCapabilityEightHaveThem) {
  for (const auto& [name, facts] : test::knownGpus())
    EXPECT_FALSE(fastestTraits(facts).mayFuse()) << name;
  for (const int capability : {61, 70, 75, 80, 86, 89, 90, 100, 120}) {
    const DeviceTraits traits = fastestTraits({.vendor = "NVIDIA", .nvidiaCapability = capability});
    EXPECT_EQ(traits.mayFuse(), capability >= 80) << capability;
    EXPECT_EQ(traits.fusesOnlyLoneBlocks(), capability != 90) << capability;
  }
  const DeviceFacts hopper{.vendor = "NVIDIA", .computeUnits = 132, .nvidiaCapability = 90};
  EXPECT_EQ(outlineOf(scheduled(test::packed({256, 256}, 1), portableTraits(hopper))),
            (Outline{{1, 1}, {1, 1}}));
}

TEST(FusedPlans, FitTheDeviceAndTakeNoMoreScratch) {
  const DeviceTraits device = test::hopper();
  int fused = 0;
  for (unsigned seed = 0; seed < test::rounds(80); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const test::Example problem = test::randomProblem(seed);
    const Choice plan = scheduled(problem);
    // Fusion adds none to its cut, which may have a few more residues than the usual one.
    Count usual = planPasses(problem, device).value().scratchBytes;
    if (const auto cut = Chooser(problem, device).cut(plan.cut); cut && cut->scratchBytes > usual) {
      EXPECT_LE(cut->scratchBytes, usual + usual / 16);
      usual = cut->scratchBytes;
    }
    EXPECT_LE(plan.plan.scratchBytes, usual);
    const auto launch = std::find_if(plan.launches.plans.begin(), plan.launches.plans.end(),
                                     std::mem_fn(&LaunchPlan::isFused));
    if (launch == plan.launches.plans.end()) continue;
    ++fused;
    EXPECT_GE(launch->pace.lag, launch->pace.rounds - 1);
    Count largest = 0;
    for (const auto& [pass, schedule] : launch->passes) {
      EXPECT_EQ(faultOf(pass, schedule, device), std::nullopt);
      EXPECT_EQ(groupSize(schedule), groupSize(launch->passes.front().schedule));
      largest = std::max(largest, std::get<GpuSchedule>(schedule).localBudget +
                                      savedLocalBytes(pass, tilingOf(schedule)) +
                                      callbackLocalBytes(pass));
    }
    EXPECT_LE(generateKernel(*launch).localBytes, std::min(2 * largest, device.limits.localBytes));
  }
  EXPECT_GT(fused, 0);
}

class PlanLines : public testing::Test {
 protected:
  /// The plan's outline with this text after the arrow, or else the complaint about it.
  static std::variant<Outline, std::string> outcomeOf(const std::string& choice) {
    const test::Example problem = test::packed({256, 256}, 64);
    TuningTable written("", "GPU");
    written.set(keyOf(planPasses(problem, test::hopper()).value().passes), "");
    const std::string text = written.text();
    TuningTable table(text.substr(0, text.find("=>") + 2) + choice, "GPU");
    const Choice plan = tunedChoice(problem, test::hopper(), table).value();
    if (table.complaints().empty()) return outlineOf(plan);
    EXPECT_EQ(plan.launches.plans, scheduled(problem).launches.plans);
    return table.complaints().front();
  }

  static constexpr const char* kSchedule = "threaded radices=16x16 lines=8 threads=128";
};

TEST_F(PlanLines, ChooseTheLaunches) {
  using Outcome = std::variant<Outline, std::string>;
  EXPECT_EQ(outcomeOf(" cut=1 ; alone ; alone"), Outcome(Outline{{1, 1}, {1, 1}}));
  EXPECT_EQ(outcomeOf("cut=1;alone;\talone;\r"), Outcome(Outline{{1, 1}, {1, 1}}));
  for (const char* slack : {"0", "65535"}) {
    EXPECT_EQ(outcomeOf(concat("cut=1 ; ", kSchedule, "+", kSchedule, " slack=", slack)),
              Outcome(Outline{{2, 64}}));
  }
}

TEST_F(PlanLines, ThatDoNotFitAreNamedAndSkipped) {
  const std::string pair = concat("cut=1 ; ", kSchedule, " + ", kSchedule);
  const std::vector<std::pair<std::string, std::string>> lines{
      {"cut=1 ; alone", "more passes"},
      {"cut=1 ; alone ; alone ; alone", "fewer passes"},
      {"cut=9999 ; alone ; alone", "no such cut"},
      {pair + " radices=2 slack=60", "cannot be fused"},
      {pair + " threads=2048 slack=60", "cannot be fused"},
      {pair, "it is not"},
      {pair + " slack=-1", "it is not"},
      {"cut=0 ; alone ; alone", "it is not"},
      {concat("cut=1 ; alone ; ", kSchedule, " threads=2"), "threads are too few"}};
  for (const auto& [line, words] : lines)
    EXPECT_NE(std::get<std::string>(outcomeOf(line)).find(words), std::string::npos) << line;
}

}  // namespace
}  // namespace clfft
