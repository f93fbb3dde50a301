#include "plan/aliasing.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace clfft {
namespace {

/// The scalars of one line, as a set of (stride, length) with strides in scalars.
using Footprint = std::multiset<std::pair<Count, Count>>;

Footprint footprint(const View& view, std::span<const Axis> axes, Side side) {
  Footprint shape;
  const auto add = [&](Count stride, Count length) {
    if (length > 1) shape.emplace(stride * scalarsPerStride(view.format.layout), length);
  };
  if (view.format.layout == Layout::Interleaved) shape.emplace(1, 2);
  if (view.format.pairStride && !view.map) add(*view.format.pairStride, 2);
  for (const Axis& axis : axes) add(axis.stride(side), axis.length);
  return shape;
}

/// Whether the lines would lie apart even if each took all that it reads and all that it writes.
bool unionIsNested(const Footprint& read, const Footprint& written, std::vector<Axis> axes) {
  std::map<Count, Count> longest;
  for (const Footprint* shape : {&read, &written}) {
    std::set<Count> strides;
    for (const auto& [stride, length] : *shape) {
      if (!strides.insert(stride).second) return false;
      longest[stride] = std::max(longest[stride], length);
    }
  }
  for (const auto& [stride, length] : longest) axes.push_back({length, stride});
  return isNested(axes, Side::In);
}

/// From the lowest scalar of either to the highest.
Count span(const Footprint& read, const Footprint& written) {
  Count lowest = 0;
  Count highest = 0;
  for (const Footprint* shape : {&read, &written}) {
    Count before = 0;
    Count after = 0;
    for (const auto& [stride, length] : *shape)
      (stride < 0 ? before : after) += stride * (length - 1);
    lowest = std::min(lowest, before);
    highest = std::max(highest, after);
  }
  return highest - lowest + 1;
}

}  // namespace

Overlap overlapOf(const View& a, const View& b, Overlap problem) {
  if (a.buffer == b.buffer) return a.offset == b.offset ? Overlap::SameStart : Overlap::None;
  return a.buffer == Buffer::Scratch || b.buffer == Buffer::Scratch ? Overlap::None : problem;
}

bool linesAreIndependent(const LineAccesses& lines, Overlap problem) {
  const Overlap overlap = overlapOf(lines.source, lines.sink, problem);
  if (overlap == Overlap::None) return true;
  if (overlap == Overlap::Arbitrary || lines.source.format.encoding != lines.sink.format.encoding)
    return false;

  std::vector<Axis> loops = lines.loops;
  for (Axis& loop : loops) {
    loop.in *= scalarsPerStride(lines.source.format.layout);
    if (loop.in != loop.out * scalarsPerStride(lines.sink.format.layout)) return false;
  }
  const Footprint read = footprint(lines.source, lines.read, Side::In);
  const Footprint written = footprint(lines.sink, lines.written, Side::Out);
  return read == written || unionIsNested(read, written, loops) ||
         isNested(loops, Side::In, span(read, written));
}

bool isRaceFree(const Pass& pass, Overlap problem) {
  if (overlapOf(pass.source, pass.sink, problem) == Overlap::None) return true;
  const Access read = accessOf(pass, Side::In);
  const Access written = accessOf(pass, Side::Out);
  if (std::max(read.pattern, written.pattern) >= Pattern::Section) return false;
  return linesAreIndependent({.source = pass.source,
                              .sink = pass.sink,
                              .read = read.box,
                              .written = written.box,
                              .loops = pass.loops},
                             problem);
}

}  // namespace clfft
