// A block waits only briefly between the passes of a fused launch. So a few places, the ring, serve
// the whole batch in turn, and stay in the cache.
#pragma once

#include <optional>

#include "plan/fusion/launches.hpp"

namespace clfft {

/// Gives the launches a ring, and returns the scalars of scratch that they then need. It changes
/// nothing unless one fused launch has all the scratch, and its blocks are many slabs of it.
std::optional<Count> useRingInScratch(std::span<LaunchPlan> launches, const DeviceTraits& device);

/// A chain whose data waits in the output has to read all of that from memory, only to replace it.
/// With the output's first blocks as a ring, the last pass can stream its stores to the others. The
/// launch is changed only if it can.
void useRingInOutput(LaunchPlan& launch, Overlap overlap, const DeviceTraits& device);

}  // namespace clfft
