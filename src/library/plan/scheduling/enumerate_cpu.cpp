// A CPU's schedules vary in their radices, the width of their vectors and the lines in a tile.
#include <algorithm>
#include <limits>

#include "plan/cost/cost_model.hpp"
#include "plan/scheduling/cache_use.hpp"
#include "plan/scheduling/enumerate.hpp"
#include "plan/scheduling/radices.hpp"
#include "plan/scheduling/validity.hpp"

namespace clfft {

void enumerateForCpu(const Pass& pass, const DeviceTraits& device, const ScheduleSink& sink) {
  constexpr Count kLargestCpuRadix = 16;
  constexpr Count kMostVectors = 16;
  const CpuCoefficients& costs = cpuCoefficients(device);
  const Count available = pass.loops.empty() ? 1 : pass.loops.front().length;
  const Count widest = widestLanes(pass.precision, device);
  const bool mustStage = transposes(accessOf(pass, Side::In), accessOf(pass, Side::Out));
  double ceiling = std::numeric_limits<double>::infinity();

  for (Radices& radices : radixCombinations(pass, kLargestCpuRadix)) {
    CpuSchedule schedule{{.radices = std::move(radices), .alignsLines = true}};
    const Count byteLimit = tileByteLimit(pass, schedule, device);
    const WorkCounter unstaged(pass, schedule);
    const bool skipsStore = maySkipStaging(pass, unstaged, Side::Out);
    // One phase alone cannot transpose.
    const bool skipsLoad = maySkipStaging(pass, unstaged, Side::In) &&
                           !(skipsStore && mustStage && unstaged.phases().size() == 1);
    std::optional<WorkCounter> counter;
    for (Count lanes = widest; lanes >= 1; lanes /= 2) {
      const bool staged = lanes > 1 || mustStage;
      const std::pair stages(staged && !skipsLoad, staged && !skipsStore);
      const bool samePhases =
          counter && stages == std::pair(schedule.stagedLoad, schedule.stagedStore);
      schedule.lanes = lanes;
      std::tie(schedule.stagedLoad, schedule.stagedStore) = stages;
      if (!samePhases) counter.emplace(pass, schedule);
      for (Count lines = lanes; lines < 2 * available && lines <= kMostVectors * lanes;
           lines *= 2) {
        schedule.lines = lines;
        if (counter->localBytes(schedule) > byteLimit) break;
        schedule = withCacheUse(schedule, pass, device);
        const Workload work = counter->count(schedule);
        const double cycles = estimateCycles(pass, schedule, work, device, costs);
        if (cycles <= ceiling && !faultOf(pass, schedule, *counter, device))
          ceiling = sink(schedule, work, cycles);
      }
    }
  }
}

}  // namespace clfft
