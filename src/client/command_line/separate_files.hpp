// Keeps the client from writing over a file that it reads, or writes for another purpose.
#pragma once

#include "client/command_line/options.hpp"

namespace clfft::client {

/// Throws if two of the files that the flags and the library's variables name are one.
void requireSeparateFiles(const Options& options);

/// Throws if one that is to be written is the device's tuning file.
void requireTuningFileSpared(const Options& options, cl_device_id device);

}  // namespace clfft::client
