// A fused launch is done with a block's scratch soon after it has begun the block. So a few blocks'
// worth serves the whole batch, in turn.
#pragma once

#include <optional>

#include "plan/fusion/launches.hpp"

namespace clfft {

/// Gives the launches a ring, and returns the scalars of scratch that they then need. It changes
/// nothing unless one fused launch has all the scratch, and its blocks are many slabs of it.
std::optional<Count> useRing(std::span<LaunchPlan> launches);

}  // namespace clfft
