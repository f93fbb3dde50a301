#include "runtime/filter_spectra.hpp"

#include <algorithm>
#include <bit>

#include "opencl/query.hpp"

namespace clfft {
namespace {

/// The current spectrum, and a spare one for each of a few queues.
constexpr std::size_t kKeptSpectra = 5;

cl_int statusOf(const EventHandle& event) {
  return query<cl_int>(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS);
}

/// Those that have failed too, since waiting for one would fail the next command.
void dropEnded(std::vector<EventHandle>& events) {
  std::erase_if(events, [](const EventHandle& event) { return statusOf(event) <= CL_COMPLETE; });
}

}  // namespace

FilterSpectra::Spectrum FilterSpectra::spareFor(const Run& run) {
  const auto spare =
      std::find_if(std::next(spectra_.begin(), spectra_.empty() ? 0 : 1), spectra_.end(),
                   [&](const Spectrum& each) { return each.queue.get() == run.queue; });
  if (spare == spectra_.end()) {
    return {.queue = QueueHandle::retain(run.queue),
            .isInOrder = run.isInOrder(),
            .buffer = createBuffer(context_, bytes_)};
  }
  Spectrum taken = std::move(*spare);
  spectra_.erase(spare);
  if (!taken.isInOrder) taken.readers.push_back(std::move(taken.ready));
  dropEnded(taken.readers);
  taken.isKnownReady = false;
  return taken;
}

EventHandle FilterSpectra::replace(Run run, const Prepare& prepare) {
  Spectrum next = spareFor(run);
  wait_.assign(run.wait.begin(), run.wait.end());
  for (const EventHandle& reader : next.readers) wait_.push_back(reader.get());
  run.wait = wait_;
  run[Buffer::Output] = {{next.buffer.get()}};
  next.ready = prepare(run);
  next.readers.clear();
  // Another queue may wait for the event only once this one has been flushed.
  check(clFlush(run.queue), "clFlush");
  EventHandle ready = EventHandle::retain(next.ready.get());

  spectra_.push_front(std::move(next));
  spectra_.remove_if([](const Spectrum& each) { return !each.isReusable; });
  if (spectra_.size() > kKeptSpectra) spectra_.pop_back();
  return ready;
}

bool FilterSpectra::lendTo(Run& run) {
  if (spectra_.empty()) {
    throw Error(CL_INVALID_OPERATION,
                "the plan has no filter: call clfftEnqueueFilter, after all setters");
  }
  Spectrum& current = spectra_.front();
  run[Buffer::Filter] = {{current.buffer.get()}};
  if (run.queue != current.queue.get()) current.isReusable = false;
  if (!current.isKnownReady) {
    const cl_int status = statusOf(current.ready);
    if (status < CL_COMPLETE) {
      throw Error(CL_INVALID_OPERATION,
                  "the plan has no filter, because its preparation or an event before it failed");
    }
    current.isKnownReady = status == CL_COMPLETE;
    wait_.assign(run.wait.begin(), run.wait.end());
    wait_.push_back(current.ready.get());
    run.wait = wait_;
  }
  return current.isReusable && !current.isInOrder;
}

void FilterSpectra::noteReader(cl_event done) noexcept {
  Spectrum& current = spectra_.front();
  try {
    if (std::has_single_bit(current.readers.size())) dropEnded(current.readers);
    current.readers.push_back(EventHandle::retain(done));
  } catch (const std::exception&) {
    current.isReusable = false;  // The run is queued, and must not be reported as failed.
  }
}

}  // namespace clfft
