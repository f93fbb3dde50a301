#include "model/view.hpp"

#include <algorithm>

namespace clfft {
namespace {

/// The map along an axis, which it makes the first. Null if there is none.
IndexMap* leadWith(View& view, std::size_t axis) {
  const auto found = std::find_if(view.maps.begin(), view.maps.end(),
                                  [&](const IndexMap& map) { return map.along == axis; });
  if (found == view.maps.end()) return nullptr;
  std::rotate(view.maps.begin(), found, found + 1);
  return &view.maps.front();
}

/// The same for the first axis. If there is none, it makes one that stores `length` elements.
IndexMap& firstMap(View& view, Count length, Count stride) {
  if (IndexMap* map = leadWith(view, 0)) return *map;
  return *view.maps.insert(view.maps.begin(),
                           {.segments = prefix(length), .stride = stride, .isPlaced = false});
}

}  // namespace

bool IndexMap::onlyBounds() const {
  const auto isPlain = [](const Segment& segment) {
    return segment.first == 0 && segment.step == 1 && !segment.negated && !segment.conjugated;
  };
  const bool isPaired = spread == 2 && segments.size() == 2 && segments.back().part == Part::Im;
  return foldedLength == 0 && !order && std::all_of(segments.begin(), segments.end(), isPlain) &&
         (isPaired || (segments.size() == 1 && segments.front().part == Part::Whole));
}

bool View::mayEndWithinPair() const {
  // Sections start at even samples.
  return format.hasAdjacentPairs() && splitsParts() && maps.front().bound &&
         maps.front().onlyBounds() && (isSection || maps.front().segments.front().begin == 0);
}

bool View::holdsIntermediates() const {
  return format.layout != Layout::Real && format.encoding == Encoding::Native && !format.accessor &&
         maps.empty() && !edges && !writeOnly && !liesAsFilter && !isReadAgain;
}

const IndexMap* View::mapAlong(std::size_t axis) const {
  for (const IndexMap& map : maps) {
    if (map.along == axis) return &map;
  }
  return nullptr;
}

bool View::splitsParts() const {
  return !maps.empty() && maps.front().segments.front().part != Part::Whole;
}

bool View::hasAdjacentParts() const {
  return format.layout == Layout::Interleaved || (format.hasAdjacentPairs() && !splitsParts());
}

bool View::mirrorsAlong(Count stride) const {
  return isFolded() &&
         std::any_of(maps.front().mirroredAxes.begin(), maps.front().mirroredAxes.end(),
                     [&](const MirroredAxis& axis) { return stride < axis.stride * axis.length; });
}

void truncate(View& view, Count length, Count stride) {
  IndexMap& map = firstMap(view, length, stride);
  map.segments = restricted(map.segments, 0, length * map.period);
}

void fold(View& view, Count length, Count period, Count stride) {
  const Count bins = hermitianLength(length);
  IndexMap& map = firstMap(view, bins, stride);
  map.bound.reset();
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
  view.format.pairs = {axis.stride(side), axis.along, axis.position};
  IndexMap* const map = leadWith(view, axis.along);
  if (map == nullptr) return;
  Segments& segments = map->segments;
  map->spread = 2;
  const auto keepsPairs = [](const Segment& segment) {
    return segment.step == 1 && segment.begin % 2 == 0 && segment.end % 2 == 0;
  };
  if (axis.position == 1 && !map->bound &&
      std::all_of(segments.begin(), segments.end(), keepsPairs))
    return;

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
