// Request -> Routine for one device, with everything that is worth remembering on the way.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "model/demands.hpp"
#include "plan/choices.hpp"
#include "plan/tuning/table.hpp"
#include "runtime/blueprint.hpp"
#include "runtime/routine.hpp"
#include "runtime/shared_cache.hpp"
#include "runtime/trials.hpp"
#include "runtime/tuning_file.hpp"

namespace clfft {

class Compiler {
 public:
  Compiler(cl_context context, cl_device_id device, KernelStyle style);

  [[nodiscard]] const Device& device() const { return *device_; }
  [[nodiscard]] const DeviceFacts& facts() const { return device_->facts(); }
  [[nodiscard]] static std::size_t cachedBytes() { return 0; }

  std::shared_ptr<const Routine> routineFor(const Request& request, const Environment& environment);

  /// For a kernel that is written by hand.
  std::shared_ptr<const BuiltKernel> kernelFrom(const KernelSource& source,
                                                const Environment& environment);

  /// Frees the tables of the recent routines that no plan uses. False if there were none.
  bool dropIdleRoutines() { return routines_.dropIdle(); }

  /// Empty if the device turns out to allow less than `traits`, which are then lowered. The
  /// blueprint gets the sources that had to be generated.
  std::vector<Launch> buildAll(Blueprint& blueprint, DeviceTraits& traits,
                               const Environment& environment);

 private:
  struct OutlineHash {
    std::size_t operator()(const LaunchPlan& outline) const noexcept {
      return static_cast<std::size_t>(elementCount(outline.passes.front().pass.tile));
    }
  };

  Routine compile(const Request& request, const Environment& environment);

  /// Either a routine, or more modest traits to plan again with. Each attempt has its own copy of
  /// the file, in which its complaints collect.
  std::optional<Routine> attempt(const Request& request, DeviceTraits& traits, TuningFile tuning,
                                 const Environment& environment);
  Choice choose(const Request& request, const DeviceTraits& traits, TuningTable& tuning);

  /// Null if the device turns out to allow less than `traits`, which are then lowered.
  std::shared_ptr<const BuiltKernel> kernelFor(const LaunchPlan& plan,
                                               std::optional<KernelSource>& source,
                                               DeviceTraits& traits,
                                               const Environment& environment);
  std::shared_ptr<const BuiltKernel> build(const LaunchPlan& plan, const KernelSource& source,
                                           DeviceTraits& traits, const Environment& environment);

  std::shared_ptr<const Device> device_;
  KernelStyle style_;
  DeviceTraits portable_;
  Trials trials_;
  std::atomic<std::uint64_t> compiled_ = 0;                  ///< kernels, from source
  SharedCache<std::string, const BuiltKernel> kernels_;      ///< by the digest of their source
  SharedCache<std::string, const BuiltKernel> handWritten_;  ///< by their source

  // With these two, a new size of quick effort needs no search and no source.
  std::mutex quickMutex_;
  std::optional<Ratings> quickRatings_;
  SharedCache<LaunchPlan, const BuiltKernel, OutlineHash> sharedKernels_;

  SharedCache<Request, const Routine, RequestHash> routines_;
};

}  // namespace clfft
