// How a device's kernels share the work on a grid. kernels/nufft/nufft_tiles.cl has the scheme.
#pragma once

#include "nufft/grid.hpp"

namespace clfft::nufft {

/// When interpolation has the points sorted, which spreading always does.
enum class Sorting { Never, AtSecondRun, AtFirstRun };

/// One form of the kernel that interpolates.
struct Interpolator {
  Count threads = 1;
  Count lanes = 1;       ///< work-items that share a point
  Count ringPlanes = 0;  ///< of a tile, that a group keeps in local memory
};

/// It depends on the grid's window, but not on its lengths, so that all sizes share their kernels.
struct Tiling {
  Tiling(const Grid& grid, const DeviceTraits& traits);

  DeviceTraits device;
  bool isForCpu;      ///< with one work-item to a group
  Count threads = 1;  ///< of a group that takes points one by one
  Triple tile;
  Count tileThreads = 1;  ///< of a group that spreads a tile
  Count mostVectors = 1;  ///< that such a group spreads together
  Count lanes = 1;        ///< of a CPU's vector
  Interpolator scattered;
  Interpolator nearby;

  /// How many values a cell may add up before rounding could show, if they are all equal.
  Count safeAdditions;

  /// Whether cells keep a second, compensated sum. If not, parts are small enough to need none.
  [[nodiscard]] bool folds() const;

  /// How many tiles along each axis have points that reach one, itself among them.
  [[nodiscard]] Triple sources(const Grid& grid) const;

  /// On a CPU: the vectors that hold a row of a window, and the cells of a row of the ring.
  [[nodiscard]] Count chunks(const Grid& grid) const;
  [[nodiscard]] Count ringRowCells(const Grid& grid) const;

  [[nodiscard]] Count tileCount(const Grid& grid) const;
  [[nodiscard]] Count binCount(const Grid& grid) const;
  [[nodiscard]] Count carryCells(const Grid& grid) const;

  /// The most visits that a tile may have without being cut into parts.
  [[nodiscard]] Count partSize(const Grid& grid, Count points) const;

  /// There are fewer crowds than this, and fewer parts than this and the crowds together.
  [[nodiscard]] Count crowdBound(const Grid& grid, Count points) const;
  [[nodiscard]] Count mostPlanes(const Grid& grid) const;

  /// Enough groups to fill the device, for work that each takes a span of.
  [[nodiscard]] Count groupsFor(Count items, Count atOnce) const;

  /// For tasks of unequal size, the largest first.
  [[nodiscard]] Count groupsForTasks(Count tasks) const;

  /// `reachedCells` is the size of a box around the points.
  [[nodiscard]] Sorting sorting(const Grid& grid, Count points, Count reachedCells) const;

  /// Whether points in any order find their cells in the nearest cache.
  [[nodiscard]] static bool isCompact(const Grid& grid, Count reachedCells);

 private:
  void tileForGpu(const Grid& grid);
  void interpolateOnGpu(const Grid& grid);
  void tileForCpu(const Grid& grid);
};

}  // namespace clfft::nufft
