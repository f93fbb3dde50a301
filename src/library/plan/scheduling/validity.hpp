// The one rule for whether a schedule can run a pass on a device. Every schedule that is enumerated
// or read from a tuning file passes through it.
#pragma once

#include <optional>
#include <string_view>

#include "model/device_traits.hpp"
#include "plan/cost/workload.hpp"

namespace clfft {

inline constexpr Count kMostLines = 256;
inline constexpr Count kMostLanes = 16;

/// What is wrong, as words that can follow "because". Nothing for a valid schedule.
using Fault = std::optional<std::string_view>;

/// It is safe to ask about any schedule, however wild its numbers.
Fault faultOf(const Pass& pass, const Schedule& schedule, const DeviceTraits& device);

/// The half of that rule which needs a counter, for a caller that has one for the schedule's
/// phases.
Fault faultOf(const Pass& pass, const Schedule& schedule, const WorkCounter& counter,
              const DeviceTraits& device);

// The rest are the rule's limits, with which enumerators skip schedules that it would refuse.

/// No tile with more elements than this has a schedule.
Count largestTile(Precision precision, const DeviceTraits& device);

/// How many lines fill a vector. It is 1 on a GPU.
Count widestLanes(Precision precision, const DeviceTraits& device);

/// The local memory that is left for the tile.
Count tileByteLimit(const Pass& pass, const Tiling& tiling, const DeviceTraits& device);

/// The same for passes in one kernel, which holds what any of them keeps beside its tile.
Count tileByteLimit(std::span<const ScheduledPass> passes, const DeviceTraits& device);

/// A smaller group would have too many points in each work-item.
Count fewestThreads(const std::vector<Phase>& phases, Count lines);

/// A GPU kernel is unrolled, so this bounds the size of its source.
inline constexpr Count kMostOperations = 8000;

/// Whether a CPU's butterflies can move whole vectors on this side themselves. The lines have to be
/// neighbours in memory. `counter` is for a schedule that does not stage the side.
bool maySkipStaging(const Pass& pass, const WorkCounter& counter, Side side);

/// Whether the pass loads its dimensions in one order and stores them in another. One phase cannot.
bool transposes(const Access& in, const Access& out);

}  // namespace clfft
