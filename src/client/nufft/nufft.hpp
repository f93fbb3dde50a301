#pragma once

#include "client/command_line/options.hpp"

namespace clfft::client {

/// Checks and times types 1 and 2 at random points. Throws if one is wrong.
void runNufft(const Options& options);

}  // namespace clfft::client
