// The samples that a timer has taken.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clFFT.timer.h"

namespace clfft::timer {

/// In nanoseconds, on any one clock.
struct Interval {
  cl_ulong start = 0;
  cl_ulong end = 0;
};

struct Label {
  std::string name;
  cl_ulong bytesRead = 0;
  cl_ulong bytesWritten = 0;

  bool operator==(const Label&) const = default;
};

struct Series {
  clfftSeriesKind kind = CLFFT_SERIES_KERNEL;
  size_t place = 0;  ///< of a kernel within its run
  Label label;
  std::vector<double> starts;
  std::vector<double> durations;
};

class Record {
 public:
  Record(clfftTimerClock clock, size_t warmUpRuns);

  /// A run on the host's clock.
  void add(Interval run);

  /// A run of kernels, of which there is at least one.
  void add(std::span<const std::pair<Label, Interval>> kernels);

  [[nodiscard]] const std::deque<Series>& series() const { return series_; }

 private:
  bool warmsUp();
  void append(Series& series, Interval interval);

  size_t warmUpLeft_;
  std::optional<cl_ulong> origin_;
  std::deque<Series> series_;  ///< a deque, because callers hold pointers to the names
};

}  // namespace clfft::timer
