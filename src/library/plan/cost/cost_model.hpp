// Predicts a kernel's time, well enough to rank schedules and plans without compiling them.
#pragma once

#include <algorithm>
#include <optional>

#include "plan/cost/coefficients.hpp"
#include "plan/cost/workload.hpp"

namespace clfft {

/// What a pass has in common with the others of a fused launch.
struct Sharing {
  double resident = 0;   ///< the most groups that a compute unit holds
  Count operations = 0;  ///< of a work-item, summed over the passes
  Count handOffs = 0;    ///< how often each group waits or signals
};

/// The clock cycles that a kernel's work adds to its launch.
double estimateCycles(const Pass& pass, const GpuSchedule& schedule, const Workload& work,
                      const DeviceTraits& device, const GpuCoefficients& costs,
                      const std::optional<Sharing>& sharing = std::nullopt);
double estimateCycles(const Pass& pass, const CpuSchedule& schedule, const Workload& work,
                      const DeviceTraits& device, const CpuCoefficients& costs);

/// The bytes that one side of a GPU's tile wastes for each useful one.
double wasteOf(const Pass& pass, const Workload& work, Side side, const GpuCoefficients& costs);

/// The cycles that one core takes for one tile.
double tileCycles(const Pass& pass, const CpuSchedule& schedule, const Workload& work,
                  const DeviceTraits& device, const CpuCoefficients& costs);

/// No GPU schedule with this tile gets a lower estimate, whatever the size of its group. `alone`
/// has one work-item and no split exchange, and `work` is what that work-item would do.
double leastCycles(const Pass& pass, const GpuSchedule& alone, const Workload& work,
                   const DeviceTraits& device, const GpuCoefficients& costs);

template <class Coefficients>
double launchCycles(const DeviceTraits& device, const Coefficients& costs) {
  return device.launchCycles > 0 ? device.launchCycles : costs.launch;
}

inline double launchCycles(const DeviceTraits& device) {
  return device.kind == DeviceKind::Gpu ? launchCycles(device, gpuCoefficients(device))
                                        : launchCycles(device, cpuCoefficients(device));
}

/// The share of a pass's bytes that memory has to move. What the cache can hold is taken to be
/// there already, from the kernel before or from the last run.
inline double uncachedShare(Count bytes, const DeviceTraits& device, const GpuCoefficients& costs) {
  if (device.kind != DeviceKind::Gpu || device.cacheBytes == 0) return 1;
  const double held = costs.heldCache * toDouble(device.cacheBytes);
  return std::clamp(toDouble(bytes) / held - 1, 0.0, 1.0);
}

/// No pass that moves this many distinct bytes gets a lower estimate, with its launch. In
/// place, it needs room in the cache for only half of them.
inline double leastPassCycles(Count bytes, const DeviceTraits& device) {
  return launchCycles(device) +
         uncachedShare(bytes / 2, device, gpuCoefficients(device)) * toDouble(bytes) /
             (device.unit.memoryBytesPerCycle * toDouble(device.computeUnits));
}

}  // namespace clfft
