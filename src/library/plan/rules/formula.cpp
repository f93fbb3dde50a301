#include "plan/rules/formula.hpp"

#include <algorithm>
#include <array>

#include "plan/formula/homes.hpp"
#include "plan/formula/lowering.hpp"

namespace clfft {
namespace {

struct Attempt {
  LoweringOptions options;
  Reuse reuse = Reuse::None;
};

/// Each only adds memory or passes to the one before it.
constexpr std::array kAttempts{Attempt{{}, Reuse::ScratchAndOutputs}, Attempt{{}, Reuse::Scratch},
                               Attempt{{.defers = true}, Reuse::Scratch},
                               Attempt{{.joins = false, .defers = true}, Reuse::None}};

Candidate solveAttempt(Planner& planner, const FormulaGraph& graph, const FormulaSlice& slice,
                       const Attempt& attempt) {
  Sweeps plan = lower(planner, graph, slice, attempt.options);
  Candidate candidate{.scratchEnd = settle(plan, attempt.reuse)};
  if (losesInput(plan)) return Candidate::impossible();
  for (const Sweep& sweep : plan.sweeps)
    candidate += solveSweep(planner, graph.formula(), sweep, plan.homes, slice.firsts);
  return candidate;
}

Candidate solveFormulaSlice(Planner& planner, const FormulaGraph& graph,
                            const FormulaSlice& slice) {
  for (Attempt attempt : kAttempts) {
    if (planner.overlap() != Overlap::None && !attempt.options.defers) continue;
    Candidate candidate = solveAttempt(planner, graph, slice, attempt);
    if (!candidate.possible()) continue;
    // A CPU does better to take one member after another, while each is in its cache.
    if (planner.device().kind != DeviceKind::Gpu || planner.avoidsScratch()) return candidate;
    attempt.options.keepsStacks = true;
    Candidate stacked = solveAttempt(planner, graph, slice, attempt);
    const bool gains =
        stacked.cycles < candidate.cycles && stacked.scratchEnd <= planner.scratchLimit();
    return gains ? stacked : candidate;
  }
  return Candidate::impossible();
}

/// Whether each part of the axis gives the same part of every output, and spoils no other's input.
bool isBatchAxis(const Formula& formula, AxisId axis) {
  const auto worksAlong = [&](const FormulaNode& node) {
    return (node.term.op == Operator::Sum && node.term.id == axis) ||
           (node.term.op == Operator::Transform &&
            (node.transform.from == axis || node.transform.to == axis));
  };
  const auto isAlone = [&](const Subscript& each) {
    return each.isPlain() && each.shares.front().axis == axis;
  };
  const auto keepsSlicesApart = [&](const FormulaArray& array) {
    if (array.isOutput)
      return std::any_of(array.subscripts.begin(), array.subscripts.end(), isAlone);
    return formula.stridesOf(array)[axis] ==
           formula.stridesOf(formula.arrays[arrayIn(array.buffer)])[axis];
  };
  return std::none_of(formula.nodes.begin(), formula.nodes.end(), worksAlong) &&
         std::all_of(formula.arrays.begin(), formula.arrays.end(), keepsSlicesApart);
}

/// `axes` are those that may still be cut, and `mostSlices` bounds the time that planning takes.
Candidate solveFormulaWithin(Planner& planner, const FormulaGraph& graph, FormulaSlice slice,
                             std::span<const AxisId> axes, Count mostSlices) {
  Candidate whole = solveFormulaSlice(planner, graph, slice);
  if (!whole.possible() || whole.scratchEnd <= planner.scratchLimit() || axes.empty()) return whole;
  const AxisId axis = axes.front();
  const Count count = slice.lengths[axis];
  const Count fitting = planner.scratchLimit() / ceilDiv(whole.scratchEnd, count);
  const Count length = std::max(std::min(fitting, count - 1), ceilDiv(count, mostSlices));
  if (length == count) return whole;

  Candidate sliced;
  const Count start = slice.firsts[axis];
  for (Count first = 0; first < count; first += length) {
    slice.firsts[axis] = start + first;
    slice.lengths[axis] = std::min(length, count - first);
    Candidate part =
        solveFormulaWithin(planner, graph, slice, slice.lengths[axis] > 1 ? axes : axes.subspan(1),
                           std::max<Count>(mostSlices / ceilDiv(count, length), 1));
    for (Pass& pass : part.passes) pass.isLaterSlice = pass.isLaterSlice || first > 0;
    sliced += part;
  }
  return sliced;
}

}  // namespace

Candidate solveFormula(Planner& planner, const Formula& formula) {
  constexpr Count kMostSlices = 512;
  const FormulaGraph graph(formula);
  std::vector<AxisId> axes;
  const auto output =
      std::find_if(formula.nodes.begin(), formula.nodes.end(),
                   [](const FormulaNode& node) { return node.term.op == Operator::Output; });
  for (const AxisId axis : graph.orderOf(output - formula.nodes.begin())) {
    if (planner.overlap() == Overlap::None && formula.lengths[axis] > 1 &&
        isBatchAxis(formula, axis))
      axes.push_back(axis);
  }
  return solveFormulaWithin(planner, graph,
                            {formula.lengths, std::vector<Count>(formula.lengths.size())}, axes,
                            kMostSlices);
}

}  // namespace clfft
