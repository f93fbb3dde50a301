#include "nufft/gridding.hpp"

#include <array>
#include <utility>

namespace clfft::nufft {
namespace {

/// How many a group spreads together: as few as need no more groups.
Count vectorsTogether(const PointSet& points, Count vectors) {
  return ceilDiv(vectors, ceilDiv(vectors, points.scheme().tiling.mostVectors));
}

/// The counts that end each kernel's list.
std::vector<Count> withGrid(std::vector<Count> counts, const Grid& grid, Vectors where) {
  const Triple cells = grid.cells();
  const Lengths& strides = grid.strides;
  counts.insert(counts.end(), {cells.x, cells.y, cells.z, strides[1],
                               strides[grid.dimensions() - 1], where.offset, strides.back()});
  return counts;
}

Count bytesAtPoints(const PointSet& points, Count vectors) {
  return points.count() * vectors * points.scheme().grid.complexBytes();
}

}  // namespace

Count prepareSpreading(PointSet& points, Count vectors) {
  const auto& [grid, tiling, hasFactors] = points.scheme();
  points.kernel(Task::Spread, vectorsTogether(points, vectors));
  points.kernel(Task::Merge);
  points.sort();
  return Count{points.totals().parts} * tiling.carryCells(grid) * vectors * grid.complexBytes();
}

void spread(PointSet& points, const Gridding& gridding, cl_mem carries, Commands& commands) {
  const auto& [grid, tiling, hasFactors] = points.scheme();
  const auto& [values, cells, vectors, sign] = gridding;
  const Count together = vectorsTogether(points, vectors);
  const Count tiles = tiling.tileCount(grid);
  const Count parts = points.totals().parts;
  const Count tasks = (parts + tiles) * ceilDiv(vectors, together);
  const PointList list = points.sorted();
  const Count carried = parts * tiling.carryCells(grid) * vectors * grid.complexBytes();
  commands.launch(
      points.kernel(Task::Spread, together),
      {tiling.groupsForTasks(tasks),
       {list.points, list.order, points.starts(), points.parts(), values.buffer, cells.buffer,
        carries},
       withGrid({points.count(), values.offset, vectors, tiles, parts, points.partSize()}, grid,
                cells),
       {toDouble(sign)},
       points.count() * points.scheme().pointBytes() + bytesAtPoints(points, vectors),
       grid.bytes() * vectors + carried});
  const std::array<std::pair<Count, cl_mem>, 2> merges{
      {{points.totals().largeCrowds, points.largeCrowds()}, {points.totals().crowds, nullptr}}};
  for (const auto& [crowds, largeCrowds] : merges) {
    if (crowds == 0) continue;
    const Count ways = largeCrowds != nullptr ? 32 : 1;
    commands.launch(
        points.kernel(Task::Merge),
        {tiling.groupsFor(crowds * vectors * ways * tiling.tile.product(), tiling.threads),
         {points.crowds(), largeCrowds, carries, cells.buffer},
         withGrid({crowds, parts, vectors}, grid, cells),
         {},
         carried});
  }
}

void prepareInterpolation(PointSet& points) {
  points.kernel(Task::InterpolateScattered);
  points.kernel(Task::InterpolateNear);
  points.prepareInterpolation();
}

void interpolate(PointSet& points, const Gridding& gridding, Commands& commands) {
  const auto& [grid, tiling, hasFactors] = points.scheme();
  const auto& [values, cells, vectors, sign] = gridding;
  const bool isNear = points.interpolatesNearby();
  const Count lanes = (isNear ? tiling.nearby : tiling.scattered).lanes;
  const Kernel& kernel = points.kernel(isNear ? Task::InterpolateNear : Task::InterpolateScattered);
  const PointList list = points.forInterpolation();
  commands.launch(kernel, {tiling.groupsFor(points.count(), kernel.threads / lanes),
                           {list.points, list.order, points.starts(), cells.buffer, values.buffer},
                           withGrid({points.count(), values.offset, vectors}, grid, cells),
                           {toDouble(sign)},
                           points.count() * points.scheme().pointBytes() + grid.bytes() * vectors,
                           bytesAtPoints(points, vectors)});
}

}  // namespace clfft::nufft
