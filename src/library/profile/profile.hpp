// Gathers what is observed, and reports it where the user asked. It makes no OpenCL call.
#pragma once

#include <mutex>

#include "profile/timeline.hpp"
#include "runtime/device.hpp"

namespace clfft {

/// Thread-safe.
class Profile {
 public:
  /// Further transforms are not listed, so that memory stays bounded.
  static constexpr std::size_t kMostTransforms = 4096;

  explicit Profile(const ProfileRequest& request);

  /// The transform's place in the figures, or nothing if there is no room for it. The subject's
  /// device is filled in from `device`.
  std::optional<std::size_t> enter(Subject subject, const Device& device,
                                   const DeviceTraits& traits);

  void addBake(std::size_t transform, const Bake& bake);

  /// One of its baked plans is gone.
  void addDiscard(std::size_t transform);

  /// A run was queued, whether or not it will be timed.
  void addCall(std::size_t transform, Span call, std::uint64_t scratchBytes);
  void addTransfer(std::size_t transform, double seconds);
  void addRun(const QueuedRun& run, QueueFacts queue, std::span<const Span> kernels);
  void forget(QueueFacts queue);

  /// Reports everything since the start, unless nothing has happened since the last report.
  /// A failure is printed, so that it does not fail the caller's Teardown.
  void report() noexcept;

  /// Closes the files, and reports nothing more.
  void close();

 private:
  std::mutex mutex_;
  Figures figures_;
  std::vector<cl_device_id> deviceIds_;  ///< only compared, so not retained
  bool hasNews_ = false;
  bool prints_;
  std::optional<ReportFile> summaryFile_;
  std::optional<Timeline> timeline_;
};

/// At exit, Windows has stopped the other threads wherever they were, perhaps with a lock held. So
/// this gives up after a while.
std::unique_lock<std::mutex> lockPatiently(std::mutex& mutex);

}  // namespace clfft
