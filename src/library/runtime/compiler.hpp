// Request -> Routine for one device, with everything that is worth remembering on the way.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "model/demands.hpp"
#include "runtime/routine.hpp"
#include "runtime/shared_cache.hpp"

namespace clfft {

class Compiler {
 public:
  Compiler(cl_context context, cl_device_id device, KernelStyle style);

  [[nodiscard]] const Device& device() const { return *device_; }
  [[nodiscard]] const DeviceFacts& facts() const { return device_->facts(); }
  [[nodiscard]] static std::size_t cachedBytes() { return 0; }

  std::shared_ptr<const Routine> routineFor(const Request& request, const Environment& environment);

  /// Frees the tables of the recent routines that no plan uses. False if there were none.
  bool dropIdleRoutines() { return routines_.dropIdle(); }

  /// Empty if the device turns out to allow less than `traits`, which are then lowered.
  std::vector<Launch> buildAll(const std::vector<LaunchPlan>& plans, DeviceTraits& traits,
                               const Environment& environment);

 private:
  std::optional<Launch> build(LaunchPlan plan, DeviceTraits& traits,
                              const Environment& environment);
  Routine compile(const Request& request, const Environment& environment);

  /// Either a routine, or more modest traits to plan again with.
  std::optional<Routine> attempt(const Request& request, DeviceTraits& traits,
                                 const Environment& environment);

  /// Each makes its trial the first time.
  bool mayExceedReportedLimits(const Environment& environment);
  bool mayFuse(const Environment& environment);

  std::shared_ptr<const Device> device_;
  KernelStyle style_;
  DeviceTraits portable_;
  std::mutex trialMutex_;
  std::optional<bool> exceedsLimits_;
  std::optional<bool> fuses_;
  SharedCache<std::string, const BuiltKernel> kernels_;  ///< by the digest of their source
  SharedCache<Request, const Routine, RequestHash> routines_;
};

}  // namespace clfft
