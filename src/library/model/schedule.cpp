#include "model/schedule.hpp"

#include <algorithm>

namespace clfft {

std::vector<Axis> scheduledLoops(const Pass& pass, const Schedule& schedule) {
  std::vector<Axis> loops = pass.loops;
  if (schedule.alignsLines && !loops.empty()) {
    loops.front().length = roundUp(loops.front().length, schedule.lines);
  }
  return loops;
}

Count tileCount(const Pass& pass, const Schedule& schedule) {
  return ceilDiv(elementCount(scheduledLoops(pass, schedule)), schedule.lines);
}

Count asideLocalBytes(const Pass& pass, const Schedule& schedule) {
  for (const Step& step : pass.steps) {
    if (const auto* rader = std::get_if<Rader>(&step))
      return 2 * rader->interleaved * schedule.lines * complexBytes(pass.precision);
  }
  return 0;
}

Count groupCount(const Pass& pass, const Schedule& schedule) {
  // Enough to balance any CPU, and below the grid size at which PoCL compiles a kernel again.
  constexpr Count kMostSerialGroups = 4096;
  const Count tiles = tileCount(pass, schedule);
  return schedule.execution == Execution::Serial ? std::min(tiles, kMostSerialGroups) : tiles;
}

}  // namespace clfft
