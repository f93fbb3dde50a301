#include "plan/aliasing.hpp"

#include <algorithm>
#include <set>

namespace clfft {
namespace {

/// The scalars of one line, as a set of (stride, length) with strides in scalars.
std::multiset<std::pair<Count, Count>> footprint(const Pass& pass, Side side) {
  const View& view = pass.view(side);
  std::multiset<std::pair<Count, Count>> shape;
  if (view.storage == Storage::Interleaved) shape.emplace(1, 2);
  if (view.pairStride) shape.emplace(*view.pairStride, 2);
  for (const Axis& axis : tileAxes(pass, side)) {
    if (axis.length > 1)
      shape.emplace(axis.stride(side) * scalarsPerStride(view.storage), axis.length);
  }
  return shape;
}

Count span(const std::multiset<std::pair<Count, Count>>& shape) {
  Count end = 1;
  for (const auto& [stride, length] : shape) end += stride * (length - 1);
  return end;
}

}  // namespace

Overlap overlapOf(const View& a, const View& b, Overlap problem) {
  if (a.buffer == b.buffer) return a.offset == b.offset ? Overlap::SameStart : Overlap::None;
  return a.buffer == Buffer::Scratch || b.buffer == Buffer::Scratch ? Overlap::None : problem;
}

bool isRaceFree(const Pass& pass, Overlap problem) {
  const Overlap overlap = overlapOf(pass.source, pass.sink, problem);
  if (overlap == Overlap::None) return true;
  if (overlap == Overlap::Arbitrary || pass.source.fold || pass.sink.fold) return false;

  std::vector<Axis> loops = pass.loops;
  for (Axis& loop : loops) {
    loop.in *= scalarsPerStride(pass.source.storage);
    if (loop.in != loop.out * scalarsPerStride(pass.sink.storage)) return false;
  }
  const auto read = footprint(pass, Side::In);
  const auto written = footprint(pass, Side::Out);
  return read == written || isNested(loops, Side::In, std::max(span(read), span(written)));
}

}  // namespace clfft
