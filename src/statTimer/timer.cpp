#include "timer.hpp"

#include <chrono>

#include "opencl/event_times.hpp"

namespace clfft::timer {
namespace {

/// With more unread events than this, the timer waits for the oldest.
constexpr size_t kMostPendingEvents = 1024;

cl_ulong hostNanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void requireProfiling(cl_event event) {
  auto* const queue = query<cl_command_queue>(event, CL_EVENT_COMMAND_QUEUE);
  if (queue == nullptr || (query<cl_command_queue_properties>(queue, CL_QUEUE_PROPERTIES) &
                           CL_QUEUE_PROFILING_ENABLE) == 0) {
    throw Error(CLFFT_PROFILING_INFO_NOT_AVAILABLE,
                "a GPU timer needs a queue that was created with CL_QUEUE_PROFILING_ENABLE");
  }
}

bool hasEnded(cl_event event) {
  return query<cl_int>(event, CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE;
}

Interval waitForInterval(cl_event event) {
  check(clWaitForEvents(1, &event), "a timed command, or waiting for it,");
  return {nanosecondsAt(event, CL_PROFILING_COMMAND_START),
          nanosecondsAt(event, CL_PROFILING_COMMAND_END)};
}

}  // namespace

Timer::Timer(clfftTimerClock clock, size_t warmUpRuns)
    : clock_(clock), warmUpRuns_(warmUpRuns), record_(clock, warmUpRuns) {}

template <class Body>
void Timer::stickily(const Body& body) {
  if (failure_) std::rethrow_exception(failure_);
  try {
    body();
  } catch (...) {
    failure_ = std::current_exception();
    open_.clear();
    pending_.clear();
    throw;
  }
}

void Timer::reset() {
  *this = Timer(clock_, warmUpRuns_);
}

void Timer::start() {
  if (failure_) std::rethrow_exception(failure_);
  OpenRun& run = open_[std::this_thread::get_id()];
  if (run.startedAt)
    throw Error(CLFFT_INVALID_OPERATION, "this thread has already started the timer");
  run.startedAt = hostNanoseconds();
}

void Timer::stop() {
  const cl_ulong now = hostNanoseconds();
  if (failure_) std::rethrow_exception(failure_);
  const auto found = open_.find(std::this_thread::get_id());
  if (found == open_.end() || !found->second.startedAt) {
    throw Error(CLFFT_INVALID_OPERATION, "this thread has not started the timer");
  }
  stickily([&] {
    if (clock_ == CLFFT_TIMER_CPU) record_.add(Interval{found->second.startedAt.value(), now});
    close(found->second);
  });
}

void Timer::add(cl_event event, const char* name, cl_ulong bytesRead, cl_ulong bytesWritten,
                bool endsRun) {
  if (clock_ == CLFFT_TIMER_CPU) return;
  stickily([&] {
    requireProfiling(event);
    OpenRun& run = open_[std::this_thread::get_id()];
    Command& command = run.commands.emplace_back();
    command.event = EventHandle::retain(event);
    command.label = {name, bytesRead, bytesWritten};
    if (endsRun && !run.startedAt) close(run);
  });
}

void Timer::close(OpenRun& run) {
  pendingEvents_ += run.commands.size();
  if (!run.commands.empty()) pending_.push_back(std::move(run.commands));
  open_.erase(std::this_thread::get_id());
  readPending(kMostPendingEvents);
}

void Timer::readPending(size_t allowedEvents) {
  while (!pending_.empty()) {
    const std::vector<Command>& run = pending_.front();
    for (; pendingEvents_ <= allowedEvents && knownEnded_ < run.size(); ++knownEnded_) {
      if (!hasEnded(run[knownEnded_].event.get())) return;
    }
    std::vector<std::pair<Label, Interval>> kernels;
    kernels.reserve(run.size());
    for (const Command& command : run)
      kernels.emplace_back(command.label, waitForInterval(command.event.get()));
    record_.add(kernels);
    pendingEvents_ -= run.size();
    pending_.pop_front();
    knownEnded_ = 0;
  }
}

const Record& Timer::results() {
  stickily([&] { readPending(0); });
  return record_;
}

}  // namespace clfft::timer
