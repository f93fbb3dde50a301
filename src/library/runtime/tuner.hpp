#pragma once

#include "runtime/compiler.hpp"

namespace clfft {

/// Times the cost model's best few cuts of a problem without callbacks, with and without fusion,
/// and its best few schedules for each launch. Puts the winners in the device's tuning file.
void tune(Compiler& compiler, const Request& request, const Environment& environment);

}  // namespace clfft
