// Runs of a plan under the device's own clock.
#pragma once

#include <functional>

#include "client/common/result.hpp"
#include "client/common/workbench.hpp"

namespace clfft::client {

/// In seconds, on the host's clocks.
struct HostTimes {
  double wall = 0;
  double processor = 0;

  /// Adds the time that `work` takes.
  void count(const std::function<void()>& work);
};

class GpuTimer {
 public:
  /// It does not record the first `warmUpRuns`.
  explicit GpuTimer(size_t warmUpRuns);
  GpuTimer(const GpuTimer&) = delete;
  GpuTimer(GpuTimer&&) = delete;
  GpuTimer& operator=(const GpuTimer&) = delete;
  GpuTimer& operator=(GpuTimer&&) = delete;
  ~GpuTimer() { clfftTimerDestroy(&timer_); }

  void attach(const tools::Plan& plan) const;

  /// Records a command that reads and writes `bytes` each as a run of its own.
  void add(const EventHandle& command, const char* name, size_t bytes) const;

  /// The runs, the gaps within them, and then each kernel.
  [[nodiscard]] std::vector<TimedSeries> series() const;
  [[nodiscard]] clfftStatistics runs() const { return series().front().statistics; }

 private:
  clfftTimer timer_ = nullptr;
};

/// Runs a plan on a workbench's buffers, and keeps the data from drifting to infinity or zero. For
/// that it changes the plan's scale, so any check comes first.
class TimedPlan {
 public:
  /// Makes the warm-up runs. `input` is random, and must outlive this.
  TimedPlan(Workbench& bench, const tools::Plan& plan, tools::HostData& input, size_t warmUpRuns);

  /// Queues runs back to back, and waits for them.
  HostTimes run(size_t count);

  /// Has the next run start from the input again.
  void renewInput() { runsLeftOnInput_ = 0; }

  [[nodiscard]] const GpuTimer& timer() const { return timer_; }

 private:
  Workbench& bench_;
  const tools::Plan& plan_;
  tools::HostData& input_;
  GpuTimer timer_;
  size_t runsLeftOnInput_ = 0;
};

}  // namespace clfft::client
