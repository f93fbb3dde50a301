#include "plan/rules/row_column.hpp"

#include <algorithm>
#include <functional>

#include "plan/rules/cosine.hpp"
#include "plan/rules/slices.hpp"

namespace clfft {
namespace {

constexpr std::size_t kMostTileAxes = 3;

/// For the Fourier axes [begin, end) of a mixed problem, whose endpoints leave the direction to
/// them.
void orient(Subproblem& sub, const RowColumn& whole, std::size_t begin, std::size_t end) {
  const auto areCosines = [](std::span<const Dimension> axes) {
    return std::all_of(axes.begin(), axes.end(), std::mem_fn(&Dimension::isCosine));
  };
  const std::span axes(whole.axes);
  std::vector<Step>& after = sub.sink.steps;
  if (whole.kind == Kind::Complex) {
    sub.source.steps.emplace_back(Orient{});
    after.emplace(after.begin(), Orient{});
  } else if (whole.kind == Kind::RealToComplex) {
    if (whole.conjugatesBins && areCosines(axes.subspan(end)))
      after.emplace(after.begin(), Conjugate{});
  } else if (!whole.conjugatesBins && areCosines(axes.first(begin))) {
    sub.source.steps.emplace_back(Conjugate{});
  }
}

/// The axes in [begin, end), as one subproblem.
Candidate solveRange(Planner& planner, const RowColumn& whole, const WorkArray& work,
                     std::size_t begin, std::size_t end) {
  // The maps of a cosine transform take real numbers apart, so they cannot share a tile.
  const std::span own = std::span(whole.axes).subspan(begin, end - begin);
  if (own.size() > 1 && std::any_of(own.begin(), own.end(), std::mem_fn(&Dimension::isCosine)))
    return Candidate::impossible();

  const bool first = begin == 0;
  const bool last = end == whole.axes.size();
  const bool real = whole.kind == Kind::RealToComplex ? first : last;
  Subproblem sub{.kind = real ? whole.kind : Kind::Complex,
                 .source = first ? whole.source : work.endpoint,
                 .sink = last ? whole.sink : work.endpoint,
                 .scratchStart = std::max(whole.scratchStart, first && last ? 0 : work.scratchEnd),
                 .isPacked = last && whole.isPacked};
  for (std::size_t i = 0; i < whole.axes.size() + whole.loops.size(); ++i) {
    const bool isOwn = i >= begin && i < end;
    Axis axis = i < whole.axes.size() ? whole.stored(i, i < begin ? Side::Out : Side::In)
                                      : whole.loops[i - whole.axes.size()];
    if (isOwn) axis.length = whole.axes[i].length;
    if (!first) axis.in = work.strides[i];
    if (!last) axis.out = work.strides[i];
    (isOwn ? sub.axes : sub.loops).push_back(axis);
  }

  const Dimension& front = own.front();
  if (whole.isMixed() && front.isCosine()) {
    std::optional<Subproblem> parts = overParts(std::move(sub));
    if (!parts) return Candidate::impossible();
    sub = std::move(*parts);
  } else if (whole.isMixed()) {
    orient(sub, whole, begin, end);
  }

  LineAccesses lines{sub.source.view(), sub.sink.view(), sub.axes, sub.axes, sub.loops};
  for (std::size_t i = begin; i < end; ++i) {
    lines.read[i - begin].length = whole.stored(i, Side::In).length;
    lines.written[i - begin].length = whole.stored(i, Side::Out).length;
  }
  for (std::size_t i = 0; i < own.size() && !front.isCosine(); ++i) adopt(sub, i, own[i]);
  return solveInSlices(lines, planner.overlap(), {sub.scratchStart, planner.scratchLimit()},
                       [&](const LineAccesses& slice) {
                         sub.loops = slice.loops;
                         return planner.solve(front.isCosine() ? asFourier(sub, front) : sub);
                       });
}

}  // namespace

bool RowColumn::isMixed() const {
  return !keepsReals && std::any_of(axes.begin(), axes.end(), std::mem_fn(&Dimension::isCosine));
}

Axis RowColumn::stored(std::size_t axis, Side side) const {
  const bool halved = side == Side::Out ? kind == Kind::RealToComplex && axis == 0
                                        : kind == Kind::ComplexToReal && axis + 1 == axes.size();
  Axis own = axes[axis].stored(side, halved);
  if (halved && isPacked) --own.length;
  return own;
}

std::vector<Axis> RowColumn::workAxes() const {
  std::vector<Axis> workAxes;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const Count before = i > 0 ? stored(i, Side::In).length : 1;
    const Count after = i + 1 < axes.size() ? stored(i, Side::Out).length : 1;
    workAxes.push_back({std::max(before, after), axes[i].in, axes[i].out});
  }
  workAxes.insert(workAxes.end(), loops.begin(), loops.end());
  return workAxes;
}

Candidate solveByAxes(Planner& planner, const RowColumn& whole, const WorkArray& work) {
  // Entry i chooses the passes for the first i axes.
  std::vector<Selector> upTo(whole.axes.size() + 1,
                             Selector({.scratchLimit = planner.scratchLimit()}));
  upTo.front().offer({});
  for (std::size_t end = 1; end < upTo.size(); ++end) {
    for (std::size_t begin = end - std::min(end, kMostTileAxes); begin < end; ++begin) {
      Candidate candidate = upTo[begin].best();
      if (!candidate.possible()) continue;
      candidate += solveRange(planner, whole, work, begin, end);
      if (begin > 0) candidate.scratchEnd = std::max(candidate.scratchEnd, work.scratchEnd);
      upTo[end].offer(std::move(candidate));
    }
  }
  return upTo.back().best();
}

}  // namespace clfft
