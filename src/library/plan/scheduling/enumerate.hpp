// The schedules that are worth rating for a pass.
#pragma once

#include <functional>

#include "model/device_traits.hpp"
#include "plan/cost/workload.hpp"

namespace clfft {

/// Whether a work-item may hold more values than it has registers, and so spill some to memory.
enum class Spills { Refused, Allowed };

/// Takes a valid schedule, its work and the cycles of that. Returns a ceiling: the caller has no
/// use for schedules that take longer.
using ScheduleSink = std::function<double(const Schedule&, const Workload&, double cycles)>;

void enumerateForGpu(const Pass& pass, const DeviceTraits& device, Spills spills,
                     const ScheduleSink& sink);

void enumerateForCpu(const Pass& pass, const DeviceTraits& device, const ScheduleSink& sink);

}  // namespace clfft
