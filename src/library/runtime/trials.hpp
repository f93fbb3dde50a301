// Small kernels that show whether a driver does what OpenCL does not promise.
#pragma once

#include <mutex>
#include <optional>

#include "runtime/device.hpp"

namespace clfft {

/// Each trial is made once, and a failure is logged. The disk cache remembers one that passed; a
/// failure may be for lack of memory, so the next process tries again. Thread-safe.
class Trials {
 public:
  /// Whether a kernel with the device's fastest group and local memory builds, runs and is right.
  bool mayExceedReportedLimits(const Device& device, const Environment& environment);

  /// Whether a group can wait for groups with lower numbers, and then sees what they stored.
  bool mayFuse(const Device& device, const Environment& environment);

 private:
  struct Verdict {
    std::mutex mutex;
    std::optional<bool> passed;
  };

  Verdict limits_;
  Verdict fusion_;
};

}  // namespace clfft
