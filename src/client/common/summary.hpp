#pragma once

#include <vector>

#include "clFFT.timer.h"
#include "opencl/error.hpp"

namespace clfft::client {

inline void requireOfTimer(clfftStatus status) {
  if (status != CLFFT_SUCCESS) throw Error(status, clfftTimerGetLastErrorMessage());
}

/// Of samples that need not be times. Far outliers are dropped.
inline clfftStatistics summarize(const std::vector<double>& samples) {
  constexpr double kOutlierFence = 3;
  clfftStatistics statistics{};
  requireOfTimer(clfftTimerSummarize(samples.data(), samples.size(), kOutlierFence, &statistics));
  return statistics;
}

}  // namespace clfft::client
