#include "model/schedule.hpp"

namespace clfft {

std::vector<Axis> scheduledLoops(const Pass& pass, const Schedule& schedule) {
  std::vector<Axis> loops = pass.loops;
  if (schedule.execution == Execution::Serial && !loops.empty()) {
    loops.front().length = roundUp(loops.front().length, schedule.lines);
  }
  return loops;
}

Count groupCount(const Pass& pass, const Schedule& schedule) {
  return ceilDiv(elementCount(scheduledLoops(pass, schedule)), schedule.lines);
}

}  // namespace clfft
