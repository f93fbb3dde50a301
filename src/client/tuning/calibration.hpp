#pragma once

#include "client/command_line/options.hpp"

namespace clfft::client {

/// Has the library measure the chosen device, and prints what it found.
void runCalibration(const Options& options);

}  // namespace clfft::client
