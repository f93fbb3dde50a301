#include "profile/pending_runs.hpp"

#include <algorithm>

#include "opencl/event_times.hpp"

namespace clfft {
namespace {

/// How much two clocks may differ in speed.
constexpr double kClockDrift = 1e-4;

/// How many of the latest failed runs keep their events.
constexpr std::size_t kMostFailedRuns = 1024;

double secondsFrom(cl_ulong from, cl_ulong to) {
  return static_cast<double>(static_cast<std::int64_t>(to - from)) * 1e-9;
}

}  // namespace

PendingRuns::PendingRuns(std::shared_ptr<Profile> profile, std::shared_ptr<CallbackGate> gate,
                         QueueFacts queue)
    : profile_(std::move(profile)), gate_(std::move(gate)), queue_(queue) {}

void PendingRuns::add(QueuedRun run, std::vector<EventHandle> events, Markers markers) {
  Pending pending{std::move(run), std::move(events), std::move(markers)};
  {
    const std::lock_guard lock(mutex_);
    added_.push_back(std::move(pending));
    ++size_;
  }
  collect();
}

void PendingRuns::takeAdded() {
  try {
    for (Pending& pending : added_) held_.push_back(std::move(pending));
    added_.clear();
  } catch (const std::bad_alloc&) {
    std::erase_if(added_, [](const Pending& pending) { return pending.events.empty(); });
  }
}

void PendingRuns::collect() noexcept {
  std::unique_lock lock(mutex_);
  collectsAgain_ = true;
  if (std::exchange(collecting_, true)) return;
  while (std::exchange(collectsAgain_, false)) {
    takeAdded();
    lock.unlock();
    // Out of order, a run that waits must not hold up the others. Checking all runs only when their
    // number has doubled keeps the cost for each run constant.
    recordEnded(!queue_.inOrder && held_.size() >= checksAllAt_);
    if (!held_.empty()) askForCallback();
    lock.lock();
  }
  collecting_ = false;
  collectorLeft_.notify_all();
}

void PendingRuns::close() noexcept {
  std::vector<Pending> dropped;
  std::unique_lock lock(mutex_);
  collectorLeft_.wait(lock, [this] { return !collecting_; });
  collecting_ = true;  // for good, so that a late callback does nothing
  takeAdded();
  dropped.swap(added_);
  lock.unlock();
  recordEnded(true);
  held_.clear();
  failed_.clear();
  profile_->forget(queue_);
}

void PendingRuns::recordEnded(bool checksAll) noexcept {
  const std::size_t before = held_.size();
  if (checksAll) {
    for (Pending& pending : held_) {
      if (record(pending)) pending.events.clear();
    }
    std::erase_if(held_, [](const Pending& pending) { return pending.events.empty(); });
  }
  while (!checksAll && !held_.empty() && record(held_.front())) held_.pop_front();
  checksAllAt_ = checksAll ? 2 * held_.size() : std::min(checksAllAt_, 2 * held_.size());
  size_ -= before - held_.size();
}

bool PendingRuns::record(Pending& pending) noexcept {
  try {
    const auto status =
        query<cl_int>(pending.events.back().get(), CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status < CL_COMPLETE) setAside(pending);
    if (status != CL_COMPLETE) return status < CL_COMPLETE;
    const ClockPair clocks = synchronise(pending);
    std::vector<Span> kernels;
    for (const EventHandle& event : pending.events) {
      const cl_ulong start = nanosecondsAt(event.get(), CL_PROFILING_COMMAND_START);
      const cl_ulong end = std::max(start, nanosecondsAt(event.get(), CL_PROFILING_COMMAND_END));
      kernels.push_back({clocks.host + secondsFrom(clocks.device, start), secondsFrom(start, end)});
    }
    profile_->addRun(pending.run, queue_, kernels);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // The report counts the run as not timed.
  }
  return true;
}

/// PoCL 3.1 has two faults when a command fails. It does not call back. And it goes on using the
/// command's event, until all that the command waited for has ended, without a reference of its
/// own.
void PendingRuns::setAside(Pending& failed) {
  if (failed.answered && !failed.answered->exchange(true)) {
    expectsCallback_ = false;
    --gate_->expected;
  }
  failed_.push_back(std::move(failed));
  if (failed_.size() > kMostFailedRuns) failed_.pop_front();
}

/// OpenCL 1.2 cannot read the device's clock, but an event has the time at which it was queued.
/// That was before the call ended, so each run gives an upper bound, and the lowest is the best.
PendingRuns::ClockPair PendingRuns::synchronise(const Pending& pending) {
  ClockPair clocks{nanosecondsAt(pending.events.back().get(), CL_PROFILING_COMMAND_QUEUED),
                   pending.run.call.end()};
  if (clocks_) {
    const double passed = secondsFrom(clocks_->device, clocks.device);
    clocks.host = std::min(clocks.host, clocks_->host + passed + kClockDrift * std::abs(passed));
  }
  return clocks_.emplace(clocks);
}

void PendingRuns::askForCallback() noexcept {
  if (gate_->shut || expectsCallback_.exchange(true)) return;
  ++gate_->expected;
  try {
    Pending& last = held_.back();
    auto request = std::make_unique<Request>(
        Request{shared_from_this(), std::make_shared<std::atomic<bool>>(false)});
    auto answered = request->answered;
    if (clSetEventCallback(last.events.back().get(), CL_COMPLETE, onEnd, request.get()) ==
        CL_SUCCESS) {
      request.release();  // NOLINT(bugprone-unused-return-value): onEnd() deletes it
      last.answered = std::move(answered);
      return;
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // As if the driver had refused.
  }
  // Wine has no callbacks. There, a run is collected by the next one, or with its plan.
  --gate_->expected;
  expectsCallback_ = false;
}

void CL_CALLBACK PendingRuns::onEnd(cl_event /*event*/, cl_int /*status*/, void* data) {
  const std::unique_ptr<Request> request(static_cast<Request*>(data));
  if (request->answered->exchange(true)) return;
  PendingRuns& runs = *request->runs;
  runs.expectsCallback_ = false;
  if (!runs.gate_->shut) runs.collect();
  --runs.gate_->expected;
}

}  // namespace clfft
