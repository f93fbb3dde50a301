// What --compare goes by. Load, clocks and neighbours change a device's pace from second to second
// by more than most regressions, so each transform is timed in turn with a fixed kernel.
#pragma once

#include <vector>

#include "client/common/result.hpp"
#include "tools/devices.hpp"

namespace clfft::client {

/// Sets the `rounds` of each result's timing. The results have the same precision and layouts. Each
/// round visits all of them, with new plans and buffers, so that it samples another moment and
/// another place in memory.
void timeRounds(const tools::Session& session, std::vector<Result>& results, size_t count);

}  // namespace clfft::client
