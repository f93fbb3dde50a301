#include "plan/rules/convolution.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "model/access.hpp"
#include "plan/rules/filter_bank.hpp"
#include "plan/rules/filter_spectrum.hpp"
#include "plan/rules/overlap_save.hpp"
#include "plan/rules/row_column.hpp"

namespace clfft {
namespace {

/// With each axis as one cycle. The last of the order must have butterflies.
Preparation wholePreparation(const Planner& planner, std::span<const std::size_t> order) {
  const Problem& problem = planner.problem();
  const bool real = problem.input == Storage::Real;
  std::vector<CyclicFilter> cycles;
  for (const Dimension& axis : problem.axes) {
    const bool isLast = cycles.size() == order.back();
    const bool stretched = problem.hasFixedSpectrum()
                               ? axis.paddedLength != axis.length
                               : isLast && !planner.hasButterflies(axis.length);
    cycles.push_back(asCyclic(axis, problem.correlates, real && cycles.empty(), stretched));
  }
  return preparationFor(problem, cycles, real && order.size() == 1);
}

/// A filtered problem with its axes in one order. The `inner` last ones go to their spectrum and
/// back in one subproblem, so they are never stored at their padded lengths. The others are the
/// outer axes.
class OrderedConvolution {
 public:
  OrderedConvolution(Planner& planner, std::span<const std::size_t> order, std::size_t inner,
                     const Preparation& preparation)
      : planner_(planner),
        problem_(withFilterOf(planner.problem(), preparation)),
        real_(problem_.input == Storage::Real),
        outer_(order.size() - inner) {
    for (const std::size_t i : order) axes_.push_back(paddedAxis(problem_, preparation, i));
  }

  [[nodiscard]] Candidate solve(bool worksInOutput) const {
    // Only a spectrum that was made for another order of the axes can lack them.
    if (!planner_.hasButterflies(axes_.back().length)) return Candidate::impossible();
    std::vector<Axis> workAxes;
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      const Count room = std::max(stored(i, Side::In), stored(i, Side::Out));
      workAxes.push_back({i < outer_ ? bins(i) : room, axes_[i].in, axes_[i].out});
      if (worksInOutput && workAxes[i].length > stored(i, Side::Out))
        return Candidate::impossible();
    }
    for (const Axis& loop : problem_.loops) workAxes.emplace_back(loop).in = loopSpacing(loop.in);
    const WorkArray work = worksInOutput
                               ? reuse(endpointOf(problem_, Side::Out), workAxes, Side::Out)
                               : layOutScratch(workAxes, Side::In, 0,
                                               real_ ? planner_.spectrumPitch() : Pitch::Packed);

    Candidate candidate{.scratchEnd = outer_ > 0 ? work.scratchEnd : 0};
    if (outer_ > 0) candidate += solveOuter(work, Side::In);
    if (candidate.possible()) candidate += solveInner(work);
    if (candidate.possible() && outer_ > 0) candidate += solveOuter(work, Side::Out);
    return candidate;
  }

 private:
  [[nodiscard]] Count stored(std::size_t i, Side side) const {
    return axes_[i].stored(side).length;
  }
  [[nodiscard]] Count bins(std::size_t i) const {
    return real_ && i == 0 ? hermitianLength(axes_[i].length) : axes_[i].length;
  }

  /// The outer axes, from the input to the work array or from there to the output.
  [[nodiscard]] Candidate solveOuter(WorkArray work, Side side) const {
    const bool inward = side == Side::In;
    RowColumn outer{.source = inward ? endpointOf(problem_, side) : work.endpoint,
                    .sink = inward ? work.endpoint : endpointOf(problem_, side),
                    .scratchStart = work.scratchEnd};
    if (real_) outer.kind = inward ? Kind::RealToComplex : Kind::ComplexToReal;
    for (std::size_t i = 0; i < work.strides.size(); ++i) {
      Axis& each = i < outer_ ? outer.axes.emplace_back(oneSided(axes_[i], side))
                              : outer.loops.emplace_back(i < axes_.size()
                                                             ? axes_[i].stored(side)
                                                             : problem_.loops[i - axes_.size()]);
      (inward ? each.out : each.in) = work.strides[i];
      each.filter = 0;
    }
    if (!inward) {
      std::reverse(outer.axes.begin(), outer.axes.end());
      std::reverse(work.strides.begin(), work.strides.begin() + std::ssize(outer.axes));
    }
    return solveByAxes(planner_, outer, work);
  }

