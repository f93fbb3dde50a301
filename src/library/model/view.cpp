#include "model/view.hpp"

#include <algorithm>

namespace clfft {

bool View::holdsIntermediates() const {
  return format.layout != Layout::Real && format.encoding == Encoding::Native && !format.accessor &&
         !map && !writeOnly && !liesAsFilter;
}

bool View::splitsParts() const {
  return map && map->segments.front().part != Part::Whole;
}

bool View::hasAdjacentParts() const {
  return format.layout == Layout::Interleaved || (format.pairStride == 1 && !splitsParts());
}

bool View::mirrorsAlong(Count stride) const {
  return map &&
         std::any_of(map->mirroredAxes.begin(), map->mirroredAxes.end(),
                     [&](const MirroredAxis& axis) { return stride < axis.stride * axis.length; });
}

void truncate(View& view, Count length) {
  if (!view.map) view.map = {.segments = prefix(length), .isPlaced = false};
  view.map->segments = restricted(view.map->segments, 0, length * view.map->period);
}

void fold(View& view, Count length, Count period, Count stride) {
  const Count bins = hermitianLength(length);
  if (!view.map) view.map = {.segments = prefix(bins), .stride = stride, .isPlaced = false};
  IndexMap& map = *view.map;
  map.period = period;
  map.foldedLength = length;
  const Segments mirrored = restricted(map.segments, 1, length - bins + 1);
  for (auto segment = mirrored.rbegin(); segment != mirrored.rend(); ++segment) {
    map.segments.push_back({.begin = length - segment->end + 1,
                            .end = length - segment->begin + 1,
                            .first = segment->last(),
                            .step = -segment->step,
                            .negated = segment->negated,
                            .conjugated = !segment->conjugated,
                            .part = segment->part});
  }
}

void pairSamples(View& view, const Axis& axis, Side side) {
  view.format.pairStride = axis.stride(side);
  if (!view.map) return;
  Segments& segments = view.map->segments;
  view.map->spread = 2;
  const auto keepsPairs = [](const Segment& segment) {
    return segment.step == 1 && segment.begin % 2 == 0 && segment.end % 2 == 0;
  };
  if (axis.position == 1 && std::all_of(segments.begin(), segments.end(), keepsPairs)) return;

  // The imaginary part of element j is the sample at j + axis.position.
  Segments imaginary = segments;
  for (Segment& segment : segments) segment.part = Part::Re;
  for (Segment& segment : imaginary) {
    segment.begin -= axis.position;
    segment.end -= axis.position;
    segment.part = Part::Im;
  }
  segments.insert(segments.end(), imaginary.begin(), imaginary.end());
}

}  // namespace clfft
