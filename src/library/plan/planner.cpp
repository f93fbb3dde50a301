#include "plan/planner.hpp"

#include <algorithm>
#include <array>

#include "plan/aliasing.hpp"
#include "plan/cost/cost_model.hpp"
#include "plan/rules/rules.hpp"

namespace clfft {
namespace {

/// A rule, and the least that any of its candidates needs.
struct Rule {
  void (*offer)(Planner&, const Subproblem&, Selector&);
  Count passes = 1;
  bool needsScratch = false;
};

constexpr std::array kRules{Rule{.offer = offerOneTile},
                            Rule{.offer = offerTileAndCopy, .passes = 2, .needsScratch = true},
                            Rule{.offer = offerSharedAxis, .passes = 2},
                            Rule{.offer = offerSplitInPlace, .passes = 2},
                            Rule{.offer = offerSplit, .passes = 2},
                            Rule{.offer = offerRealSplit, .passes = 2, .needsScratch = true},
                            Rule{.offer = offerRealPairs, .passes = 2, .needsScratch = true},
                            Rule{.offer = offerBluestein, .passes = 3, .needsScratch = true},
                            Rule{.offer = offerRader, .passes = 3, .needsScratch = true},
                            Rule{.offer = offerSplitConvolution, .passes = 3, .needsScratch = true},
                            Rule{.offer = offerRealConvolution, .passes = 3, .needsScratch = true}};

/// See Demands::rowsWithoutScratch. On a GPU it leaves out real rows that need a convolution.
bool isRowWithoutScratch(const Planner& planner, const Subproblem& sub) {
  const Axis& axis = sub.axes.front();
  return sub.axes.size() == 1 && axis.length <= planner.demands().rowsWithoutScratch &&
         axis.in == 1 && (axis.out == 1 || sub.returns()) &&
         (sub.kind == Kind::Complex || planner.hasButterflies(axis.length) ||
          planner.device().kind == DeviceKind::Cpu);
}

/// Every pass moves at least as much as reading the source and writing the sink does.
double leastCyclesPerPass(const Candidate& known, const DeviceTraits& device) {
  if (!known.possible()) return 0;
  return leastPassCycles(accessOf(known.passes.front(), Side::In).distinctBytes +
                             accessOf(known.passes.back(), Side::Out).distinctBytes,
                         device);
}

/// Problems that differ in a stored length, or in that of a filtered signal, share their kernels.
bool hasOnlyWholeAxes(const Program& program) {
  const auto isWhole = [](const Along& axis) { return !axis.isMapped() && !axis.isFiltered(); };
  return std::all_of(program.nodes.begin(), program.nodes.end(), [&](const Node& node) {
    const std::span axes = axesOf(node.action);
    return std::all_of(axes.begin(), axes.end(), isWhole);
  });
}

Count pointsOf(const Program& program) {
  Count points = 1;
  for (const Node& node : program.nodes) {
    const auto* formula = std::get_if<Formula>(&node.action);
    points = std::max(points,
                      formula != nullptr ? formula->points() : elementCount(axesOf(node.action)));
  }
  return points * powerOfTwoFrom(itemCount(program));
}

}  // namespace

Planner::Planner(const Program& program, const Demands& demands, Ratings& ratings,
                 Count scratchLimit)
    : precision_(program.precision),
      points_(demands.effort == Effort::Quick ? powerOfTwoFrom(pointsOf(program))
                                              : pointsOf(program)),
      items_(demands.effort == Effort::Full && hasOnlyWholeAxes(program) ? itemCount(program) : 0),
      demands_(demands),
      ratings_(ratings),
      scratchLimit_(scratchLimit),
      shortlist_(*this) {}

Candidate Planner::solve(Subproblem sub) {
  const std::size_t axes = sub.axes.size();
  for (std::size_t along = 0; along < axes; ++along) number(sub, along);
  if (axes > 1 && demands_.keepsEarlyPasses &&
      (sub.source.goesByPlace(axes) || sub.sink.goesByPlace(axes))) {
    return Candidate::impossible();
  }
  const bool avoids = avoidsScratch() || isRowWithoutScratch(*this, sub);
  Selector selector({.scratch = avoids ? ScratchPreference::None : ScratchPreference::Indifferent});
  if (isQuick() && axes > 1) return Candidate::impossible();
  if (isQuick() && takesAnyLength(sub)) {
    offerAnyLength(*this, sub, selector);
    // Where scratch is to be avoided, the plan is left to full effort.
    return avoids && selector.best().scratchEnd > 0 ? Candidate::impossible() : selector.best();
  }
  double leastPerPass = 0;
  for (const Rule& rule : kRules) {
    if (!selector.wouldTake(toDouble(rule.passes) * leastPerPass, rule.needsScratch ? 1 : 0))
      continue;
    rule.offer(*this, sub, selector);
    if (leastPerPass == 0) leastPerPass = leastCyclesPerPass(selector.best(), device());
  }
  return selector.best();
}

Candidate Planner::rate(PassDraft draft) {
  Pass pass = passOf(std::move(draft), precision_, overlap());
  pass.isQuick = isQuick();
  pass.items = items_;
  std::optional<Pass> wider = withInterleavedInTile(pass, lanesToFill());
  Selector selector;
  selector.offer(rateAsItIs(std::move(pass)));
  if (wider) selector.offer(rateAsItIs(std::move(*wider)));
  return selector.best();
}

Count Planner::lanesToFill() const {
  return isQuick() || demands_.keepsEarlyPasses ? 1 : widestLanes(precision_, device());
}

Candidate Planner::rateAsItIs(Pass pass) {
  const bool joinsCallbacks = demands_.separateCallbacks && userCodeOf(pass, Side::In) != nullptr &&
                              userCodeOf(pass, Side::Out) != nullptr;
  const bool callsTwice = pass.source.format.accessor && accessOf(pass, Side::In).repeats;
  if (joinsCallbacks || callsTwice || !isRaceFree(pass, overlap())) return Candidate::impossible();
  const std::optional<double> cycles = ratings_.cyclesOf(pass);
  if (!cycles) return Candidate::impossible();
  return {.passes = {std::move(pass)}, .cycles = *cycles};
}

Algorithm Planner::bestAlgorithm(const Dft& whole, bool aloneInTile) {
  const AlgorithmKey key = keyOf(whole, aloneInTile);
  if (const auto known = algorithms_.find(key); known != algorithms_.end()) return known->second;
  const std::vector<Algorithm> algorithms = algorithmsFor(whole, aloneInTile, precision_, device());
  Algorithm& best = algorithms_[key] = algorithms.front();
  if (algorithms.size() == 1) return best;

  // They are compared on packed rows, so that the choice serves every pass with this length.
  const Count in = whole.extent(Side::In);
  PassDraft rows{.tile = {{.length = in, .in = 1, .out = 1}},
                 .loops = {{linesOf(whole.length), in, whole.extent(Side::Out)}},
                 .sink = {{.buffer = Buffer::Scratch}}};
  if (whole.symmetry == Symmetry::RealInput) rows.source.format.layout = Layout::Real;
  if (whole.symmetry == Symmetry::RealOutput) rows.sink.format.layout = Layout::Real;
  Selector selector;
  for (const Algorithm& algorithm : algorithms) {
    if (compilesSlowly(algorithm, whole, device())) continue;
    rows.steps = stepsOf(algorithm, {.length = whole.length, .symmetry = whole.symmetry});
    if (selector.offer(rate(rows))) best = algorithm;
  }
  return best;
}

void Planner::addTransform(PassDraft& pass, std::size_t axis, Count length, Symmetry symmetry) {
  if (length == 1) return;
  const Dft whole{.axis = axis, .length = length, .symmetry = symmetry};
  const std::vector<Step> steps = stepsOf(bestAlgorithm(whole, pass.tile.size() == 1), whole);
  pass.steps.insert(pass.steps.end(), steps.begin(), steps.end());
}

}  // namespace clfft
