// Measures what the cost model needs to know of a device.
#pragma once

#include "model/calibration.hpp"
#include "runtime/device.hpp"

namespace clfft {

/// Also saves the result in the device's tuning file. Each measurement grows only while it is
/// quick, so a slow device takes little longer than a fast one.
Calibration calibrate(const Device& device, const Environment& environment);

}  // namespace clfft
