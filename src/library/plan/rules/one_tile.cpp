// Subproblems whose axes all fit in one tile.
#include "plan/rules/rules.hpp"

namespace clfft {
namespace {

/// Has a real view take the axis's samples two at a time.
void takePairs(PassDraft& pass, std::size_t index, Side side) {
  Axis& axis = pass.tile[index];
  pairSamples(side == Side::In ? pass.source : pass.sink, axis, side);
  (side == Side::In ? axis.in : axis.out) *= 2;
}

/// An even length is a complex transform of half the length over pairs of samples.
void addRealToComplex(Planner& planner, PassDraft& pass, std::size_t index) {
  Axis& axis = pass.tile[index];
  const Count length = axis.length;
  if (length % 2 != 0) return planner.addTransform(pass, index, length, Symmetry::RealInput);
  takePairs(pass, index, Side::In);
  axis.length /= 2;
  planner.addTransform(pass, index, length / 2);
  pass.steps.emplace_back(Mirror{index, length, Mirror::Form::Separate});
}

void addComplexToReal(Planner& planner, PassDraft& pass, std::size_t index, Count length,
                      bool isPacked = false) {
  if (length % 2 != 0) return planner.addTransform(pass, index, length, Symmetry::RealOutput);
  takePairs(pass, index, Side::Out);
  pass.steps.emplace_back(
      Mirror{.axis = index, .length = length, .form = Mirror::Form::Combine, .isPacked = isPacked});
  planner.addTransform(pass, index, length / 2);
}

void addTransformBack(Planner& planner, PassDraft& pass, const Subproblem& sub) {
  for (std::size_t i = sub.axes.size(); i-- > 0;) {
    if (sub.kind != Kind::Complex && i == 0) {
      addComplexToReal(planner, pass, i, sub.axes[i].length);
    } else {
      planner.addTransform(pass, i, sub.axes[i].length);
    }
  }
}

/// Spares making a pass that is far too large. A real axis takes half of its length.
bool mayFit(const Planner& planner, const Subproblem& sub) {
  return elementCount(sub.axes) <= 2 * planner.largestTile();
}

}  // namespace

PassDraft tilePass(Planner& planner, const Subproblem& sub) {
  PassDraft pass{.tile = sub.axes, .loops = sub.loops, .source = sub.source, .sink = sub.sink};
  for (std::size_t i = 0; i < sub.axes.size(); ++i) {
    if (sub.kind == Kind::RealToComplex && i == 0) {
      addRealToComplex(planner, pass, i);
    } else if (sub.kind == Kind::ComplexToReal && i + 1 == sub.axes.size()) {
      pass.tile[i].length = complexAxes(sub)[i].length;
      addComplexToReal(planner, pass, i, sub.axes[i].length, sub.isPacked);
    } else {
      planner.addTransform(pass, i, sub.axes[i].length);
    }
  }
  if (sub.returns()) {
    pass.steps.insert(pass.steps.end(), sub.between.begin(), sub.between.end());
    addTransformBack(planner, pass, sub);
  }
  return pass;
}

PassDraft copyPass(const Subproblem& sub) {
  return {.tile = {Axis{}}, .loops = allAxes(sub), .source = sub.source, .sink = sub.sink};
}

void offerOneTile(Planner& planner, const Subproblem& sub, Selector& selector) {
  // Packing the edges is for a pass before the one that parts them.
  if (mayFit(planner, sub) && !(sub.isPacked && sub.source.edges))
    selector.offer(planner.rate(tilePass(planner, sub)));
}

void offerTileAndCopy(Planner& planner, const Subproblem& sub, Selector& selector) {
  if (!sub.returns() || !mayFit(planner, sub) || sub.sink.buffer == Buffer::Scratch) return;
  const WorkArray scratch =
      layOutScratch(allAxes(sub), Side::Out, sub.scratchStart, Pitch::Packed,
                    sub.kind == Kind::Complex ? Layout::Interleaved : Layout::Real);
  const auto [toScratch, fromScratch] = cutAt(sub, scratch);
  Candidate candidate{.scratchEnd = scratch.scratchEnd};
  candidate += planner.rate(tilePass(planner, toScratch));
  selector.offer(candidate += planner.rate(copyPass(fromScratch)));
}

}  // namespace clfft
