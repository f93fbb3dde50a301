// Small kernels that show whether a driver does what OpenCL does not promise.
#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "runtime/device.hpp"

namespace clfft {

/// Whether a kernel with such groups builds, runs and is right. Nothing is logged or remembered.
bool groupsCanUse(GroupLimits limits, const Device& device);

/// Each trial is made once, and a failure is logged. The disk cache remembers one that passed; a
/// failure may be for lack of memory, so the next process tries again. Thread-safe.
class Trials {
 public:
  /// Whether the device's largest group can use this much local memory.
  bool mayExceedReportedLimits(Count localBytes, const Device& device,
                               const Environment& environment);

  /// Whether a group can wait for groups with lower numbers, and then sees what they stored, with
  /// every instruction that fused kernels of this precision use.
  bool mayFuse(Precision precision, const Device& device, const Environment& environment);

 private:
  template <class Key>
  class Verdicts {
   public:
    bool of(Key key, const std::function<bool()>& trial) {
      const std::lock_guard lock(mutex_);
      const auto known = passed_.find(key);
      return (known != passed_.end() ? known : passed_.emplace(key, trial()).first)->second;
    }

   private:
    std::mutex mutex_;
    std::map<Key, bool> passed_;
  };

  Verdicts<Count> limits_;
  Verdicts<Precision> fusion_;
};

}  // namespace clfft
