// The spectrum of a plan's filter, and the memory in which the next one is prepared.
#pragma once

#include <functional>
#include <list>

#include "runtime/device.hpp"
#include "runtime/run.hpp"

namespace clfft {

/// A new filter never replaces the current one in its memory: queued runs keep the filter that they
/// had, and a failure loses nothing. It takes the memory of an earlier filter that only its own
/// queue has used. So a queue that gets a filter for each run takes turns with two spectra, and
/// queues never wait for each other's runs.
///
/// Not thread-safe.
class FilterSpectra {
 public:
  /// Queues a run from a filter to its spectrum, and gives its end.
  using Prepare = std::function<EventHandle(const Run&)>;

  FilterSpectra(cl_context context, std::size_t bytes) : context_(context), bytes_(bytes) {}

  /// Gives the run an output, and makes its result the current spectrum.
  EventHandle replace(Run run, const Prepare& prepare);

  [[nodiscard]] bool isEmpty() const { return spectra_.empty(); }

  /// Makes the run use the current spectrum, and wait for it. The run is valid until the next call.
  /// True if its event must be given to noteReader().
  [[nodiscard]] bool lendTo(Run& run);
  void noteReader(cl_event done) noexcept;

  [[nodiscard]] std::uint64_t bufferBytes() const {
    return std::uint64_t{bytes_} * spectra_.size();
  }

 private:
  struct Spectrum {
    QueueHandle queue;  ///< that prepared it; retained, so that no other queue gets its address
    bool isInOrder = true;
    bool isReusable = true;  ///< until another queue uses it
    bool isKnownReady = false;
    BufferHandle buffer;
    EventHandle ready;
    std::vector<EventHandle> readers;  ///< the unfinished runs, if the queue is out of order
  };

  /// Takes one from the earlier spectra, or makes one.
  Spectrum spareFor(const Run& run);

  cl_context context_;
  std::size_t bytes_;
  std::list<Spectrum> spectra_;  ///< the current one first
  std::vector<cl_event> wait_;
};

}  // namespace clfft
