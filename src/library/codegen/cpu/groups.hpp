// How the groups of a CPU kernel share out its work.
#pragma once

#include "codegen/kernel_scope.hpp"
#include "model/launch_plan.hpp"

namespace clfft {

/// Each group takes an even share of consecutive tiles. If there are several passes it takes a
/// share of the blocks instead, and runs all passes on one block before it starts the next.
void emitCpuPasses(KernelScope& scope, const LaunchPlan& launch);

}  // namespace clfft
