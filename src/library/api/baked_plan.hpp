// A plan that is ready to run on one device.
#pragma once

#include <memory>

#include "api/baked_filter.hpp"
#include "api/settings.hpp"

namespace clfft {

/// Not thread-safe.
class BakedPlan {
 public:
  BakedPlan(const Settings& settings, cl_context context, cl_device_id device);

  /// For a part of the settings' problem, or for the same work on other arrays.
  BakedPlan(Problem problem, bool inPlace, const Settings& settings, cl_context context,
            cl_device_id device);

  [[nodiscard]] cl_device_id device() const { return device_; }
  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const Routine& routine() const { return *runner_->routine(); }
  [[nodiscard]] bool wantsProfile() const { return !environment_->profile.isEmpty(); }

  /// All the device memory that it keeps.
  [[nodiscard]] std::uint64_t heldBytes() const;

  /// Goes on with the filter of a plan that differs only in its batch.
  void takeFilterOf(BakedPlan& other);

  /// Logs the passes and writes their source, if the user asked for that.
  void report(std::size_t handle) const;

  /// Enters the bake, which began at this time, and all later runs in the profile.
  void profileAs(CaseName name, double start);

  /// Thread-safe.
  void recordTransfer(double seconds) const {
    if (probe_) probe_->recordTransfer(seconds);
  }

  /// Updates the tuning file, but not this plan.
  void tune() const;

  /// As Runner::enqueue(), with the plan's filter.
  std::shared_ptr<const Routine> enqueue(Run run, cl_event* done, std::vector<EventHandle>* each);

  /// Replaces the filter by the run's input.
  void enqueueFilter(FilterForm form, const Run& run, cl_event* done);

 private:
  [[nodiscard]] Runner::Route routeOf(const Problem& problem) const;
  [[nodiscard]] Demands usualDemands(const Settings& settings) const;
  [[nodiscard]] KernelSet kernels() const;
  void loadWeights(std::vector<double> weights);

  Problem problem_;
  bool inPlace_;
  cl_device_id device_;
  std::shared_ptr<const Environment> environment_;
  std::shared_ptr<Compiler> compiler_;
  std::unique_ptr<Runner> runner_;
  BufferHandle weights_;
  std::size_t weightBytes_ = 0;
  std::unique_ptr<BakedFilter> filter_;
  std::unique_ptr<Probe> probe_;  ///< null unless it is profiled
  std::unique_ptr<Probe> filterProbe_;
};

}  // namespace clfft
