// What the client finds out. Every form of output is made from these values.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clFFT.timer.h"
#include "tools/notation.hpp"

namespace clfft::client {

/// All times are in seconds.
struct TimedSeries {
  std::string name;
  cl_ulong bytes = 0;  ///< read and written
  std::vector<double> starts;
  std::vector<double> durations;
  clfftStatistics statistics{};

  [[nodiscard]] double bytesPerSecond() const {
    return static_cast<double>(bytes) / statistics.median;
  }
};

/// The medians of short rounds, in each of which the transform took turns with the yardstick
/// kernel.
struct Rounds {
  size_t count = 0;
  double yardstickSeconds = 0;
  double cost = 0;   ///< the transform's time over the yardstick's
  double error = 0;  ///< the cost's relative standard error
};

struct Timing {
  TimedSeries run;  ///< its bytes are those of the input and the output, once each
  TimedSeries gaps;
  std::vector<TimedSeries> kernels;
  double wallSeconds = 0;           ///< for each run
  double copyBytesPerSecond = 0;    ///< of a copy kernel over as many bytes as `run`
  double outputRootMeanSquare = 0;  ///< after the last run; shows that ordinary numbers were timed
  std::optional<Rounds> rounds;

  /// Keeps only the statistics, so that a long sweep does not pile up samples.
  void dropSamples() {
    const auto drop = [](TimedSeries& series) {
      series = {series.name, series.bytes, {}, {}, series.statistics};
    };
    drop(run);
    drop(gaps);
    for (TimedSeries& kernel : kernels) drop(kernel);
  }
};

enum class Change { WithinNoise, Faster, Slower };

struct Comparison {
  double oldMedian = 0;
  Change change = Change::WithinNoise;
  double ratio = 1;  ///< of the new time to the old, at the same pace of the device
  double noise = 1;  ///< the ratio, or its inverse, that a real change exceeds
  std::optional<double> yardstickRatio;  ///< nothing unless both timings have rounds
};

struct Padding {
  std::vector<size_t> unpadded;
  size_t rank = 0;     ///< 1 for the fastest
  double speedup = 1;  ///< the unpadded size's time for each transform, over this one's
};

struct Tuning {
  double seconds = 0;
  std::optional<double> speedup;  ///< nothing if the kernels stayed the same
  std::string file;
};

struct Result {
  tools::Transform transform;
  bool passed = false;
  double checkError = 0;
  std::optional<double> verifyError;
  double planSeconds = 0;
  double firstRunSeconds = 0;
  size_t scratchBytes = 0;
  std::string plan;
  std::optional<Timing> timing;
  std::optional<Comparison> comparison;
  std::optional<Padding> padding;
  std::optional<Tuning> tuning;

  /// The median time of a run, for each transform of its batch.
  [[nodiscard]] double secondsEach() const {
    return timing.value().run.statistics.median / static_cast<double>(transform.batch);
  }
};

struct Report {
  std::string device;
  std::string driver;
  std::string platform;
  std::string libraryVersion;
  std::string libraryPath;
  std::vector<Result> results;
};

inline const char* changeName(Change change) {
  if (change == Change::WithinNoise) return "within noise";
  return change == Change::Faster ? "faster" : "slower";
}

}  // namespace clfft::client
