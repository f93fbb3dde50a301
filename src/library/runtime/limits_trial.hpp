#pragma once

#include "runtime/device.hpp"

namespace clfft {

/// Builds and runs a kernel that uses all of these limits, on a queue of its own, and checks its
/// result.
bool passesTrial(const Device& device, GroupLimits limits, const Environment& environment);

}  // namespace clfft
