#include "plan/rules/packed_edges.hpp"

#include <algorithm>

namespace clfft {
namespace {

/// The first pass reads some elements twice, and no step may tell the two edges apart.
bool hasPlainEnds(const Planner& planner, const RowColumn& whole) {
  const View& sink = whole.sink;
  const auto isConjugate = [](const Step& step) { return std::holds_alternative<Conjugate>(step); };
  const auto isPlain = [](const Dimension& axis) { return !axis.isMapped() && !axis.isCosine(); };
  return planner.overlap() == Overlap::None && whole.source.buffer == Buffer::Input &&
         !whole.source.format.accessor && !whole.source.mayStartOdd &&
         sink.format.encoding == Encoding::Native && !sink.format.accessor && !sink.writeOnly &&
         std::all_of(whole.source.steps.begin(), whole.source.steps.end(), isConjugate) &&
         std::all_of(whole.axes.begin(), whole.axes.end(), isPlain);
}

/// Whether an element's indices are the digits of its offset in the source, and its row in the sink
/// starts at a whole pair of samples.
bool hasPlainStrides(const RowColumn& whole) {
  const Dimension& row = whole.axes.back();
  if (row.in != 1 || row.out != 1 || row.length % 2 != 0) return false;
  std::vector<Axis> others(whole.axes.begin(), whole.axes.end() - 1);
  others.insert(others.end(), whole.loops.begin(), whole.loops.end());
  Count span = 1;
  for (const std::size_t i : orderOfSpacing(others, Side::In)) {
    const Axis& axis = others[i];
    if (axis.in < hermitianLength(row.length) || axis.in % span != 0 || axis.out % 2 != 0)
      return false;
    span = axis.in * axis.length;
  }
  return true;
}

}  // namespace

PackedEdges edgesOf(std::span<const Axis> axes, std::span<const Axis> loops,
                    const Endpoint& source) {
  PackedEdges edges{.middle = axes.back().length / 2,
                    .pitch = kUnbounded,
                    .negatesMiddle = source.steps.size() % 2 != 0};
  for (const Axis& axis : axes.first(axes.size() - 1)) {
    edges.axes.push_back({axis.length, axis.in});
    edges.pitch = std::min(edges.pitch, axis.in);
  }
  for (const Axis& loop : loops) edges.pitch = std::min(edges.pitch, loop.in);
  return edges;
}

Candidate solveWithPackedEdges(Planner& planner, RowColumn whole) {
  // A shorter row is mostly edge.
  constexpr Count kShortestRow = 16;
  if (whole.kind != Kind::ComplexToReal || whole.axes.size() < 2 || planner.isQuick() ||
      whole.axes.back().length < kShortestRow || !hasPlainEnds(planner, whole) ||
      !hasPlainStrides(whole)) {
    return Candidate::impossible();
  }
  const std::vector<Axis> axes(whole.axes.begin(), whole.axes.end());
  whole.source.edges = edgesOf(axes, whole.loops, whole.source);
  whole.isPacked = true;
  // Any axis that needs scratch could be cut into slices, whose offsets start elsewhere.
  Candidate candidate = solveByAxes(planner, whole, samplesAsBins(whole.sink, whole.workAxes()));
  return candidate.scratchEnd > whole.scratchStart ? Candidate::impossible() : candidate;
}

}  // namespace clfft