  [[nodiscard]] Candidate solveInner(const WorkArray& work) const {
    const bool alone = outer_ == 0;
    Subproblem sub{.kind = real_ && alone ? Kind::RealToComplex : Kind::Complex,
                   .source = alone ? endpointOf(problem_, Side::In) : work.endpoint,
                   .sink = alone ? endpointOf(problem_, Side::Out) : work.endpoint,
                   .scratchStart = alone ? 0 : work.scratchEnd};
    for (std::size_t i = 0; i < work.strides.size(); ++i) {
      const bool isLoop = i >= axes_.size();
      Axis each = isLoop ? problem_.loops[i - axes_.size()] : axes_[i];
      if (i < outer_) each.length = bins(i);
      if (!alone) each.in = each.out = work.strides[i];
      (isLoop || i < outer_ ? sub.loops : sub.axes).push_back(each);
    }
    sub.filter = {.conjugated = problem_.correlates};
    const std::span inner = std::span(axes_).subspan(outer_);
    if (inner.size() == 1) {
      adopt(sub, inner.front());
    } else if (std::any_of(inner.begin(), inner.end(), std::mem_fn(&Dimension::isMapped))) {
      return Candidate::impossible();
    }
    return planner_.solve(sub);
  }

  Planner& planner_;
  Problem problem_;
  bool real_;
  std::size_t outer_;
  std::vector<Dimension> axes_;  ///< padded, and in order
};

/// The axes that need transforming, fastest first, but a real problem's first axis stays first.
std::vector<std::size_t> axisOrder(const Problem& problem) {
  const std::ptrdiff_t fixed = problem.input == Storage::Real ? 1 : 0;
  const auto isIdle = [&](std::size_t i) {
    return problem.axes[i].length == 1 && !problem.axes[i].isWeighted();
  };
  // An adjoint goes by the strides of the problem that its spectrum was made for.
  const Side side = problem.isAdjoint ? Side::Out : Side::In;
  std::vector<std::size_t> order(problem.axes.size());
  std::iota(order.begin(), order.end(), 0);
  order.erase(std::remove_if(order.begin() + fixed, order.end(), isIdle), order.end());
  std::sort(order.begin() + fixed, order.end(), [&](std::size_t a, std::size_t b) {
    return std::pair(problem.axes[a].spacing(side), a) <
           std::pair(problem.axes[b].spacing(side), b);
  });
  return order.empty() ? std::vector<std::size_t>{0} : order;
}

/// The solutions in which each axis is one cycle, with the axes in one order.
void addWhole(Planner& planner, std::span<const std::size_t> order,
              std::vector<Solution>& solutions) {
  constexpr std::size_t kMostInner = 3;
  const Preparation preparation = wholePreparation(planner, order);
  for (std::size_t inner = 1; inner <= std::min(order.size(), kMostInner); ++inner) {
    const OrderedConvolution convolution(planner, order, inner, preparation);
    // A work array in scratch could only add to what one in the output needs.
    Selector own({.scratchLimit = planner.scratchLimit()});
    if (endpointOf(planner.problem(), Side::Out).holdsIntermediates())
      own.offer(convolution.solve(true));
    if (!own.best().possible()) own.offer(convolution.solve(false));
    solutions.push_back({own.best(), preparation});
  }
  solutions.push_back({solveBank(planner, order, preparation), preparation});
}

}  // namespace

Solution solveConvolution(Planner& planner) {
  const Problem& problem = planner.problem();
  const std::vector<std::size_t> order = axisOrder(problem);
  std::vector<Solution> solutions;
  if (!problem.inSections) {
    addWhole(planner, order, solutions);
    if (problem.input != Storage::Real && order.size() > 1)
      addWhole(planner, std::vector(order.rbegin(), order.rend()), solutions);
  }

  Selector selector({.scratchLimit = planner.scratchLimit()});
  std::optional<Preparation> preparation;
  const auto offer = [&](const Solution& solution) {
    if (selector.offer(solution.candidate)) preparation = solution.filter;
  };
  std::for_each(solutions.begin(), solutions.end(), offer);

  // Sections have little to gain on one pass, and must not bring scratch where there was none.
  const Candidate whole = selector.best();
  if (problem.inSections || (!problem.hasFixedSpectrum() && whole.passes.size() != 1)) {
    for (const Solution& solution : solveInSections(planner, order)) {
      if (!whole.possible() || solution.candidate.scratchEnd <= whole.scratchEnd) offer(solution);
    }
  }
  return {selector.best(), preparation};
}

}  // namespace clfft
