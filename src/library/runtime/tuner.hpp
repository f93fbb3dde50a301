#pragma once

#include "runtime/compiler.hpp"

namespace clfft {

/// Times the cost model's best few cuts of a request, with and without fusion,
/// and its best few schedules for each launch. Its user code runs on other data. Puts the winner in
/// the device's tuning file.
void tune(Compiler& compiler, const Request& request, const Environment& environment);

}  // namespace clfft
