#pragma once

#include "client/common/result.hpp"
#include "tools/chart.hpp"

namespace clfft::client {

/// The speeds of timed results against the copy ceiling, or the times of paddings. Either has the
/// baseline too, if there is one.
tools::Chart chartOf(const Report& report);

}  // namespace clfft::client
