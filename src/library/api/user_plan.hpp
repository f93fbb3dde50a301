// What a clfftPlanHandle names.
#pragma once

#include <algorithm>
#include <mutex>
#include <optional>

#include "api/host_plan.hpp"
#include "api/observer.hpp"
#include "api/settings.hpp"
#include "clFFT.ext.h"

namespace clfft {

/// The arguments of clfftEnqueueTransformAt, or those that clfftEnqueueFilter shares with it.
struct EnqueueRequest {
  int direction = 0;
  cl_command_queue queue = nullptr;
  std::span<const cl_event> wait;
  cl_event* done = nullptr;
  const cl_mem* inputs = nullptr;
  const cl_mem* outputs = nullptr;
  cl_mem scratch = nullptr;
  size_t inputOffset = 0;
  size_t outputOffset = 0;
  size_t scratchOffset = 0;
};

/// What a setter changes.
enum class Change {
  Problem,       ///< unbakes the plan
  Batch,         ///< does so too, but a shorter batch keeps the kernels and the filter
  Scale,         ///< unbakes it, as in clFFT, unless the plan would lose a filter
  CallbackData,  ///< leaves it baked
};

/// Thread-safe. User code is never called with its lock held.
class UserPlan {
 public:
  UserPlan(cl_context context, Settings settings);

  [[nodiscard]] cl_context context() const { return context_.get(); }

  template <class Reader>
  void read(const Reader& reader) {
    const std::lock_guard lock(mutex_);
    reader(std::as_const(settings_));
  }

  /// If `editor` throws, nothing changes.
  template <class Editor>
  void edit(const Editor& editor, Change change) {
    const std::lock_guard lock(mutex_);
    Settings edited = settings_;
    editor(edited);
    settings_ = std::move(edited);
    if (change == Change::CallbackData) return;
    tiedToDevice_ = false;
    if (change == Change::Batch && settings_.batch <= settings_.batchThatRan) {
      shelve();
    } else if (change != Change::Scale || !settings_.hasFilter()) {
      unbake();
    }
  }

  /// Throws unless the plan is baked.
  template <class Reader>
  void readRoutine(const Reader& reader) {
    const std::lock_guard lock(mutex_);
    if (!baked_) throw Error(CLFFT_INVALID_OPERATION, "the plan is not baked");
    reader(baked_->routine());
  }

  [[nodiscard]] std::uint64_t heldBytes();

  void observe(clfftObserver observer, void* userData);

  /// With a null queue, bakes for the context's first device but stays open to the others.
  void bake(clfftPlanHandle handle, cl_command_queue queue);
  void tune(clfftPlanHandle handle, cl_command_queue queue);
  void enqueue(clfftPlanHandle handle, const EnqueueRequest& request);
  void enqueueFilter(clfftPlanHandle handle, FilterForm form, const EnqueueRequest& request);

  /// The planes of a side that has only one end in null.
  void runOnHost(clfftPlanHandle handle, int direction, HostRun request);
  void setHostFilter(const std::byte* taps);

 private:
  void unbake();

  /// Unbakes the plan, but keeps its kernels and its filter for the next bake.
  void shelve();
  void noteRun() { settings_.batchThatRan = std::max(settings_.batchThatRan, settings_.batch); }

  void bakeFor(clfftPlanHandle handle, cl_device_id device);

  /// Bakes if need be, and ties the plan to the device.
  void claim(clfftPlanHandle handle, cl_device_id device);
  [[nodiscard]] int directionOf(int asked) const;

  /// With all but its queue and its data.
  [[nodiscard]] Run runFor(int asked) const;
  [[nodiscard]] Run runFor(const EnqueueRequest& request) const;

  ContextHandle context_;
  std::mutex mutex_;
  Settings settings_;
  std::unique_ptr<BakedPlan> baked_;
  std::unique_ptr<BakedPlan> shelved_;  ///< from before the batch changed, for the next bake
  std::shared_ptr<HostPlan> host_;
  HostFilter hostFilter_;
  bool tiedToDevice_ = false;
  Observer observer_;
};

}  // namespace clfft
