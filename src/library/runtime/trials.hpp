// Small kernels that show whether a driver does what OpenCL does not promise. Each logs a failure.
#pragma once

#include "runtime/device.hpp"

namespace clfft {

/// Whether a kernel with a group and local memory this large builds, runs and is right.
bool passesLimitsTrial(const Device& device, GroupLimits limits, const Environment& environment);

/// Whether a group can wait for groups with lower numbers, and then sees what they stored.
bool passesFusionTrial(const Device& device, const Environment& environment);

}  // namespace clfft
