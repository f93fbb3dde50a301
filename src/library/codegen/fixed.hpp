// The kernel that calls a FixedKernel's function.
#pragma once

#include "codegen/kernel_scope.hpp"

namespace clfft {

void emitFixedCall(KernelScope& scope);

}  // namespace clfft
