#pragma once

#include "client/common/result.hpp"
#include "client/common/workbench.hpp"
#include "tools/copy_kernel.hpp"

namespace clfft::client {

/// Random input for any of these results. It takes longer to make than to transform.
tools::HostData inputForAll(const std::vector<Result>& results);

/// Times runs on this input. It changes the plan's scale, so any check comes first.
Timing timePlan(Workbench& bench, tools::HostData& input, size_t runs);

/// The same on random data, with the size of the output and the speed of the copy kernel.
Timing timeRuns(Workbench& bench, const tools::CopyKernel& copy, size_t runs);

}  // namespace clfft::client
