#pragma once

#include "client/command_line/options.hpp"

namespace clfft::client {

/// Checks and times a fixed set of transforms, and writes the report. Throws if any case failed.
void runSelfTest(const Options& options);

}  // namespace clfft::client
