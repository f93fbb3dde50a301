#include "model/tile_room.hpp"

#include <algorithm>
#include <array>
#include <functional>

namespace clfft {
namespace {

/// Addresses this far apart compete for one or two sets of a first-level cache.
constexpr Count kConflictBytes = 2048;

const Stage* firstStage(const std::vector<Phase>& phases) {
  const auto found = std::find_if(phases.begin(), phases.end(),
                                  [](const Phase& phase) { return phase.hasButterflies(); });
  return found == phases.end() ? nullptr : std::get_if<Stage>(found->opening());
}

/// Packed, for the results of phases that take each other's place.
TileRoom packedRoom(std::span<const Phase> phases, Count lineVectors) {
  Extents extents = phases.front().after;
  for (const Phase& phase : phases) {
    for (std::size_t axis = 0; axis < extents.size(); ++axis)
      extents[axis] = std::max(extents[axis], phase.after[axis]);
  }
  TileRoom room{.layouts = {{}}, .vectors = 2 * lineVectors};
  std::vector<Digits>& dimensions = room.layouts.front().dimensions;
  for (const Count extent : extents) {
    dimensions.push_back({{extent, room.vectors}});
    room.vectors *= extent;
  }
  dimensions.push_back({{lineVectors, 2}});
  return room;
}

TileRoom movingRoom(std::span<const Phase> phases, Count lineVectors) {
  TileRoom room;
  std::array<Count, 2> parts{};
  while (!phases.empty()) {
    std::size_t staying = 1;
    while (staying < phases.size() && phases[staying].worksInPlace()) ++staying;
    TileRoom own = packedRoom(phases.first(staying), lineVectors);
    Count& part = parts.at(room.layouts.size() % 2);
    part = std::max(part, own.vectors);
    room.layouts.push_back(std::move(own.layouts.front()));
    phases = phases.subspan(staying);
  }
  for (std::size_t i = 1; i < room.layouts.size(); i += 2) room.layouts[i].start = parts.front();
  room.vectors = parts.front() + parts.back();
  return room;
}

}  // namespace

TileRoom roomFor(const std::vector<Phase>& phases, const CpuSchedule& schedule,
                 Precision precision) {
  const Count lineVectors = schedule.lines / schedule.lanes;
  if (phases.size() == 1) {
    const Phase untouched{.after = phases.front().before};
    return {packedRoom({&untouched, 1}, lineVectors).layouts};
  }
  TileRoom room = movingRoom(std::span(phases).first(phases.size() - 1), lineVectors);

  // The first stage cuts a line into `radix` parts, and neighbouring bins end in different ones. A
  // staged store reads those together, so a cache line between the parts keeps them apart.
  const Stage* stage = firstStage(phases);
  if (stage == nullptr || phases.front().before.size() > 1 || !schedule.stagedStore ||
      schedule.lanes == 1 ||
      !std::all_of(phases.begin(), phases.end(), std::mem_fn(&Phase::worksInPlace)))
    return room;
  const Count vectorBytes = schedule.lanes * scalarBytes(precision);
  const Digit within{stage->span(), 2 * lineVectors};
  if (within.length == 1 || within.length * within.stride * vectorBytes % kConflictBytes != 0)
    return room;
  const Count gap = ceilDiv(kCpuCacheLineBytes, vectorBytes);
  Digits& line = room.layouts.front().dimensions.front();
  const Count parts = ceilDiv(indexCount(line), within.length);
  line = {within, {parts, within.length * within.stride + gap}};
  room.vectors += (parts - 1) * gap;
  return room;
}

}  // namespace clfft
