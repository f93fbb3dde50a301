#pragma once

#include <vector>

#include "clFFT.timer.h"

namespace clfft::timer {

/// See clfftTimerSummarize.
clfftStatistics summarize(std::vector<double> samples, double outlierFence);

}  // namespace clfft::timer
