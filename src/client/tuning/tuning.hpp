#pragma once

#include "client/command_line/options.hpp"
#include "client/common/result.hpp"
#include "tools/devices.hpp"

namespace clfft::client {

/// Tunes transform `number` of `count`, and times the new kernels against the old. Its remarks are
/// a dot every second, and then the gain.
Tuning tuneAloud(const Options& options, const tools::Session& session,
                 const tools::Transform& transform, size_t number, size_t count);

}  // namespace clfft::client
