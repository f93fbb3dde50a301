#include "profile/probe.hpp"

#include <algorithm>
#include <set>

#include "opencl/query.hpp"

namespace clfft {
namespace {

std::vector<LaunchFacts> launchesOf(const Routine& routine) {
  std::vector<const BuiltKernel*> distinct;
  std::vector<LaunchFacts> launches;
  for (const Launch& launch : routine.launches) {
    const auto number = static_cast<std::size_t>(
        std::find(distinct.begin(), distinct.end(), launch.kernel.get()) - distinct.begin());
    if (number == distinct.size()) distinct.push_back(launch.kernel.get());
    launches.push_back(
        {.label = {number, launch.name},
         .bytes = static_cast<std::uint64_t>(launch.bytesRead + launch.bytesWritten)});
  }
  return launches;
}

KernelOrigins originsOf(const KernelSet& kernels) {
  KernelOrigins origins;
  for (const BuiltKernel* kernel : kernels) {
    if (kernel->inProfile.exchange(true)) {
      ++origins.memoryCache;
    } else {
      ++(kernel->program.wasCached ? origins.diskCache : origins.compiled);
    }
  }
  return origins;
}

std::shared_ptr<const Routine> enqueueOnTwin(const Probe::Enqueue& enqueue, const TimedQueue& queue,
                                             cl_event start, Run run, EventHandle& done,
                                             std::vector<EventHandle>& each) {
  run.queue = queue.twin();
  run.wait = {&start, 1};
  try {
    EventHandle last;
    std::shared_ptr<const Routine> routine = enqueue(run, last.receive(), &each);
    done = queue.rejoin(last.get());
    return routine;
  } catch (...) {
    queue.rejoinAfterFailure();
    throw;
  }
}

}  // namespace

std::unique_ptr<Probe> Probe::attach(const std::shared_ptr<Profiler>& profiler, Subject subject,
                                     const Device& device, const Routine& routine) {
  const std::optional<std::size_t> transform =
      profiler->profile().enter(std::move(subject), device, routine.traits);
  return transform ? std::make_unique<Probe>(profiler, *transform, device) : nullptr;
}

Probe::Probe(std::shared_ptr<Profiler> profiler, std::size_t transform, const Device& device)
    : profiler_(std::move(profiler)), transform_(transform), device_(device) {}

Probe::~Probe() {
  if (!wasBaked_ || profiler_->isInherited()) return;
  try {
    profiler_->profile().addDiscard(transform_);
    profiler_->collect();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // A later run or Teardown collects them.
  }
}

void Probe::recordBake(const KernelSet& kernels, std::size_t scratchBytes, Span span) {
  profiler_->profile().addBake(transform_, {span, originsOf(kernels), scratchBytes});
  wasBaked_ = true;
}

void Probe::recordTransfer(double seconds) const {
  if (!profiler_->isInherited()) profiler_->profile().addTransfer(transform_, seconds);
}

Probe::Venue Probe::venueFor(const Run& run) const noexcept {
  try {
    std::shared_ptr<TimedQueue> queue =
        profiler_->timedQueue({run.queue, device_.context(), device_.id(),
                               query<cl_command_queue_properties>(run.queue, CL_QUEUE_PROPERTIES)});
    if (queue->pending().size() >= PendingRuns::kMostRuns) {
      queue->pending().collect();
      return {};
    }
    EventHandle start = queue->twin() != nullptr ? queue->leave(run.wait) : EventHandle();
    return {std::move(queue), std::move(start)};
  } catch (const std::exception&) {
    return {};
  }
}

std::shared_ptr<const Routine> Probe::time(const Enqueue& enqueue, const Run& run, cl_event* done,
                                           std::vector<EventHandle>* each) {
  if (profiler_->isInherited()) return enqueue(run, done, each);
  const double start = hostSeconds();
  Venue venue = venueFor(run);
  std::vector<EventHandle> events;
  EventHandle last;
  std::shared_ptr<const Routine> routine =
      venue.start ? enqueueOnTwin(enqueue, *venue.queue, venue.start.get(), run, last, events)
                  : enqueue(run, done != nullptr ? last.receive() : nullptr,
                            venue.queue || each != nullptr ? &events : nullptr);
  const Span call{start, hostSeconds() - start};
  if (each != nullptr) {
    for (const EventHandle& event : events) each->push_back(EventHandle::retain(event.get()));
  }
  record(routine, call, std::move(venue), std::move(events), last.get());
  if (done != nullptr) *done = last.detach();
  return routine;
}

void Probe::record(const std::shared_ptr<const Routine>& routine, Span call, Venue venue,
                   std::vector<EventHandle> events, cl_event last) noexcept {
  try {
    profiler_->profile().addCall(transform_, call, routine->scratchBytes);
    if (!venue.queue) return;
    if (routine != lastRoutine_) {
      lastLaunches_ = std::make_shared<const std::vector<LaunchFacts>>(launchesOf(*routine));
      lastRoutine_ = routine;
    }
    PendingRuns::Markers markers;
    if (venue.start) markers = {std::move(venue.start), EventHandle::retain(last)};
    venue.queue->pending().add({transform_, lastLaunches_, call}, std::move(events),
                               std::move(markers));
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // The run is queued, and must not be reported as failed.
  }
}

std::shared_ptr<const Routine> enqueueTimed(Runner& runner, Probe* probe, const Run& run,
                                            cl_event* done, std::vector<EventHandle>* each) {
  if (probe == nullptr) return runner.enqueue(run, done, each);
  return probe->time([&](const auto&... arguments) { return runner.enqueue(arguments...); }, run,
                     done, each);
}

}  // namespace clfft
