#pragma once

#include "codegen/kernel_scope.hpp"
#include "model/launch_plan.hpp"

namespace clfft {

/// Emits a branch for each of the passes. A group finds its pass and its tile, waits for the tiles
/// that this one depends on, does it, and counts it as finished.
void emitFusedPasses(KernelScope& scope, const LaunchPlan& launch);

}  // namespace clfft
