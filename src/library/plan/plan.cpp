// The choices for a problem as a whole: the order of its axes, its work array, and its slices.
#include "plan/plan.hpp"

#include <algorithm>
#include <functional>

#include "plan/rules/convolution.hpp"
#include "plan/rules/row_column.hpp"
#include "plan/rules/slices.hpp"
#include "plan/rules/whole_spectrum.hpp"

namespace clfft {
namespace {

/// The axes that need transforming, fastest first, but with a real axis at its end.
std::vector<Dimension> orderedAxes(const Problem& problem) {
  const Kind kind = problem.kind();
  std::vector<Dimension> axes(problem.axes.begin() + (kind == Kind::Complex ? 0 : 1),
                              problem.axes.end());
  std::erase_if(axes, [&](const Dimension& axis) {
    return axis.length == 1 && axis.basis == Basis::Fourier && !axis.isMapped() &&
           !problem.isMixed();
  });
  std::sort(axes.begin(), axes.end(), [](const Axis& a, const Axis& b) {
    return std::pair(a.spacing(Side::In), a.spacing(Side::Out)) <
           std::pair(b.spacing(Side::In), b.spacing(Side::Out));
  });
  // Not every input or output suits a cosine of complex data, so at most one end should have one.
  if (problem.isMixed())
    std::stable_partition(axes.begin(), axes.end(), std::not_fn(&Dimension::isCosine));
  if (kind != Kind::Complex) {
    axes.insert(kind == Kind::RealToComplex ? axes.begin() : axes.end(), problem.axes.front());
  }
  if (axes.empty()) axes.emplace_back();
  return axes;
}

/// With the work array in one of the three buffers.
Candidate solveIn(Buffer buffer, Planner& planner, std::vector<Dimension> axes) {
  const Problem& problem = planner.problem();
  const RowColumn whole{.kind = problem.kind(),
                        .axes = std::move(axes),
                        .loops = problem.loops,
                        .source = endpointOf(problem, Side::In),
                        .sink = endpointOf(problem, Side::Out)};
  const std::vector<Axis> workAxes = whole.workAxes();
  if (buffer == Buffer::Scratch) {
    const bool real = problem.input == Storage::Real && problem.output == Storage::Real;
    const auto isLong = [](const Axis& axis) { return axis.length > 1; };
    const bool ragged = whole.kind != Kind::Complex &&
                        std::count_if(whole.axes.begin(), whole.axes.end(), isLong) > 1;
    return solveByAxes(
        planner, whole,
        layOutScratch(workAxes, whole.kind == Kind::ComplexToReal ? Side::In : Side::Out, 0,
                      ragged ? planner.spectrumPitch() : Pitch::Packed,
                      real ? Storage::Real : Storage::Interleaved));
  }

  const Side side = buffer == Buffer::Input ? Side::In : Side::Out;
  for (std::size_t i = 0; i < whole.axes.size(); ++i) {
    if (workAxes[i].length > whole.stored(i, side).length) return Candidate::impossible();
  }
  return solveByAxes(planner, whole, reuse(endpointOf(problem, side), workAxes, side));
}

/// A split axis needs no scratch of its own if it comes first, or last after a work array in
/// scratch. So where the natural order of the axes takes more than the work array, the others are
/// offered too.
void offerOrders(Buffer buffer, Planner& planner, std::vector<Dimension> axes, Selector& selector) {
  const Problem& problem = planner.problem();
  const Count workScalars =
      buffer == Buffer::Scratch ? 2 * elementCount(axes) * elementCount(problem.loops) : 0;
  const std::size_t orders = problem.kind() == Kind::Complex ? axes.size() : 1;
  for (std::size_t i = 0; i < orders; ++i) {
    selector.offer(solveIn(buffer, planner, axes));
    if (selector.best().scratchEnd <= workScalars) return;
    std::rotate(axes.begin(), axes.begin() + 1, axes.end());
  }
}

/// The caller's buffer that may be overwritten and read back, if there is one.
std::optional<Buffer> reusableBuffer(const Problem& problem) {
  if (problem.post || problem.storage(Side::Out) != problem.output) return std::nullopt;
  if (problem.kind() != Kind::ComplexToReal) {
    const bool readable = problem.outputEncoding == Encoding::Native && !problem.writeOnlyOutput;
    return readable ? std::optional(Buffer::Output) : std::nullopt;
  }
  const bool writable = problem.overlap == Overlap::SameStart && !problem.pre &&
                        problem.inputEncoding == Encoding::Native &&
                        isNested(storedAxes(problem, Side::In), Side::In);
  return writable ? std::optional(Buffer::Input) : std::nullopt;
}

/// Each later attempt only adds scratch or a pass, so it is made only if there is no candidate yet.
Candidate solveTransform(Planner& planner) {
  const Problem& problem = planner.problem();
  const std::vector<Dimension> axes = orderedAxes(problem);
  if (problem.storesWholeSpectrum) return solveWholeSpectrum(planner, axes);
  Selector selector({.scratch = ScratchPreference::Least});
  if (const auto buffer = reusableBuffer(problem)) offerOrders(*buffer, planner, axes, selector);
  if (!selector.best().possible()) offerOrders(Buffer::Scratch, planner, axes, selector);

  // A transform along an extra axis of length 1 is a copy. It parts the two ends of a lone pass
  // that would race, keeps a cosine from an end that does not suit it, or, in front, spares a
  // callback the loads that a transform repeats.
  for (const bool inFront : {problem.kind() == Kind::ComplexToReal, true}) {
    if (selector.best().possible() || (inFront && problem.kind() == Kind::RealToComplex)) break;
    std::vector<Dimension> longer = axes;
    longer.emplace(inFront ? longer.begin() : longer.end());
    offerOrders(Buffer::Scratch, planner, longer, selector);
  }
  return selector.best();
}

Solution solveWhole(const Problem& problem, Ratings& ratings, Count scratchLimit = kUnbounded) {
  Planner planner(problem, ratings, scratchLimit);
  return problem.axes.front().isFiltered() ? solveConvolution(planner)
                                           : Solution{solveTransform(planner)};
}

/// Slices of the batch, which cost next to nothing. Where those are not small enough, slower rules.
Candidate solveWithin(Count scratchLimit, Problem problem, Ratings& ratings) {
  LineAccesses batch{.source = endpointOf(problem, Side::In).view(),
                     .sink = endpointOf(problem, Side::Out).view(),
                     .read = storedAxes(problem, Side::In),
                     .written = storedAxes(problem, Side::Out),
                     .loops = problem.loops};
  batch.read.resize(problem.axes.size());
  batch.written.resize(problem.axes.size());
  return solveInSlices(
      batch, problem.overlap, {.limit = scratchLimit}, [&](const LineAccesses& slice) {
        problem.loops = slice.loops;
        Candidate usual = solveWhole(problem, ratings).candidate;
        if (usual.scratchEnd <= scratchLimit || loopToSlice(slice, problem.overlap)) return usual;
        Candidate frugal = solveWhole(problem, ratings, scratchLimit).candidate;
        return frugal.possible() ? frugal : usual;
      });
}

std::optional<Plan> planWith(Ratings& ratings, const Problem& problem) {
  auto [best, filter] = solveWhole(problem, ratings);
  const Count scalar = scalarBytes(problem.precision);
  if (const Count limit = problem.scratchLimit / scalar; best.scratchEnd > limit)
    best = solveWithin(limit, filter ? withFilterOf(problem, *filter) : problem, ratings);
  if (!best.possible()) return std::nullopt;
  if (filter) filter->problem.scratchLimit = problem.scratchLimit;
  return Plan{std::move(best.passes), saturatingProduct(best.scratchEnd, scalar),
              std::move(filter)};
}

}  // namespace

std::optional<Plan> planProblem(const Problem& problem, Ratings& ratings) {
  if (std::optional<Plan> plan = planWith(ratings, problem)) return plan;
  // Rules try only a few ways to split a line. With few registers, none of those may fit.
  Ratings spilling(ratings.device(), Spills::Allowed);
  return planWith(spilling, problem);
}

std::optional<Plan> planProblem(const Problem& problem, const DeviceTraits& device) {
  Ratings ratings(device);
  return planProblem(problem, ratings);
}

}  // namespace clfft
