// Problem -> passes.
#pragma once

#include <optional>

#include "model/device_traits.hpp"

namespace clfft {

/// Every pass of the plan has a schedule on the device. There is no plan only if the callbacks
/// ask for so much local memory that too little is left.
std::optional<Plan> planProblem(const Problem& problem, const DeviceTraits& device);

}  // namespace clfft
