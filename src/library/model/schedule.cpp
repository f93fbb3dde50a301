#include "model/schedule.hpp"

#include <algorithm>

namespace clfft {

const Tiling& tilingOf(const Schedule& schedule) {
  return *std::visit([](const Tiling& tiling) { return &tiling; }, schedule);
}

Tiling& tilingOf(Schedule& schedule) {
  return *std::visit([](Tiling& tiling) { return &tiling; }, schedule);
}

Count groupSize(const Schedule& schedule) {
  const auto* gpu = std::get_if<GpuSchedule>(&schedule);
  return gpu != nullptr ? gpu->threads : 1;
}

Count laneCount(const Schedule& schedule) {
  const auto* cpu = std::get_if<CpuSchedule>(&schedule);
  return cpu != nullptr ? cpu->lanes : 1;
}

std::vector<Axis> scheduledLoops(const Pass& pass, const Tiling& tiling) {
  std::vector<Axis> loops = pass.loops;
  if (tiling.alignsLines && !loops.empty())
    loops.front().length = roundUp(loops.front().length, tiling.lines);
  return loops;
}

Count tileCount(const Pass& pass, const Tiling& tiling) {
  if (!tiling.alignsLines || pass.loops.empty())
    return ceilDiv(elementCount(pass.innerLoops()), tiling.lines) * pass.blockCount();
  return ceilDiv(pass.loops.front().length, tiling.lines) *
         elementCount(std::span(pass.loops).subspan(1));
}

Count tilesToShare(const Pass& pass, const Tiling& tiling) {
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no loop has length 0
  return tileCount(pass, tiling) / pass.turnCount();
}

Count groupCount(const Pass& pass, const Schedule& schedule) {
  const Count tiles = tilesToShare(pass, tilingOf(schedule));
  if (pass.kernel) return tiles * pass.kernel->groups;
  if (!std::holds_alternative<CpuSchedule>(schedule)) return tiles;
  // A group ends by waiting for its streamed stores, so it should have much to store.
  constexpr Count kGroupBytes = Count{128} << 10;
  constexpr Count kEnoughToBalance = 256;
  const Count bytes = accessOf(pass, Side::Out).bytes;
  return std::min(tiles, std::clamp(bytes / kGroupBytes, kEnoughToBalance, kMostCpuGroups));
}

Count savedLocalBytes(const Pass& pass, const Tiling& tiling) {
  for (const Step& step : pass.steps) {
    if (const auto* save = std::get_if<SaveFirst>(&step))
      return kSavedNumbers * save->inner * tiling.lines * complexBytes(pass.precision);
  }
  return 0;
}

}  // namespace clfft
