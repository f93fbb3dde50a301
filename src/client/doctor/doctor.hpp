#pragma once

#include <cstddef>

namespace clfft::client {

/// Must come before any OpenCL call, which a faulty driver could crash.
void runDoctor(size_t timeLimitSeconds);

}  // namespace clfft::client
