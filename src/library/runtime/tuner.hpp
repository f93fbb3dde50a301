#pragma once

#include "runtime/compiler.hpp"

namespace clfft {

/// Times the cost model's best few schedules for each pass of a problem without callbacks, and
/// puts the winners in the device's tuning file.
void tune(Compiler& compiler, const Problem& problem, const Environment& environment);

}  // namespace clfft
