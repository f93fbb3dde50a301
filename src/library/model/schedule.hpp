// How a pass is mapped onto a work-group. A schedule changes the speed and the rounding errors, and
// nothing else.
#pragma once

#include <variant>
#include <vector>

#include "model/access.hpp"

namespace clfft {

/// One list for each Dft step of a pass, in order.
using Radices = std::vector<std::vector<Count>>;

/// What both kinds of schedule decide.
struct Tiling {
  Radices radices;
  Count lines = 1;           ///< in a tile
  bool alignsLines = false;  ///< tiles do not wrap around the first loop
  bool stagedLoad = false;   ///< copy the tile to local memory before the first step
  bool stagedStore = false;  ///< and from it after the last
  Count twiddleBase = 64;  ///< w^r is a product of one table entry for each digit of r in this base
  bool wideIndices = false;  ///< 64-bit index arithmetic

  bool operator==(const Tiling&) const = default;
};

/// Many work-items hold the tile in registers, and exchange it through local memory.
struct GpuSchedule : Tiling {
  Count threads = 1;           ///< work-items in a group
  bool splitExchange = false;  ///< exchange real parts, then imaginary parts, in half the space
  Count localBudget = 0;       ///< bytes that the tile may take, with padding

  bool operator==(const GpuSchedule&) const = default;
};

inline constexpr Count kCpuCacheLineBytes = 64;

/// Also the distance at which addresses share a set of the first-level cache.
inline constexpr Count kCpuPageBytes = 4096;

/// The cache lines that such a set holds, on the processors with the fewest.
inline constexpr Count kCpuCacheWays = 8;

/// Enough to balance any CPU, and below the grid size at which PoCL compiles a kernel again.
inline constexpr Count kMostCpuGroups = 4096;

/// How a CPU kernel helps the caches with one of its views.
enum class CacheUse {
  Plain,
  Prefetched,  ///< while it computes
  Bypassed,    ///< by stores of whole cache lines
};

/// One work-item loops over a tile in local memory, with one line in each lane of a vector.
struct CpuSchedule : Tiling {
  Count lanes = 1;
  CacheUse sourceUse = CacheUse::Plain;
  CacheUse sinkUse = CacheUse::Plain;

  [[nodiscard]] CacheUse use(Side side) const { return side == Side::In ? sourceUse : sinkUse; }
  [[nodiscard]] bool helpsCaches() const {
    return sourceUse != CacheUse::Plain || sinkUse != CacheUse::Plain;
  }
  bool operator==(const CpuSchedule&) const = default;
};

/// plan/scheduling/validity.hpp says which of these can run a pass.
using Schedule = std::variant<GpuSchedule, CpuSchedule>;

struct ScheduledPass {
  Pass pass;
  Schedule schedule;

  bool operator==(const ScheduledPass&) const = default;
};

const Tiling& tilingOf(const Schedule& schedule);
Tiling& tilingOf(Schedule& schedule);

/// The work-items in a group.
Count groupSize(const Schedule& schedule);

/// The lines in a vector.
Count laneCount(const Schedule& schedule);

/// The loops as tiles step through them: with aligned lines, the first is rounded up to whole
/// tiles.
std::vector<Axis> scheduledLoops(const Pass& pass, const Tiling& tiling);

Count tileCount(const Pass& pass, const Tiling& tiling);

/// Those that are shared out among the groups: all of them, or those of one turn.
Count tilesToShare(const Pass& pass, const Tiling& tiling);

/// A group takes one tile on a GPU, and as many as it must on a CPU.
Count groupCount(const Pass& pass, const Schedule& schedule);

/// The local memory, beside the tile, for the numbers that SaveFirst steps keep.
Count savedLocalBytes(const Pass& pass, const Tiling& tiling);

}  // namespace clfft
