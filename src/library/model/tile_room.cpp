#include "model/tile_room.hpp"

#include <algorithm>

namespace clfft {
namespace {

/// Addresses this far apart compete for one or two sets of a first-level cache.
constexpr Count kConflictBytes = 2048;

const Stage* firstStage(const std::vector<Phase>& phases) {
  const auto found = std::find_if(phases.begin(), phases.end(),
                                  [](const Phase& phase) { return phase.hasButterflies(); });
  return found == phases.end() ? nullptr : std::get_if<Stage>(found->opening());
}

}  // namespace

TileRoom roomFor(const std::vector<Phase>& phases, const CpuSchedule& schedule,
                 Precision precision) {
  Extents extents = phases.front().before;
  for (const Phase& phase : std::span(phases).first(phases.size() - 1)) {
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
      extents[axis] = &phase == &phases.front() ? phase.after[axis]
                                                : std::max(extents[axis], phase.after[axis]);
    }
  }
  const Count lineVectors = schedule.lines / schedule.lanes;
  TileRoom room{.vectors = 2 * lineVectors};
  for (const Count extent : extents) {
    room.dimensions.push_back({{extent, room.vectors}});
    room.vectors *= extent;
  }
  room.dimensions.push_back({{lineVectors, 2}});
  if (phases.size() == 1) return {room.dimensions};

  // The first stage cuts a line into `radix` parts, and neighbouring bins end in different ones. A
  // staged store reads those together, so a cache line between the parts keeps them apart.
  const Stage* stage = firstStage(phases);
  if (stage == nullptr || extents.size() > 1 || !schedule.stagedStore || schedule.lanes == 1)
    return room;
  const Count vectorBytes = schedule.lanes * scalarBytes(precision);
  const Digit within{stage->span(), 2 * lineVectors};
  if (within.length == 1 || within.length * within.stride * vectorBytes % kConflictBytes != 0)
    return room;
  const Count gap = ceilDiv(kCpuCacheLineBytes, vectorBytes);
  const Count parts = ceilDiv(extents.front(), within.length);
  room.dimensions.front() = {within, {parts, within.length * within.stride + gap}};
  room.vectors += (parts - 1) * gap;
  return room;
}

}  // namespace clfft
