// The spectrum of a plan's filter, and the memory in which the next one is prepared.
#pragma once

#include <list>

#include "api/runner.hpp"

namespace clfft {

/// A new filter never replaces the current one in its memory: queued runs keep the filter that they
/// had, and a failure loses nothing. It takes the memory of an earlier filter that only its own
/// queue has used. So a queue that gets a filter for each run takes turns with two spectra, and
/// queues never wait for each other's runs.
///
/// Not thread-safe.
class FilterSpectra {
 public:
  FilterSpectra(std::shared_ptr<Compiler> compiler, std::shared_ptr<const Environment> environment)
      : compiler_(std::move(compiler)), environment_(std::move(environment)) {}

  /// Queues the preparation of the run's input, and gives its end. Each stage takes the result of
  /// the one before.
  EventHandle prepare(FilterForm form, std::span<const Preparation> stages, Probe* probe, Run run);

  /// Makes the run use the current spectrum, and wait for it. The run is valid until the next call.
  /// True if its event must be given to noteReader().
  [[nodiscard]] bool lendTo(Run& run);
  void noteReader(cl_event done) noexcept;

  void listKernels(KernelSet& kernels) const;
  [[nodiscard]] std::uint64_t bufferBytes() const;

 private:
  struct Spectrum {
    QueueHandle queue;  ///< that prepared it; retained, so that no other queue gets its address
    bool isInOrder = true;
    bool isReusable = true;  ///< until another queue uses it
    bool isKnownReady = false;
    std::vector<BufferHandle> buffers;  ///< the result of each stage, the last stage's first
    std::uint64_t bytes = 0;
    EventHandle ready;
    std::vector<EventHandle> readers;  ///< the unfinished runs, if the queue is out of order
  };

  /// Takes one from the earlier spectra, or makes one.
  Spectrum spareFor(const Run& run);
  std::list<Runner>& runnersFor(FilterForm form, std::span<const Preparation> stages);

  std::shared_ptr<Compiler> compiler_;
  std::shared_ptr<const Environment> environment_;
  std::map<FilterForm, std::list<Runner>> runners_;  ///< one for each stage
  std::list<Spectrum> spectra_;                      ///< the current one first
  std::vector<cl_event> wait_;
};

}  // namespace clfft
