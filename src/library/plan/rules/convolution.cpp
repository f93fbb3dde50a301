#include "plan/rules/convolution.hpp"

#include <algorithm>
#include <numeric>

#include "model/access.hpp"
#include "plan/nodes.hpp"
#include "plan/rules/cyclic_convolution.hpp"
#include "plan/rules/filter_bank.hpp"
#include "plan/rules/overlap_save.hpp"

namespace clfft {
namespace {

/// The axes that need transforming, fastest first, but a real problem's first axis stays first.
std::vector<std::size_t> axisOrder(const Filtering& filtering) {
  const std::vector<Along>& axes = filtering.node.axes;
  const std::ptrdiff_t fixed = filtering.isReal() ? 1 : 0;
  const auto isIdle = [&](std::size_t i) { return axes[i].length == 1 && !axes[i].isWeighted(); };
  // An adjoint goes by the strides of the problem that its spectrum was made for.
  const Side side = filtering.spectrum.isForAdjoint ? Side::Out : Side::In;
  const auto key = [&](std::size_t i) {
    return std::pair(filtering.job.loop(axes[i].index).spacing(side), i);
  };
  std::vector<std::size_t> order(axes.size());
  std::iota(order.begin(), order.end(), 0);
  order.erase(std::remove_if(order.begin() + fixed, order.end(), isIdle), order.end());
  std::sort(order.begin() + fixed, order.end(),
            [&](std::size_t a, std::size_t b) { return key(a) < key(b); });
  return order.empty() ? std::vector<std::size_t>{0} : order;
}

/// With each axis as one cycle. The last of the order must have butterflies.
FilterSpectrum wholeSpectrumFor(const Planner& planner, const Filtering& filtering) {
  const bool real = filtering.isReal();
  std::vector<CyclicFilter> cycles;
  for (const Dimension& axis : filtering.node.axes) {
    const bool isInner = cycles.size() == filtering.order.back();
    const CycleLength length = isInner && planner.isQuick() ? CycleLength::PowerOfTwo
                               : isInner && !planner.hasButterflies(axis.length)
                                   ? CycleLength::Smooth
                                   : CycleLength::Any;
    cycles.push_back(asCyclic(axis, filtering.node.correlates, real && cycles.empty(), length));
  }
  return layOutSpectrum(filtering.job, filtering.node, cycles, real && filtering.order.size() > 1);
}

/// Each index with the room that it needs while the first `outer` axes are at their bins.
std::vector<Axis> workIndices(const Filtering& filtering, std::size_t outer) {
  std::vector<Axis> indices = filtering.job.from.axes();
  for (Axis& index : indices) index.in = loopSpacing(index.in);
  for (std::size_t i = 0; i < filtering.order.size(); ++i) {
    const Along axis = filtering.padded(filtering.order[i]);
    const Count bins = filtering.isReal() && i == 0 ? hermitianLength(axis.length) : axis.length;
    const Count stored = std::max(axis.stored(Side::In).length, axis.stored(Side::Out).length);
    indices[axis.index] = {i < outer ? bins : stored, filtering.job.loop(axis.index).in};
  }
  return indices;
}

/// The `inner` last axes go to their spectrum and back without being stored, and so never take
/// their padded lengths in memory:
///   input -> outer axes -> work -> inner axes -> product -> inner axes -> work -> outer -> output
Candidate solveAround(Planner& planner, const Filtering& filtering, std::size_t inner,
                      bool worksInOutput) {
  const Job& job = filtering.job;
  const std::span innerAxes = std::span(filtering.order).last(inner);
  const std::span outerAxes = std::span(filtering.order).first(filtering.order.size() - inner);
  Program program = job.opening();
  std::optional<ArrayId> work;
  const auto outer = [&](Side side) {
    Transform transform = filtering.transform(side, outerAxes);
    transform.work = work;
    return transform;
  };
  if (!outerAxes.empty()) {
    const std::vector<Axis> indices = workIndices(filtering, outerAxes.size());
    const auto fits = [](const Axis& index, const Extent& room) {
      return index.length <= room.length;
    };
    if (worksInOutput && !std::equal(indices.begin(), indices.end(), job.to.shape.begin(), fits))
      return Candidate::impossible();
    const Pitch pitch = filtering.isReal() ? planner.spectrumPitch() : Pitch::Packed;
    work = worksInOutput ? Program::kOutput : program.add(temporary(indices, Side::In, pitch));
    program.append(outer(Side::In), work);
  }
  program.append(filtering.transform(Side::In, innerAxes));
  program.append(Pointwise{filtering.product(), program.add(filtering.spectrum.array())});
  program.append(filtering.transform(Side::Out, innerAxes), work);
  if (work) program.append(outer(Side::Out));
  return solveAs(planner, job, program);
}

/// Whether sections may beat one pass over whole signals. On a CPU they give the lanes of a few
/// signals their lines, but those at the ends of each signal move element by element.
bool sectionsRivalOnePass(const Planner& planner, const Job& job, const Convolution& node) {
  constexpr Count kSamplesPerTap = 8;
  constexpr Count kFewSignals = 4;
  const Along& axis = node.axes.front();
  return node.axes.size() == 1 && axis.taps * kSamplesPerTap <= axis.stored(Side::Out).length &&
         (planner.device().kind == DeviceKind::Gpu ||
          elementCount(job.loopsBeside(node.axes)) <= kFewSignals);
}

/// The candidates in which each axis is one cycle, with the axes in one order.
void offerWhole(Planner& planner, Filtering filtering, Selector& selector) {
  if (!planner.demands().spectrum) filtering.spectrum = wholeSpectrumFor(planner, filtering);
  const auto offer = [&](Candidate candidate) {
    candidate.spectrum = filtering.spectrum;
    selector.offer(std::move(candidate));
  };
  // Only a spectrum that was made for another order of the axes can lack them.
  if (!planner.hasButterflies(filtering.spectrum.cycles[filtering.order.back()].length)) return;
  constexpr std::size_t kMostInner = 3;
  for (std::size_t inner = 1; inner <= std::min(filtering.order.size(), kMostInner); ++inner) {
    // A work array in scratch could only add to what one in the output needs.
    Selector own({.scratchLimit = planner.scratchLimit()});
    if (filtering.job.to.view.holdsIntermediates())
      own.offer(solveAround(planner, filtering, inner, true));
    if (!own.best().possible()) own.offer(solveAround(planner, filtering, inner, false));
    offer(own.best());
  }
  offer(solveBank(planner, filtering));
}

}  // namespace

Candidate solveConvolution(Planner& planner, Job job, const Convolution& node) {
  const std::optional<FilterSpectrum>& given = planner.demands().spectrum;
  Filtering filtering{job, node, given.value_or(FilterSpectrum())};
  filtering.order = axisOrder(filtering);
  // See Filtering::product().
  if (!filtering.isReal()) job.after.emplace(job.after.begin(), Conjugate{});

  Selector selector({.scratchLimit = planner.scratchLimit()});
  if (!filtering.spectrum.inSections) {
    offerWhole(planner, filtering, selector);
    Filtering reversed = filtering;
    std::reverse(reversed.order.begin(), reversed.order.end());
    if (!filtering.isReal() && filtering.order.size() > 1) offerWhole(planner, reversed, selector);
  }

  const Candidate whole = selector.best();
  // Sections serve every length of signal with one kernel, so they win a near tie.
  constexpr double kNearTie = 0.98;
  if (given ? given->inSections
            : whole.passes.size() != 1 || sectionsRivalOnePass(planner, job, node)) {
    for (Candidate& candidate : solveInSections(planner, filtering)) {
      candidate.cycles *= kNearTie;
      // They must not bring scratch where there was none.
      if (!whole.possible() || candidate.scratchEnd <= whole.scratchEnd)
        selector.offer(std::move(candidate));
    }
  }
  return selector.best();
}

}  // namespace clfft
