// Which of its source a fused pass drops from the cache once it has read it, so that this never
// reaches memory.
#pragma once

#include <optional>

#include "model/schedule.hpp"

namespace clfft {

/// What one discard drops: a cache line.
inline constexpr Count kDiscardedBytes = 128;

/// A run is a row of the tile along its smallest stride.
struct TileRuns {
  Extents box;  ///< the tile's axes, and then its lines
  std::size_t axis = 0;
  bool acrossLines = false;
  Count elementBytes = 0;
  Count inCacheLine = 0;
};

/// After a pass in place, discarding gained nothing on an H100, and lost up to 5%.
inline bool mayDiscardAfter(const Pass& earlier) {
  return !earlier.inPlace;
}

/// Nothing unless the source is spent scratch, and a run may hold a whole cache line.
std::optional<TileRuns> discardedRunsOf(const Pass& pass, const GpuSchedule& schedule);

/// Whether the tiles of the pass then discard all of its source.
bool discardsAll(const Pass& pass, const GpuSchedule& schedule);

}  // namespace clfft
