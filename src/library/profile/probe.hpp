// One baked plan's connection to the profiler.
#pragma once

#include <functional>

#include "profile/profiler.hpp"
#include "runtime/runner.hpp"

namespace clfft {

/// Profiling never fails a run that it can leave untimed. Not thread-safe.
class Probe {
 public:
  /// Queues a run, as Executor::enqueue() does, and gives the routine that ran.
  using Enqueue = std::function<std::shared_ptr<const Routine>(const Run& run, cl_event* done,
                                                               std::vector<EventHandle>* each)>;

  /// Null if the profile has no room for the subject. `device` must outlive the probe.
  static std::unique_ptr<Probe> attach(const std::shared_ptr<Profiler>& profiler, Subject subject,
                                       const Device& device, const Routine& routine);

  Probe(std::shared_ptr<Profiler> profiler, std::size_t transform, const Device& device);
  Probe(const Probe&) = delete;
  Probe(Probe&&) = delete;
  Probe& operator=(const Probe&) = delete;
  Probe& operator=(Probe&&) = delete;
  ~Probe();

  void recordBake(const KernelSet& kernels, std::size_t scratchBytes, Span span);

  /// Of arrays that lie on the host. Any thread may call it.
  void recordTransfer(double seconds) const;

  /// Does what `enqueue` does, and has the run timed.
  std::shared_ptr<const Routine> time(const Enqueue& enqueue, const Run& run, cl_event* done,
                                      std::vector<EventHandle>* each);

 private:
  /// Where a run goes to be timed.
  struct Venue {
    std::shared_ptr<TimedQueue> queue;  ///< null if it cannot be timed
    EventHandle start;                  ///< if it goes to the twin
  };

  [[nodiscard]] Venue venueFor(const Run& run) const noexcept;
  void record(const std::shared_ptr<const Routine>& routine, Span call, Venue venue,
              std::vector<EventHandle> events, cl_event last) noexcept;

  std::shared_ptr<Profiler> profiler_;
  std::size_t transform_;
  const Device& device_;
  bool wasBaked_ = false;
  std::shared_ptr<const Routine> lastRoutine_;
  std::shared_ptr<const std::vector<LaunchFacts>> lastLaunches_;
};

/// As Runner::enqueue(). `probe`, unless null, times the run.
std::shared_ptr<const Routine> enqueueTimed(Runner& runner, Probe* probe, const Run& run,
                                            cl_event* done, std::vector<EventHandle>* each);

}  // namespace clfft
