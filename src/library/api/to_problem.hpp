// The checks that Bake makes, and the translation of settings into a Problem.
#pragma once

#include "api/settings.hpp"
#include "runtime/device.hpp"

namespace clfft {

/// Throws if the settings contradict one another.
Problem toProblem(const Settings& settings);

/// Throws if the device cannot hold or compute the problem. It is cheap whatever the sizes.
void requireDeviceCanRun(const Problem& problem, const Device& device);

/// Throws unless this convolution has an adjoint.
void requireAdjoint(const Problem& problem);

}  // namespace clfft
