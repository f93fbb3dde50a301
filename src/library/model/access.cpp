#include "model/access.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "model/footprint.hpp"

namespace clfft {
namespace {

/// Whether one axis of the tile is all that the map moves elements along.
bool liesInTile(const IndexMap& map, const Pass& pass) {
  const auto moves = [&](const Axis& axis) { return axis.movesAlong(map.along); };
  const auto own = std::find_if(pass.tile.begin(), pass.tile.end(), moves);
  return own != pass.tile.end() && own->position == 1 &&
         std::none_of(own + 1, pass.tile.end(), moves) &&
         std::none_of(pass.loops.begin(), pass.loops.end(), moves);
}

bool isBounded(const Pass& pass, const View& view) {
  if (view.maps.size() != 1 || pass.tile.size() != 1 || view.isSection) return false;
  const IndexMap& map = view.maps.front();
  return map.bound && map.onlyBounds() && map.segments.front().begin == 0 && liesInTile(map, pass);
}

/// How many times the segments reach a stored element, for the j below `end`.
Count accessCount(const IndexMap& map, Count end) {
  Count count = 0;
  for (const Segment& segment : restricted(map.segments, -kUnbounded, end))
    count += segment.end - segment.begin;
  // Each part of a pair has the segments of all samples, and reaches half of them.
  return map.segments.front().part != Part::Whole ? count / map.spread : count;
}

/// The scalars that the pass reads or writes.
Count scalarCount(const Pass& pass, Side side, std::span<const Axis> tile) {
  const View& view = pass.view(side);
  const bool hasParts = view.format.layout != Layout::Real || view.format.pairs;
  Count count = hasParts ? 2 : 1;
  for (const std::span<const Axis> axes : {tile, std::span(pass.loops)}) {
    for (const Axis& axis : axes) count *= view.isMapped(axis) && !view.isSection ? 1 : axis.length;
  }
  if (view.isSection) return count;
  for (const IndexMap& map : view.maps) {
    const Count end = map.foldedLength != 0 ? hermitianLength(map.foldedLength) : kUnbounded;
    count = count / map.spread * accessCount(map, end);
  }
  return count;
}

/// Rows may overlap, as a spectrogram's frames do. Then each has only a hop of new data.
Count bytesOfHops(const Pass& pass, const Access& access, Side side) {
  if (side == Side::Out && pass.turnShift() == 0) return access.distinctBytes / pass.blockCount();
  const Axis& row = access.box.front();
  const Count span = row.length * access.denseStride;
  const Count hop = pass.takesTurns ? pass.loops.back().spacing(side) : std::abs(access.lineStride);
  const bool overlap = row.spacing(side) == access.denseStride && hop > 0 && hop < span;
  return overlap ? access.distinctBytes / span * hop : access.distinctBytes;
}

std::vector<std::size_t> orderOfStrides(const Pass& pass, Side side, Count lineStride) {
  const auto key = [&](std::size_t i) {
    return std::pair(i < pass.tile.size() ? pass.tile[i].spacing(side) : loopSpacing(lineStride),
                     i);
  };
  std::vector<std::size_t> order(pass.tile.size() + 1);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return key(a) < key(b); });
  return order;
}

}  // namespace

Access accessOf(const Pass& pass, Side side) {
  const View& view = pass.view(side);
  const bool bounded = isBounded(pass, view);
  // Only at the edge of the data do those two split a pair.
  const bool adjacent =
      view.hasAdjacentParts() || ((view.isSection || bounded) && view.format.hasAdjacentPairs());
  const bool realPairs = view.format.layout == Layout::Real && adjacent;
  Access access{.throughAccessor = view.format.accessor.has_value(),
                .converts = view.format.encoding != Encoding::Native,
                .box = tileAxes(pass, side),
                .lineStride = pass.loops.empty() ? kUnbounded : pass.loops.front().stride(side),
                .denseStride = realPairs ? 2 : 1,
                .scalarsInRow = adjacent ? 2 : 1,
                .elementSpan = view.format.hasAdjacentPairs() ? 2 : 1,
                .scalarBytes = scalarBytes(view.format.encoding, pass.precision)};
  access.order = orderOfStrides(pass, side, access.lineStride);
  access.strideBytes = scalarsPerStride(view.format.layout) * access.scalarBytes;
  access.distinctBytes = access.bytes = scalarCount(pass, side, access.box) * access.scalarBytes;
  if (view.maps.empty()) {
    access.distinctBytes = bytesOfHops(pass, access, side);
    return access;
  }
  if (view.isSection) {
    access.pattern = Pattern::Section;
    access.repeats = side == Side::In;
    return access;
  }

  if (bounded) {
    access.pattern = Pattern::Bounded;
    return access;
  }
  const IndexMap& first = view.maps.front();
  const Count stored = storedLength(first.segments);
  const Count accesses = accessCount(first, kUnbounded);
  access.repeats = accesses > stored;
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): there are more accesses than stored elements
  if (access.repeats && !view.isFolded()) access.distinctBytes = access.bytes / accesses * stored;
  const auto inTile = [&](const IndexMap& map) { return liesInTile(map, pass); };
  const bool isBox = !view.isFolded() && !view.hasOpenMap() &&
                     std::all_of(view.maps.begin(), view.maps.end(), inTile);
  access.pattern = isBox ? Pattern::Reordered : Pattern::Irregular;
  if (!isBox) return access;

  access.box = storedBox(view, side, access.box);
  if (first.spread > 1) access.denseStride = access.scalarsInRow = 1;  // it counts single samples
  access.scatters =
      pass.tile.size() == 1 && first.stride == 1 &&
      (std::abs(first.segments.front().step) > 1 || (first.spread > 1 && view.splitsParts()));
  access.distinctBytes = bytesOfHops(pass, access, side);
  return access;
}

}  // namespace clfft
