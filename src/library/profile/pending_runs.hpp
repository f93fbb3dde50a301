// Holds the events of one queue's runs until they have ended and their times have been read.
#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <deque>

#include "profile/profile.hpp"

namespace clfft {

/// How the driver's callbacks and the end of the process keep out of each other's way.
struct CallbackGate {
  std::atomic<int> expected = 0;   ///< callbacks that were asked for, and have not returned
  std::atomic<bool> shut = false;  ///< the process is ending, so a callback must call nothing
};

/// Times are collected whenever a run is added, and never waited for. The last runs of a program
/// have no later run, and exit may make no OpenCL call, so the driver's callback collects those.
/// Callbacks are slow on some drivers, so only one is asked for at a time. Thread-safe.
class PendingRuns : public std::enable_shared_from_this<PendingRuns> {
 public:
  /// A host that is further ahead of its device has its next runs go untimed.
  static constexpr std::size_t kMostRuns = std::size_t{1} << 16;

  PendingRuns(std::shared_ptr<Profile> profile, std::shared_ptr<CallbackGate> gate,
              QueueFacts queue);

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Those around a run on a twin queue. PoCL 3.1 aborts if one fails and nobody holds its event.
  using Markers = std::array<EventHandle, 2>;

  /// `events` has one for each launch.
  void add(QueuedRun run, std::vector<EventHandle> events, Markers markers);

  /// Records the runs that have ended. If another thread is doing that, leaves it to that one.
  void collect() noexcept;

  /// Records the runs that have ended, and drops the others. Afterwards it holds no event.
  void close() noexcept;

 private:
  struct Pending {
    QueuedRun run;
    std::vector<EventHandle> events;
    Markers markers;
    std::shared_ptr<std::atomic<bool>> answered;  ///< of the request, if there was one
  };

  /// What a callback is given.
  struct Request {
    std::shared_ptr<PendingRuns> runs;
    std::shared_ptr<std::atomic<bool>> answered;  ///< by the callback, or by seeing its run fail
  };

  /// The host's time at one reading of the device's clock.
  struct ClockPair {
    cl_ulong device = 0;
    double host = 0;
  };

  static void CL_CALLBACK onEnd(cl_event event, cl_int status, void* data);

  void takeAdded();
  void recordEnded(bool checksAll) noexcept;

  /// False if the run has not ended. One that failed has ended, and is not recorded.
  bool record(Pending& pending) noexcept;
  void setAside(Pending& failed);
  ClockPair synchronise(const Pending& pending);
  void askForCallback() noexcept;

  const std::shared_ptr<Profile> profile_;
  const std::shared_ptr<CallbackGate> gate_;
  const QueueFacts queue_;
  std::atomic<std::size_t> size_ = 0;
  std::atomic<bool> expectsCallback_ = false;

  // Never held across an OpenCL call: the driver may hold a lock of its own when it calls back.
  std::mutex mutex_;
  std::condition_variable collectorLeft_;
  std::vector<Pending> added_;
  bool collecting_ = false;
  bool collectsAgain_ = false;

  // These belong to the thread that set `collecting_`.
  std::deque<Pending> held_;
  std::deque<Pending> failed_;
  std::size_t checksAllAt_ = 0;
  std::optional<ClockPair> clocks_;
};

}  // namespace clfft
