// A calibration as a line of a tuning file.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/calibration.hpp"

namespace clfft {

inline constexpr std::string_view kCalibrationWord = "calibration";

/// GPUs of several sizes may share a name, and so a file. Each size has its own line.
std::string calibrationKey(Count computeUnits);

std::string textOf(const Calibration& calibration);

/// Nothing unless each number is there once, and is a whole one. Unknown names are left for later
/// releases.
std::optional<Calibration> calibrationIn(std::string_view text);

}  // namespace clfft
