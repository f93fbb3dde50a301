#pragma once

#include <ostream>

#include "client/common/result.hpp"
#include "tools/devices.hpp"

namespace clfft::client {

/// Tunes a transform, and times the new kernels against the old. Meanwhile it writes a dot to
/// `progress` every second.
Tuning tuneAndMeasure(const tools::Session& session, const tools::Transform& transform,
                      std::ostream& progress);

}  // namespace clfft::client
