// Footprints and the proofs that rest on them, against a list of the addresses.
#include "model/footprint.hpp"

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "plan/aliasing.hpp"
#include "planning/addresses.hpp"
#include "planning/problems.hpp"
#include "support/dice.hpp"
#include "support/effort.hpp"

namespace clfft {
namespace {

/// For each scalar, the numbers of the lines that reach it.
using Reached = std::map<Count, std::set<Count>>;

Reached listed(const Footprint& footprint) {
  const std::vector<Axis> loops = Array{.shape = footprint.loops}.axes();
  const std::vector<Axis> spans = Array{.shape = footprint.spans}.axes();
  Reached reached;
  test::forEachSum(loops, [&](Count number, const Axis& line, std::span<const Count>) {
    test::forEachSum(spans, [&](Count, const Axis& within, std::span<const Count>) {
      reached[footprint.origin + line.in + within.in].insert(number);
    });
  });
  return reached;
}

Reached listed(const Pass& pass, Side side) {
  Reached reached;
  test::forEachScalar(pass, side, [&](Count line, Count scalar) { reached[scalar].insert(line); });
  return reached;
}

bool linesStayApart(const Reached& read, const Reached& written) {
  return std::all_of(written.begin(), written.end(), [&](const auto& entry) {
    const auto found = read.find(entry.first);
    return found == read.end() || (found->second == entry.second && entry.second.size() == 1);
  });
}

Shape randomShape(test::Dice& dice, std::size_t count) {
  Shape shape;
  while (shape.size() < count) {
    const auto stride = static_cast<Count>(1 + dice.below(std::size_t{2} << dice.below(6)));
    shape.push_back({static_cast<Count>(2 + dice.below(3)), dice.oneIn(5) ? -stride : stride});
  }
  return shape;
}

TEST(Footprint, BoxesThatAreSaidToMeetOnlyAtEqualIndicesDo) {
  int proved = 0;
  int meeting = 0;
  for (unsigned seed = 0; seed < test::rounds(4000); ++seed) {
    test::Dice dice(seed);
    const Footprint written{0, randomShape(dice, dice.below(3)),
                            randomShape(dice, 1 + dice.below(2))};
    Footprint read = written;
    if (dice.oneIn(3)) read.origin = static_cast<Count>(dice.below(7)) - 3;
    if (dice.oneIn(2)) read.spans = randomShape(dice, dice.below(3));
    if (dice.oneIn(3) && !read.spans.empty()) ++read.spans.front().length;
    if (dice.oneIn(8)) read.loops.front().stride = static_cast<Count>(dice.below(9));
    const Reached stores = listed(written);
    const Count count = elementCount(Array{.shape = written.spans}.axes()) *
                        elementCount(Array{.shape = written.loops}.axes());
    if (std::ssize(stores) != count) continue;  // nothing is written twice

    const bool apart = linesStayApart(listed(read), stores);
    meeting += apart ? 0 : 1;
    if (!meetOnlyAtEqualIndices(read, written)) continue;
    ++proved;
    ASSERT_TRUE(apart) << "seed " << seed;
  }
  EXPECT_GT(proved, 200);
  EXPECT_GT(meeting, 200);
}

void expectHeld(const Pass& pass, Side side) {
  const Footprint footprint = footprintOf(pass.view(side), side, tileAxes(pass, side), pass.loops);
  const Reached box = listed(footprint);
  EXPECT_EQ(footprint.lowest(), box.begin()->first);
  EXPECT_EQ(footprint.highest(), box.rbegin()->first);
  for (const auto& [scalar, lines] : listed(pass, side)) {
    ASSERT_TRUE(box.contains(scalar)) << "scalar " << scalar;
    const std::set<Count>& allowed = box.at(scalar);
    ASSERT_TRUE(std::includes(allowed.begin(), allowed.end(), lines.begin(), lines.end()));
  }
}

TEST(Footprint, HoldsAllThatAPassReachesAndProvesItFreeOfRaces) {
  const DeviceTraits tiny{.limits = {8, 256}};
  unsigned tried = 0;
  for (unsigned seed = 0; tried < test::rounds(150); ++seed) {
    const test::Example problem =
        seed % 2 == 0 ? test::randomProblem(seed) : test::randomPipeline(seed);
    if (elementCount(problem.axes) * elementCount(problem.loops) > 250) continue;
    const std::optional<Plan> plan = planPasses(problem, tiny);
    if (!plan) continue;
    ++tried;
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + test::describe(problem));
    for (const Pass& pass :
         std::span(plan->passes).first(std::min<std::size_t>(plan->passes.size(), 6))) {
      expectHeld(pass, Side::In);
      expectHeld(pass, Side::Out);
      if (pass.source.buffer == pass.sink.buffer ||
          overlapOf(pass.source, pass.sink, problem.demands.overlap) == Overlap::SameStart) {
        EXPECT_TRUE(linesStayApart(listed(pass, Side::In), listed(pass, Side::Out)));
      }
    }
  }
}

TEST(Footprint, ALineThatIsCutShortKeepsItsStride) {
  View view;
  truncate(view, 7, 10);
  const std::vector<Axis> factors{{.length = 4, .in = 40, .position = 4},
                                  {.length = 4, .in = 10, .position = 1}};
  EXPECT_EQ(footprintOf(view, Side::In, factors).highest(), 2 * 60 + 1);
}

}  // namespace
}  // namespace clfft
