#include "model/access.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace clfft {
namespace {

/// Whether the tile's one axis is all of the line that positions count along.
bool holdsWholeLine(const Pass& pass) {
  return pass.tile.size() == 1 && pass.tile.front().position == 1 &&
         std::all_of(pass.loops.begin(), pass.loops.end(),
                     [](const Axis& loop) { return loop.position == 0; });
}

/// How many times the segments reach a stored element, for the j below `end`.
Count accessCount(const View& view, Count end) {
  const IndexMap& map = view.map.value();
  Count count = 0;
  for (const Segment& segment : restricted(map.segments, -kUnbounded, end))
    count += segment.end - segment.begin;
  // Each part of a pair has the segments of all samples, and reaches half of them.
  return view.splitsParts() ? count / map.spread : count;
}

/// The scalars that the pass reads or writes.
Count scalarCount(const Pass& pass, Side side) {
  const View& view = pass.view(side);
  const Extents extents = tileExtents(pass, side);
  const bool isMapped = view.map && !view.isSection();
  const bool countsPairs = view.format.pairStride && (!isMapped || view.map->spread == 1);
  const Count scalars = view.format.layout != Layout::Real || countsPairs ? 2 : 1;
  if (!isMapped) return product(extents) * pass.lineCount() * scalars;

  Count wholeLines = product(extents) / extents.front();
  for (const Axis& loop : pass.loops)
    wholeLines *= loop.position == 0 && loop.residue == 0 ? loop.length : 1;
  const Count end = view.isFolded() ? hermitianLength(view.map->foldedLength) : kUnbounded;
  return wholeLines * accessCount(view, end) * scalars;
}

/// Rows may overlap, as a spectrogram's frames do. Then each has only a hop of new data.
Count bytesOfHops(const Access& access, Side side) {
  const Axis& row = access.box.front();
  const Count span = row.length * access.denseStride;
  const Count hop = std::abs(access.lineStride);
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
  // Only at the edge of the data does a section split a pair.
  const bool adjacent =
      view.hasAdjacentParts() || (view.isSection() && view.format.pairStride == 1);
  const bool realPairs = view.format.layout == Layout::Real && adjacent;
  Access access{.throughAccessor = view.format.accessor.has_value(),
                .converts = view.format.encoding != Encoding::Native,
                .box = tileAxes(pass, side),
                .lineStride = pass.loops.empty() ? kUnbounded : pass.loops.front().stride(side),
                .denseStride = realPairs ? 2 : 1,
                .scalarsInRow = adjacent ? 2 : 1,
                .elementSpan = view.format.pairStride == 1 ? 2 : 1,
                .scalarBytes = factsOf(view.format.encoding, pass.precision).bytes};
  access.order = orderOfStrides(pass, side, access.lineStride);
  access.strideBytes = scalarsPerStride(view.format.layout) * access.scalarBytes;
  access.distinctBytes = access.bytes = scalarCount(pass, side) * access.scalarBytes;
  if (view.isSection()) {
    access.pattern = Pattern::Section;
    access.repeats = side == Side::In;
  }
  if (!view.map) access.distinctBytes = bytesOfHops(access, side);
  if (!view.map || view.isSection()) return access;

  const IndexMap& map = *view.map;
  const Count stored = storedLength(map.segments);
  const Count accesses = accessCount(view, kUnbounded);
  access.repeats = accesses > stored;
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): there are more accesses than stored elements
  if (access.repeats && !view.isFolded()) access.distinctBytes = access.bytes / accesses * stored;
  access.pattern =
      holdsWholeLine(pass) && !view.isFolded() ? Pattern::Reordered : Pattern::Irregular;
  if (access.pattern == Pattern::Irregular) return access;

  // The box of a reordered line counts stored elements, and so single samples of real data.
  access.box = {{.length = stored, .in = map.stride, .out = map.stride}};
  access.denseStride = 1;
  access.scalarsInRow = scalarsPerStride(view.format.layout);
  access.scatters = map.stride == 1 && (std::abs(map.segments.front().step) > 1 ||
                                        (map.spread > 1 && view.splitsParts()));
  access.distinctBytes = bytesOfHops(access, side);
  return access;
}

}  // namespace clfft
