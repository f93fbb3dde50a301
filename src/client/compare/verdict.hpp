// Whether two timings of a transform differ by more than noise.
#pragma once

#include "client/common/result.hpp"

namespace clfft::client {

/// The seconds that one run of each took in a round.
struct RoundTimes {
  double transform = 0;
  double yardstick = 0;
};

/// Nothing if the clock was too coarse for every round.
std::optional<Rounds> summarizeRounds(const std::vector<RoundTimes>& rounds);

/// What a verdict needs of a timing. Times are in seconds.
struct Measurement {
  double median = 0;
  double medianLow = 0;
  double medianHigh = 0;
  double copyBytesPerSecond = 0;  ///< 0 if it is not known
  std::optional<Rounds> rounds;
};

struct Circumstances {
  size_t comparisons = 1;  ///< made together, any of which could raise a false alarm
  bool onCpu = false;
  bool sameDevice = true;  ///< if not, the difference in pace is what the user wants to see
};

Comparison judge(const Measurement& old, const Measurement& now,
                 const Circumstances& circumstances);

}  // namespace clfft::client
