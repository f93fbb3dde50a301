// Pass -> Schedule: lists the schedules that fit a device and ranks them by the cost model.
#pragma once

#include <optional>
#include <vector>

#include "model/device_traits.hpp"

namespace clfft {

struct RatedSchedule {
  Schedule schedule;
  double cycles = 0;
};

/// Best first. Empty if the pass's tile does not fit a work-group.
std::vector<RatedSchedule> rankSchedules(const Pass& pass, const DeviceTraits& device);

/// The first of those.
std::optional<RatedSchedule> bestSchedule(const Pass& pass, const DeviceTraits& device);

/// Checks a schedule that comes from a file, and works out its budget and its index width.
std::optional<Schedule> fitSchedule(const Pass& pass, const Schedule& schedule,
                                    const DeviceTraits& device);

/// The pass with its outermost loop rounded to a power of two, and no longer than it takes to fill
/// any device. Schedules are rated on that, so that similar batch counts share one kernel.
Pass representative(Pass pass);

/// No tile with more elements than this has a schedule.
Count largestTile(Precision precision, const DeviceTraits& device);

}  // namespace clfft
