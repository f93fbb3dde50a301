// Several axes in two passes that meet inside one of them. That axis is split into two factors. The
// first pass takes the axes before it and its leading factor; the second takes its other factor and
// the axes after it. That saves a pass in 3D, and in 2D it leaves columns short enough for wide
// tiles.
#include <algorithm>

#include "plan/aliasing.hpp"
#include "plan/rules/rules.hpp"

namespace clfft {
namespace {

/// `work` has a stride for each axis and each loop.
Candidate meetInside(Planner& planner, const Subproblem& sub, const WorkArray& work,
                     std::size_t shared, Count leading) {
  Subproblem first{.kind = sub.kind == Kind::RealToComplex ? sub.kind : Kind::Complex,
                   .source = sub.source,
                   .sink = work.endpoint};
  Subproblem second{.kind = sub.kind == Kind::ComplexToReal ? sub.kind : Kind::Complex,
                    .source = work.endpoint,
                    .sink = sub.sink,
                    .isPacked = sub.isPacked};
  const std::vector<Axis> axes = allAxes(sub);
  const std::vector<Axis> stored = complexAxes(sub);
  const Count trailing = axes[shared].length / leading;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    Axis inward = axes[i];
    Axis outward = axes[i];
    inward.out = outward.in = work.strides[i];
    if (i == shared) {
      // The first pass turns the high digit of a sample into the low digit of a bin.
      Axis& high = first.axes.emplace_back(inward.timesWeights(trailing, leading));
      high.out = inward.out;
      Axis& low = first.loops.emplace_back(inward.timesWeights(1, trailing));
      low.out *= leading;
      low.column = 1;
      second.loops.push_back(outward.timesWeights(1, leading));
      second.axes.push_back(outward.timesWeights(leading, trailing));
      continue;
    }
    const bool early = i < shared;
    const bool late = i > shared && i < sub.axes.size();
    inward.length = (early ? axes : stored)[i].length;
    outward.length = (late ? axes : stored)[i].length;
    (early ? first.axes : first.loops).push_back(inward);
    (late ? second.axes : second.loops).push_back(outward);
  }
  if (std::max(elementCount(first.axes), elementCount(second.axes)) > 2 * planner.largestTile()) {
    return Candidate::impossible();
  }

  PassDraft opening = tilePass(planner, first);
  opening.steps.emplace_back(
      Twiddle{.axis = shared, .order = axes[shared].length, .columns = trailing});
  Candidate candidate{.scratchEnd = work.scratchEnd};
  candidate += planner.rate(std::move(opening));
  if (candidate.possible()) candidate += planner.rate(tilePass(planner, second));
  return candidate;
}

std::size_t sharedAxisOf(const Subproblem& sub) {
  return sub.kind == Kind::ComplexToReal ? sub.axes.size() - 2 : 1;
}

/// The first pass reorders, so it needs other memory: the sink, or else scratch, which the data
/// would wait in anyway on its way from the input.
std::optional<WorkArray> placeBetween(const Planner& planner, const Subproblem& sub) {
  if (overlapOf(sub.source, sub.sink, planner.overlap()) != Overlap::None) return std::nullopt;
  const bool toReal = sub.kind == Kind::ComplexToReal;
  if (sub.isPacked) return samplesAsBins(sub.sink, allAxes(sub));
  if (!toReal && sub.sink.holdsIntermediates()) return reuse(sub.sink, allAxes(sub), Side::Out);
  if (sub.source.buffer != Buffer::Input) return std::nullopt;
  return layOutScratch(complexAxes(sub), toReal ? Side::In : Side::Out, sub.scratchStart,
                       sub.kind == Kind::Complex ? Pitch::Packed : planner.spectrumPitch());
}

}  // namespace

Candidate shareAxisBy(Planner& planner, const Subproblem& sub, Count factor) {
  const std::optional<WorkArray> work = placeBetween(planner, sub);
  if (!work) return Candidate::impossible();
  const std::size_t shared = sharedAxisOf(sub);
  return meetInside(planner, sub, *work, shared,
                    sub.kind == Kind::ComplexToReal ? sub.axes[shared].length / factor : factor);
}

void offerSharedAxis(Planner& planner, const Subproblem& sub, Selector& selector) {
  if (sub.axes.size() < 2 || sub.returns()) return;
  const Count length = sub.axes[sharedAxisOf(sub)].length;
  if (!planner.hasButterflies(length)) return;

  // The pass with the fastest axis gets a short factor: as much as its tile can take, or a bit
  // less.
  constexpr int kMostTries = 3;
  const Count rowLength =
      complexAxes(sub)[sub.kind == Kind::ComplexToReal ? sub.axes.size() - 1 : 0].length;
  const std::vector<Count> factors =
      divisorsUpTo(length, std::min(length / 2, planner.largestTile() / 2 / rowLength));
  int tries = 0;
  for (auto factor = factors.rbegin();
       factor != factors.rend() && *factor > 1 && tries < kMostTries; ++factor) {
    Candidate candidate = shareAxisBy(planner, sub, *factor);
    tries += candidate.possible() ? 1 : 0;
    selector.offer(std::move(candidate));
  }
}

}  // namespace clfft
