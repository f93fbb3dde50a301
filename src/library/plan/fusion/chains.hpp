// Fusion on a CPU. One core takes a block through a chain of passes while the block is in its
// caches, and then takes the next block. No group waits for another, so any driver can run that.
#pragma once

#include "plan/fusion/launches.hpp"

namespace clfft {

/// Joins neighbouring launches of one pass each, wherever the cost model expects a gain. Tuned
/// passes keep their schedules, and others do unless their lanes differ.
Launches chained(std::span<const LaunchPlan> launches, const Demands& demands,
                 const DeviceTraits& device);

}  // namespace clfft
