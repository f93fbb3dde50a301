#include "model/footprint.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace clfft {
namespace {

std::vector<Axis> axesOf(const Shape& shape) {
  return Array{.shape = shape}.axes();
}

/// How far the extents lead from their start, down for a sign of -1 and up for 1.
Count reachOf(const Shape& shape, Count sign) {
  Count sum = 0;
  for (const auto& [length, stride] : shape)
    sum = saturatingSum(sum, saturatingProduct(length - 1, std::max<Count>(sign * stride, 0)));
  return sum;
}

/// Whether the indices would lie apart even if each took all of both boxes.
bool unionIsNested(const Footprint& a, const Footprint& b) {
  std::map<Count, Count> longest;
  for (const Shape* spans : {&a.spans, &b.spans}) {
    std::set<Count> strides;
    for (const auto& [length, stride] : *spans) {
      if (!strides.insert(stride).second) return false;
      longest[stride] = std::max(longest[stride], length);
    }
  }
  Shape all = a.loops;
  for (const auto& [stride, length] : longest) all.push_back({length, stride});
  return a.origin == b.origin && isNested(axesOf(all), Side::In);
}

/// Whether each scalar is (something less than a step of the loops) + (their indices' share) + (a
/// multiple of a period that they fit in). Columns of an array are like that.
bool loopsLieBetween(const Footprint& a, const Footprint& b) {
  Count step = kUnbounded;
  for (const auto& [length, stride] : a.loops) step = std::min(step, std::abs(stride));
  Count lowest = kUnbounded;
  Count highest = -kUnbounded;
  Count period = 0;
  for (const Footprint* each : {&a, &b}) {
    Footprint within{each->origin};
    for (const Extent& span : each->spans) {
      if (std::abs(span.stride) < step) {
        within.spans.push_back(span);
      } else {
        period = std::gcd(period, span.stride);
      }
    }
    lowest = std::min(lowest, within.lowest());
    highest = std::max(highest, within.highest());
  }
  Shape all = a.loops;
  if (period > 0) all.push_back({2, period});
  const auto isBeyond = [&](const Extent& loop) { return std::abs(loop.stride) > period; };
  return (period == 0 || std::none_of(a.loops.begin(), a.loops.end(), isBeyond)) &&
         isNested(axesOf(all), Side::In, highest - lowest + 1);
}

}  // namespace

std::vector<Axis> storedBox(const View& view, Side side, std::span<const Axis> axes) {
  std::vector<Axis> box;
  std::set<std::size_t> placed;
  const auto place = [&](const IndexMap& map) {
    if (!placed.insert(map.along).second) return;
    Axis& stored = box.emplace_back(Axis{.length = storedLength(map.segments), .along = map.along});
    (side == Side::In ? stored.in : stored.out) = map.stride;
  };
  for (const Axis& axis : axes) {
    if (view.isMapped(axis)) {
      place(*view.mapAlong(axis.along));
    } else {
      box.push_back(axis);
    }
  }
  for (const IndexMap& map : view.maps) place(map);
  return box;
}

Count Footprint::lowest() const {
  return origin - reachOf(spans, -1) - reachOf(loops, -1);
}

Count Footprint::highest() const {
  return origin + reachOf(spans, 1) + reachOf(loops, 1);
}

Footprint footprintOf(const View& view, Side side, std::vector<Axis> axes,
                      std::span<const Axis> loops) {
  const Count scalars = scalarsPerStride(view.format.layout);
  Footprint footprint{view.offset};
  for (const Axis& loop : loops) {
    const bool isLinear = !view.isMapped(loop) && !view.mirrorsAlong(loop.stride(side));
    if (!isLinear) axes.push_back(loop);
    footprint.loops.push_back({loop.length, isLinear ? loop.stride(side) * scalars : 0});
  }
  Shape& spans = footprint.spans = {{scalars, 1}};
  for (const Axis& axis : storedBox(view, side, axes))
    spans.push_back({axis.length, axis.stride(side) * scalars});
  if (const auto& pairs = view.format.pairs) {
    const IndexMap* map = view.mapAlong(pairs->along);
    if (map == nullptr || map->spread == 1) spans.push_back({2, pairs->stride});
  }
  std::erase_if(spans, [](const Extent& span) { return span.length == 1; });
  std::sort(spans.begin(), spans.end(), [](const Extent& a, const Extent& b) {
    return std::pair(a.stride, a.length) < std::pair(b.stride, b.length);
  });
  return footprint;
}

bool meetOnlyAtEqualIndices(const Footprint& a, const Footprint& b) {
  if (a.highest() < b.lowest() || b.highest() < a.lowest()) return true;
  Footprint first = a;
  Footprint second = b;
  for (Shape* loops : {&first.loops, &second.loops})
    std::erase_if(*loops, [](const Extent& loop) { return loop.length == 1; });
  const auto staysPut = [](const Extent& loop) { return loop.stride == 0; };
  if (first.loops != second.loops || std::any_of(first.loops.begin(), first.loops.end(), staysPut))
    return false;
  return (a.origin == b.origin && a.spans == b.spans) || unionIsNested(first, second) ||
         loopsLieBetween(first, second);
}

}  // namespace clfft
