#include "nufft/tiling.hpp"

#include <bit>
#include <cmath>

namespace clfft::nufft {
namespace {

constexpr Count kTeam = 32;

/// Parts of this size cost little more than whole tiles.
constexpr Count kAmplePart = 4096;

Count planesOfWindow(const Grid& grid) {
  return grid.dimensions() > 1 ? grid.window.width : 1;
}

/// n equal values have a sum that is off by about n / 6 of the precision's unit.
Count safeAdditionsFor(const Grid& grid) {
  const double each = grid.precision == Precision::Single ? 2.4e-8 : 4.5e-17;
  return std::llround(std::min(grid.tolerance / each, 1e9));
}

}  // namespace

Tiling::Tiling(const Grid& grid, const DeviceTraits& traits)
    : device(traits),
      isForCpu(traits.kind == DeviceKind::Cpu || traits.limits.threads < kTeam ||
               traits.limits.localBytes < 32 * kKiB),
      safeAdditions(safeAdditionsFor(grid)) {
  isForCpu ? tileForCpu(grid) : tileForGpu(grid);
}

void Tiling::tileForGpu(const Grid& grid) {
  threads = static_cast<Count>(std::bit_floor(static_cast<std::size_t>(device.limits.threads)));
  const Count columnRegisters = planesOfWindow(grid) * grid.complexBytes() / 4 * (folds() ? 2 : 1);
  const Count columns = std::max<Count>(device.unit.threadRegisters * 2 / 5 / columnRegisters, 1);
  tileThreads = kTeam;
  tile = {kTeam, 1, grid.dimensions() > 1 ? 32 : 1};
  if (grid.dimensions() == 3) {
    // A second column halves the loads of weights. With a wide window it would leave no room for
    // the ring of interpolation.
    const bool hasTwo = columns >= 2 && grid.window.width < 8;
    tileThreads = std::clamp(device.unit.waveWidth, kTeam, threads);
    tile = {8, hasTwo ? 8 : tileThreads / 8, tile.z};
  }
  mostVectors = std::clamp<Count>(columns * tileThreads / (tile.x * tile.y), 1, 8);
  interpolateOnGpu(grid);
}

// Lanes read a row together, where it would otherwise take a trip to memory or a bank for each
// cell.
void Tiling::interpolateOnGpu(const Grid& grid) {
  const Count width = grid.window.width;
  const Count row = width <= 4 ? 4 : 8;
  const bool isDouble = grid.precision == Precision::Double;
  scattered = nearby = {std::min<Count>(threads, 128), isDouble && grid.dimensions() == 1 ? 4 : 1};
  if (grid.dimensions() == 1) return;
  scattered.lanes = row;
  // One work-item would run out of registers.
  if (width > (device.unit.registerUse == RegisterUse::Reused ? 10 : 7)) nearby = scattered;
  if (grid.dimensions() == 2) return;

  if (isDouble) nearby.lanes = row;
  const Count planeBytes = (tile.x + width - 1) * (tile.y + width - 1) * grid.complexBytes();
  const Count columnBytes =
      nearby.lanes > 1 ? 2 * nearby.threads / nearby.lanes * (width | 1) * grid.complexBytes() : 0;
  const Count most =
      (std::min(device.limits.localBytes, 48 * kKiB) - kKiB - columnBytes) / planeBytes;
  nearby.ringPlanes = std::min(most, width + (isDouble ? 4 : 8));
  if (nearby.ringPlanes < width) nearby = scattered;
}

void Tiling::tileForCpu(const Grid& grid) {
  const Count width = grid.window.width;
  lanes = std::clamp<Count>(device.vectorBytes / scalarBytes(grid.precision), 2,
                            std::min<Count>(powerOfTwoFrom(2 * width), 16));
  constexpr std::array kTiles{Triple{1024, 1, 1}, Triple{256, 1, 64}, Triple{64, 32, 64}};
  tile = kTiles.at(grid.dimensions() - 1);
  // Twice, as the folded sums have a ring too.
  const auto ringBytes = [&] {
    return 2 * planesOfWindow(grid) * tile.y * ringRowCells(grid) * grid.complexBytes();
  };
  const Count room = std::min(device.limits.localBytes, device.unit.localBytes) - kKiB;
  while (ringBytes() > room && tile.x * tile.y > 8)
    (tile.x > std::max<Count>(2 * tile.y, 8) || tile.y == 1 ? tile.x : tile.y) /= 2;
  mostVectors = std::clamp<Count>(std::min(room, 128 * kKiB) / ringBytes(), 1, 4);
}

bool Tiling::folds() const {
  return isForCpu || safeAdditions < kAmplePart;
}

Triple Tiling::sources(const Grid& grid) const {
  const auto along = [&](Count cells, Count size, Count reach) {
    // A last tile that is cut short leaves more to those before it.
    const Count last = (cells - 1) % size + 1;
    return 1 + (reach <= last ? ceilDiv(reach, size) : 1 + ceilDiv(reach - last, size));
  };
  const Count reach = grid.window.width - 1;
  return {along(grid.cells().x, tile.x, reach),
          along(grid.cells().y, tile.y, grid.dimensions() == 3 ? reach : 0)};
}

Count Tiling::chunks(const Grid& grid) const {
  return ceilDiv(2 * grid.window.width, lanes);
}

Count Tiling::ringRowCells(const Grid& grid) const {
  return roundUp(grid.window.width - 2 + tile.x, lanes / 2) + chunks(grid) * lanes / 2;
}

Count Tiling::tileCount(const Grid& grid) const {
  const Triple cells = grid.cells();
  return ceilDiv(cells.x, tile.x) * ceilDiv(cells.y, tile.y) * ceilDiv(cells.z, tile.z);
}

Count Tiling::binCount(const Grid& grid) const {
  return tileCount(grid) * tile.z * (grid.dimensions() == 3 ? 4 : 2);
}

Count Tiling::carryCells(const Grid& grid) const {
  return tile.x * tile.y * planesOfWindow(grid);
}

Count Tiling::partSize(const Grid& grid, Count points) const {
  const Count reach = grid.window.width - 1;
  Count visits = points * (tile.x + reach) / tile.x;
  if (grid.dimensions() == 3) visits = visits * (tile.y + reach) / tile.y;
  const Count parts = device.computeUnits * (isForCpu ? 8 : 48);
  Count size = std::max(ceilDiv(visits, parts), isForCpu ? kAmplePart : 8 * tileThreads);
  // If the tiles are nearly enough by themselves, an ordinary one stays whole.
  if (2 * tileCount(grid) >= parts) size = std::max(size, 3 * visits / (2 * tileCount(grid)));
  return folds() ? size : std::min(size, safeAdditions);
}

Count Tiling::crowdBound(const Grid& grid, Count points) const {
  // One more for a last tile that is cut short, and one for a window that wraps onto its own tile.
  const Count alongZ = grid.dimensions() > 1 ? ceilDiv(grid.window.width, tile.z) + 2 : 1;
  return points * sources(grid).product() * alongZ / partSize(grid, points) + 1;
}

Count Tiling::mostPlanes(const Grid& grid) const {
  return tile.z + planesOfWindow(grid) - 1;
}

Count Tiling::groupsFor(Count items, Count atOnce) const {
  if (isForCpu)
    return std::clamp<Count>(items / 1024, 1, std::min(8 * device.computeUnits, kMostCpuGroups));
  return std::clamp<Count>(ceilDiv(items, atOnce), 1, 256 * device.computeUnits);
}

Count Tiling::groupsForTasks(Count tasks) const {
  // A CPU's driver gives each core a stretch of groups. So each group takes every n-th task.
  return isForCpu ? std::min({tasks, 4 * device.computeUnits, kMostCpuGroups}) : tasks;
}

Sorting Tiling::sorting(const Grid& grid, Count points, Count reachedCells) const {
  // Sorted points find their cells in the nearest cache, but store their values far apart.
  const Count bytes = reachedCells * grid.complexBytes();
  if (isForCpu) {
    const Count cached =
        grid.dimensions() == 1 ? device.cacheBytes / 4 : device.unit.localBytes / 4;
    return bytes <= cached || points < 4096 ? Sorting::Never : Sorting::AtFirstRun;
  }
  if (grid.dimensions() == 1 || points < 256 * device.computeUnits) return Sorting::Never;
  const bool isVolume = grid.dimensions() == 3;
  if (isCompact(grid, reachedCells)) return isVolume ? Sorting::AtSecondRun : Sorting::Never;
  const Count cached = device.cacheBytes / 4;
  if (isVolume || bytes > cached) return Sorting::AtFirstRun;
  return points * grid.complexBytes() <= cached ? Sorting::AtSecondRun : Sorting::Never;
}

bool Tiling::isCompact(const Grid& grid, Count reachedCells) {
  return reachedCells * grid.complexBytes() <= 64 * kKiB;
}

}  // namespace clfft::nufft
