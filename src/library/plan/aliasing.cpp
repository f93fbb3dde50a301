#include "plan/aliasing.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace clfft {
namespace {

/// The scalars of one line, as a set of (stride, length) with strides in scalars.
std::multiset<std::pair<Count, Count>> footprint(const Pass& pass, Side side) {
  const View& view = pass.view(side);
  std::multiset<std::pair<Count, Count>> shape;
  const auto add = [&](Count stride, Count length) {
    if (length > 1) shape.emplace(stride * scalarsPerStride(view.storage), length);
  };
  if (view.storage == Storage::Interleaved) shape.emplace(1, 2);
  if (view.pairStride && !view.map) add(*view.pairStride, 2);
  for (const Axis& axis : storedAxes(pass, side)) add(axis.stride(side), axis.length);
  return shape;
}

/// Whether the lines would lie apart even if each took all that it reads and all that it writes.
bool unionIsNested(const Pass& pass, std::vector<Axis> axes) {
  std::map<Count, Count> longest;
  for (const Side side : {Side::In, Side::Out}) {
    std::set<Count> strides;
    for (const auto& [stride, length] : footprint(pass, side)) {
      if (!strides.insert(stride).second) return false;
      longest[stride] = std::max(longest[stride], length);
    }
  }
  for (const auto& [stride, length] : longest) axes.push_back({length, stride});
  return isNested(axes, Side::In);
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
  if (pass.source.half != pass.sink.half) return false;
  if ((pass.source.map || pass.sink.map) && !pass.holdsWholeLine()) return false;

  std::vector<Axis> loops = pass.loops;
  for (Axis& loop : loops) {
    loop.in *= scalarsPerStride(pass.source.storage);
    if (loop.in != loop.out * scalarsPerStride(pass.sink.storage)) return false;
  }
  const auto read = footprint(pass, Side::In);
  const auto written = footprint(pass, Side::Out);
  return read == written || unionIsNested(pass, loops) ||
         isNested(loops, Side::In, std::max(span(read), span(written)));
}

}  // namespace clfft
