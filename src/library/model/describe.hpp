// Passes and schedules in words, for logs, profiles and the head of generated source.
#pragma once

#include <string>

#include "model/schedule.hpp"

namespace clfft {

/// An identifier such as "fft_64x64" or "r2c_1024".
std::string shortName(const Pass& pass);

/// What the pass computes. It leaves out the number of lines, which is a kernel argument.
std::string describeSteps(const Pass& pass);

/// Which buffers the pass reads and writes.
std::string describeRoute(const Pass& pass);

std::string describe(const Schedule& schedule);

}  // namespace clfft
