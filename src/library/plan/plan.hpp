// Request -> passes.
#pragma once

#include <optional>

#include "model/demands.hpp"
#include "plan/scheduling/scheduler.hpp"

namespace clfft {

/// What the planner chose: passes to run in order, and the memory that they need.
struct Plan {
  std::vector<Pass> passes;
  Count scratchBytes = 0;
  std::optional<FilterSpectrum> spectrum;
};

/// Every pass of the plan has a schedule on the device. There is no plan only if the callbacks
/// ask for so much local memory that too little is left. The plan's scratch exceeds the
/// limit only if no way was found to keep within it.
std::optional<Plan> planPasses(const Request& request, const DeviceTraits& device);

/// The same plan, found faster if `ratings` has served similar requests.
std::optional<Plan> planPasses(const Request& request, Ratings& ratings);

}  // namespace clfft
