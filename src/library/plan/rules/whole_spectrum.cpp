#include "plan/rules/whole_spectrum.hpp"

#include <algorithm>

#include "plan/rules/filter_spectrum.hpp"
#include "plan/rules/row_column.hpp"
#include "plan/rules/rules.hpp"

namespace clfft {
namespace {

/// A short line gets its mirror images in the tile.
Candidate inOneTile(Planner& planner, const Dimension& axis) {
  const Problem& problem = planner.problem();
  if (axis.length > planner.largestTile()) return Candidate::impossible();
  Subproblem sub{.axes = {axis.timesWeights(1, axis.length)},
                 .loops = problem.loops,
                 .source = endpointOf(problem, Side::In),
                 .sink = endpointOf(problem, Side::Out)};
  adopt(sub, axis);
  sub.kind = Kind::RealToComplex;
  sub.axes.front().position = 1;
  PassDraft pass = tilePass(planner, sub);
  if (axis.length % 2 == 0) {
    std::get<Mirror>(pass.steps.back()).addsImages = true;
  } else {
    pass.steps.emplace_back(Mirror{0, axis.length, Mirror::Form::Extend});
  }
  return planner.rate(std::move(pass));
}

/// Presents the half spectrum in `source` as the whole.
void unfold(View& source, std::span<const Dimension> axes, std::span<const Count> strides) {
  fold(source, axes.front().length, 1, strides.front());
  IndexMap& map = source.map.value();
  map.zeroesImaginary = true;
  for (std::size_t i = 1; i < axes.size(); ++i) {
    if (!axes[i].isCosine() && axes[i].length > 2)
      map.mirroredAxes.push_back({axes[i].length, strides[i]});
  }
}

/// From the half spectrum to the output. A pass has one map on each side, so each further axis
/// whose output is cropped, shifted or weighted takes another copy.
Candidate copyOut(Planner& planner, std::span<const Dimension> axes, WorkArray from) {
  const Problem& problem = planner.problem();
  std::vector<std::size_t> mapped{0};
  std::vector<Axis> all;
  for (const Dimension& axis : axes) {
    if (!all.empty() && oneSided(axis, Side::Out).isMapped()) mapped.push_back(all.size());
    all.push_back(axis.timesWeights(1, axis.length));
  }
  all.insert(all.end(), problem.loops.begin(), problem.loops.end());

  Candidate candidate;
  for (const std::size_t own : mapped) {
    std::vector<Axis> stored = all;
    stored[own].length = axes[own].stored(Side::Out).length;
    const WorkArray to = own == mapped.back()
                             ? reuse(endpointOf(problem, Side::Out), stored, Side::Out)
                             : layOutScratch(stored, Side::Out, from.scratchEnd);
    Subproblem copy{.source = from.endpoint,
                    .sink = own == mapped.back() ? endpointOf(problem, Side::Out) : to.endpoint};
    for (std::size_t i = 0; i < all.size(); ++i) {
      Axis& axis = (i == own ? copy.axes : copy.loops).emplace_back(all[i]);
      axis.in = from.strides[i];
      axis.out = to.strides[i];
    }
    adopt(copy, oneSided(axes[own], Side::Out));
    copy.axes.front().position = 1;
    if (own == 0) unfold(copy.source, axes, from.strides);
    candidate += planner.rate(copyPass(copy));
    candidate.scratchEnd = std::max(candidate.scratchEnd, from.scratchEnd);
    all = stored;
    from = to;
  }
  return candidate;
}

Candidate throughScratch(Planner& planner, std::span<const Dimension> axes) {
  const Problem& problem = planner.problem();
  RowColumn half{
      .kind = Kind::RealToComplex, .loops = problem.loops, .source = endpointOf(problem, Side::In)};
  std::vector<Axis> bins;
  for (const Dimension& axis : axes) {
    half.axes.push_back(oneSided(axis, Side::In));
    bins.push_back(half.stored(bins.size(), Side::Out));
  }
  bins.insert(bins.end(), problem.loops.begin(), problem.loops.end());
  // Only the halved axis may be padded, because a fold finds the others' indices by division.
  WorkArray spectrum = layOutScratch(bins, Side::Out, 0, planner.spectrumPitch());
  if (spectrum.strides.front() != 1) spectrum = layOutScratch(bins, Side::Out, 0);

  auto stride = spectrum.strides.begin();
  for (Axis& axis : half.axes) axis.out = *stride++;
  for (Axis& loop : half.loops) loop.out = *stride++;
  half.sink = spectrum.endpoint;
  half.scratchStart = spectrum.scratchEnd;
  Candidate candidate = solveByAxes(planner, half, spectrum);
  return candidate += copyOut(planner, axes, spectrum);
}

}  // namespace

Candidate solveWholeSpectrum(Planner& planner, std::span<const Dimension> axes) {
  Selector selector({.scratch = planner.avoidsScratch() ? ScratchPreference::None
                                                        : ScratchPreference::Indifferent});
  if (axes.size() == 1) selector.offer(inOneTile(planner, axes.front()));
  selector.offer(throughScratch(planner, axes));
  return selector.best();
}

}  // namespace clfft
