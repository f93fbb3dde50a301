// What the planner asks of NVIDIA's compiler for a launch. Neither changes its results.
#pragma once

#include <optional>

#include "model/device_traits.hpp"
#include "model/launch_plan.hpp"

namespace clfft {

/// For each work-item, if the launch is better off with a limit.
std::optional<Count> registerLimitFor(const LaunchPlan& launch, const DeviceTraits& device);

/// Whether the host takes longer to queue the launch than the device takes to run it. Each buffer
/// among the arguments then adds a twelfth to its time, so its tables are better off in its source.
bool isBoundByHost(const LaunchPlan& launch, const DeviceTraits& device);

}  // namespace clfft
