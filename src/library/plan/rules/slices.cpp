#include "plan/rules/slices.hpp"

#include <algorithm>
#include <tuple>

namespace clfft {
namespace {

/// Bounds the time that a plan takes to bake and to queue.
constexpr Count kMostPasses = 4096;

/// Which end of `lines` one of their passes' views is in. Of two arrays in scratch, it is in the
/// last that starts at or before it.
Side endOf(const View& view, const LineAccesses& lines) {
  const auto& [source, sink] = std::tie(lines.source, lines.sink);
  if (source.buffer != sink.buffer) return view.buffer == source.buffer ? Side::In : Side::Out;
  const bool inLater = view.offset >= std::max(source.offset, sink.offset);
  return inLater == (source.offset >= sink.offset) ? Side::In : Side::Out;
}

/// Moves a candidate from the start of the loop to its index `first`. Its own scratch stays put.
Candidate movedTo(Count first, const Axis& loop, const LineAccesses& lines, ScratchRange scratch,
                  Candidate candidate) {
  const Count bins = loop.filter + (lines.source.liesAsFilter ? loop.in : 0);
  for (Pass& pass : candidate.passes) {
    pass.isLaterSlice = pass.isLaterSlice || first > 0;
    for (Step& step : pass.steps) {
      auto* product = std::get_if<Product>(&step);
      if (product != nullptr && bins != 0)
        product->offset = product->offset.value_or(0) + first * bins;
    }
    for (View* view : {&pass.source, &pass.sink}) {
      if (view->buffer == Buffer::Scratch && view->offset >= scratch.start) continue;
      // The loop counts the elements of `lines`. A pass may take their parts as real numbers.
      const Side end = endOf(*view, lines);
      const Layout layout = (end == Side::In ? lines.source : lines.sink).format.layout;
      view->offset += first * loop.stride(end) * scalarsPerStride(layout);
      view->firstOrdinal += first * loop.ordinal;
      view->mayStartOdd = view->mayStartOdd || view->format.layout == Layout::Real;
    }
  }
  return candidate;
}

/// Slices of about equal length, as few as fit if scratch is in proportion to the length.
Count sliceLength(Count length, Count scratchEnd, ScratchRange scratch) {
  const Count perIndex = ceilDiv(scratchEnd - scratch.start, length);
  const Count most = std::clamp<Count>((scratch.limit - scratch.start) / perIndex, 1, length - 1);
  return ceilDiv(length, ceilDiv(length, most));
}

}  // namespace

std::optional<std::size_t> loopToSlice(const LineAccesses& lines, Overlap overlap) {
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < lines.loops.size(); ++i) {
    const Axis& loop = lines.loops[i];
    if (loop.length == 1) continue;
    if (best && loop.spacing(Side::Out) < lines.loops[*best].spacing(Side::Out)) continue;
    // Each index of this loop is one line, which holds all the other loops.
    LineAccesses cut = lines;
    cut.loops.erase(cut.loops.begin() + static_cast<std::ptrdiff_t>(i));
    for (std::vector<Axis>* axes : {&cut.read, &cut.written})
      axes->insert(axes->end(), cut.loops.begin(), cut.loops.end());
    cut.loops = {loop};
    if (linesAreIndependent(cut, overlap)) best = i;
  }
  return best;
}

Candidate solveInSlices(const LineAccesses& lines, Overlap overlap, ScratchRange scratch,
                        const SolveLines& solve) {
  Candidate whole = solve(lines);
  if (!whole.possible() || whole.scratchEnd <= scratch.limit || scratch.start >= scratch.limit)
    return whole;
  const std::optional<std::size_t> index = loopToSlice(lines, overlap);
  if (!index) return whole;

  const Axis& loop = lines.loops[*index];
  const auto solveSlice = [&](Count length) {
    LineAccesses slice = lines;
    slice.loops[*index].length = length;
    return solveInSlices(slice, overlap, scratch, solve);
  };
  const Count length = sliceLength(loop.length, whole.scratchEnd, scratch);
  const Candidate full = solveSlice(length);
  if (!full.possible() || ceilDiv(loop.length, length) > kMostPasses / std::ssize(full.passes))
    return whole;

  Candidate sliced;
  for (Count first = 0; first < loop.length; first += length) {
    const Count left = loop.length - first;
    sliced += movedTo(first, loop, lines, scratch, left < length ? solveSlice(left) : full);
  }
  return sliced;
}

}  // namespace clfft
