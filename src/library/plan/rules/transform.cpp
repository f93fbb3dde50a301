#include "plan/rules/transform.hpp"

#include <algorithm>
#include <functional>

#include "plan/aliasing.hpp"
#include "plan/rules/packed_edges.hpp"
#include "plan/rules/row_column.hpp"
#include "plan/rules/whole_spectrum.hpp"

namespace clfft {
namespace {

RowColumn rowColumnOf(const Job& job, const Transform& node) {
  RowColumn whole{.kind = node.kind,
                  .loops = job.loopsBeside(node.axes),
                  .source = job.endpoint(Side::In),
                  .sink = job.endpoint(Side::Out),
                  .scratchStart = job.scratchStart,
                  .keepsReals = node.keepsReals,
                  .conjugatesBins = node.conjugatesBins};
  for (const Along& axis : node.axes) whole.axes.push_back(job.dimension(axis));
  return whole;
}

/// The axes that need transforming, fastest first, but with a real axis at its end.
std::vector<Along> orderedAxes(const Job& job, const Transform& node) {
  const bool isMixed = rowColumnOf(job, node).isMixed();
  std::vector<Along> axes(node.axes.begin() + (node.kind == Kind::Complex ? 0 : 1),
                          node.axes.end());
  std::erase_if(axes, [&](const Along& axis) {
    return axis.length == 1 && axis.basis == Basis::Fourier && !axis.isMapped() && !isMixed;
  });
  const auto spacings = [&](const Along& axis) {
    return std::pair(job.loop(axis.index).spacing(Side::In),
                     job.loop(axis.index).spacing(Side::Out));
  };
  std::sort(axes.begin(), axes.end(),
            [&](const Along& a, const Along& b) { return spacings(a) < spacings(b); });
  // Not every input or output suits a cosine of complex data, so at most one end should have one.
  if (isMixed) std::stable_partition(axes.begin(), axes.end(), std::not_fn(&Dimension::isCosine));
  if (node.kind != Kind::Complex || axes.empty())
    axes.insert(node.kind == Kind::RealToComplex ? axes.begin() : axes.end(), node.axes.front());
  return axes;
}

/// With the work array in the memory of one side, or else in scratch.
Candidate solveIn(std::optional<Side> side, Planner& planner, const RowColumn& whole) {
  const std::vector<Axis> workAxes = whole.workAxes();
  if (!side) {
    const auto isLong = [](const Axis& axis) { return axis.length > 1; };
    // Short rows gain no whole cache lines from padding, which costs an accessor's pass its merged
    // loops.
    constexpr Count kShortRow = 128;
    const bool staysPacked = whole.kind == Kind::RealToComplex && whole.sink.format.accessor &&
                             workAxes.front().length <= kShortRow;
    const bool ragged = whole.kind != Kind::Complex && !staysPacked &&
                        std::count_if(whole.axes.begin(), whole.axes.end(), isLong) > 1;
    return solveByAxes(
        planner, whole,
        layOutScratch(workAxes, whole.kind == Kind::ComplexToReal ? Side::In : Side::Out,
                      whole.scratchStart, ragged ? planner.spectrumPitch() : Pitch::Packed,
                      whole.keepsReals ? Layout::Real : Layout::Interleaved));
  }
  for (std::size_t i = 0; i < whole.axes.size(); ++i) {
    if (workAxes[i].length > whole.stored(i, *side).length) return Candidate::impossible();
  }
  return solveByAxes(planner, whole,
                     reuse(*side == Side::In ? whole.source : whole.sink, workAxes, *side));
}

/// A split axis needs no scratch of its own if it comes first, or last after a work array in
/// scratch. So where the natural order of the axes takes more than the work array, the others are
/// offered too.
void offerOrders(std::optional<Side> side, Planner& planner, RowColumn whole, Selector& selector) {
  const Count workScalars = side ? 0 : 2 * elementCount(whole.axes) * elementCount(whole.loops);
  const std::size_t orders = whole.kind == Kind::Complex ? whole.axes.size() : 1;
  for (std::size_t i = 0; i < orders; ++i) {
    selector.offer(solveIn(side, planner, whole));
    if (selector.best().scratchEnd <= whole.scratchStart + workScalars) return;
    std::rotate(whole.axes.begin(), whole.axes.begin() + 1, whole.axes.end());
  }
}

/// A GPU stores columns slowly unless they start on whole sectors of its memory.
bool hasAlignedRows(const RowColumn& whole, const Planner& planner) {
  const auto isAligned = [&](const Axis& axis) {
    return axis.out * scalarBytes(planner.precision()) % kSectorBytes == 0;
  };
  return planner.device().kind != DeviceKind::Gpu ||
         std::all_of(whole.axes.begin(), whole.axes.end() - 1, isAligned);
}

/// For a transform whose own arrays cannot hold the whole work array.
void offerWithoutRoom(Planner& planner, const RowColumn& whole, Selector& selector) {
  constexpr double kWorthScratch = 1.1;
  offerOrders(std::nullopt, planner, whole, selector);
  Candidate packed = solveWithPackedEdges(planner, whole);
  if (planner.avoidsScratch() ||
      (hasAlignedRows(whole, planner) && packed.cycles <= kWorthScratch * selector.best().cycles))
    selector.offer(std::move(packed));
}

/// The side whose memory may be overwritten and read back, if there is one.
std::optional<Side> reusableSide(const Job& job, const Transform& node, Overlap overlap) {
  const auto isPlain = [](const View& view) {
    return view.format.encoding == Encoding::Native && !view.format.accessor;
  };
  const View& source = job.from.view;
  const View& sink = job.to.view;
  if (node.kind != Kind::ComplexToReal) {
    const bool hasRoom = node.keepsReals || sink.format.layout != Layout::Real;
    return hasRoom && isPlain(sink) && !sink.writeOnly ? std::optional(Side::Out) : std::nullopt;
  }
  const bool isOverwritten = overlapOf(source, sink, overlap) == Overlap::SameStart &&
                             !sink.format.accessor && !sink.writeOnly;
  return isOverwritten && isPlain(source) && isNested(job.from.axes(), Side::In)
             ? std::optional(Side::In)
             : std::nullopt;
}

}  // namespace

// Each later attempt only adds scratch or a pass, so it is made only if there is no candidate yet.
Candidate solveTransform(Planner& planner, const Job& job, Transform node) {
  node.axes = orderedAxes(job, node);
  if (node.addsImages) return solveWholeSpectrum(planner, job, node);
  const RowColumn whole = rowColumnOf(job, node);
  Selector selector({.scratch = ScratchPreference::Least});
  if (const auto side = reusableSide(job, node, planner.overlap()))
    offerOrders(side, planner, whole, selector);
  if (!selector.best().possible()) offerWithoutRoom(planner, whole, selector);

  // A transform along an extra axis of length 1 is a copy. It parts the two ends of a lone pass
  // that would race, keeps a cosine from an end that does not suit it, or, in front, spares an
  // accessor the loads that a transform repeats.
  for (const bool inFront : {node.kind == Kind::ComplexToReal, true}) {
    if (selector.best().possible() || (inFront && node.kind == Kind::RealToComplex)) break;
    RowColumn longer = whole;
    longer.axes.emplace(inFront ? longer.axes.begin() : longer.axes.end());
    offerOrders(std::nullopt, planner, longer, selector);
  }
  return selector.best();
}

Candidate solveInOrder(Planner& planner, const Job& job, const Transform& node, const Array& work) {
  RowColumn whole = rowColumnOf(job, node);
  if (hasStep<Product>(job.before)) {
    whole.source.liesAsFilter = whole.source.isReadAgain = true;
    for (Axis& loop : whole.loops) loop.filter -= loop.in;
  }
  WorkArray array{.endpoint = {work.view}, .scratchEnd = scratchEndOf(work)};
  for (const Along& axis : node.axes) array.strides.push_back(work.shape[axis.index].stride);
  Job intoWork = job;
  for (std::size_t i = 0; i < work.shape.size(); ++i)
    intoWork.to.shape[i].stride = work.shape[i].stride;
  for (const Axis& loop : intoWork.loopsBeside(node.axes)) array.strides.push_back(loop.out);
  return solveByAxes(planner, whole, array);
}

Candidate solveThereAndBack(Planner& planner, const Job& job, const Transform& there,
                            const std::vector<Step>& between, const Transform& back) {
  Subproblem sub = job.along(there.axes, there.kind);
  sub.between = between;
  for (std::size_t i = 0; i < there.axes.size(); ++i) {
    Along axis = there.axes[i];
    const Along& retraced = back.axes.at(back.axes.size() - 1 - i);
    axis.output = retraced.output;
    axis.outWeights = retraced.outWeights;
    adopt(sub, i, axis);
  }
  return planner.solve(sub);
}

}  // namespace clfft
