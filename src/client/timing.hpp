#pragma once

#include "client/result.hpp"
#include "client/workbench.hpp"
#include "tools/copy_kernel.hpp"

namespace clfft::client {

/// Times runs on random data. It changes the plan's scale, so any check comes first.
Timing timeRuns(Workbench& bench, const tools::CopyKernel& copy, size_t runs);

}  // namespace clfft::client
