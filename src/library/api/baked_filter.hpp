// The filter of a baked convolution: the routines that prepare it, and its spectra.
#pragma once

#include <map>
#include <memory>

#include "profile/probe.hpp"
#include "runtime/filter_spectra.hpp"
#include "runtime/runner.hpp"

namespace clfft {

/// Not thread-safe.
class BakedFilter {
 public:
  /// For a convolution that runs as `routine`. It builds the preparation from taps.
  BakedFilter(Problem problem, const Routine& routine, std::shared_ptr<Compiler> compiler,
              std::shared_ptr<const Environment> environment);

  /// Replaces the filter by the run's input. `probe`, unless null, times that.
  EventHandle replace(FilterForm form, Run run, Probe* probe);

  FilterSpectra& spectra() { return spectra_; }

  void listKernels(KernelSet& kernels) const;
  [[nodiscard]] std::uint64_t bufferBytes() const;

 private:
  Runner& runnerFor(FilterForm form);

  Problem problem_;
  FilterSpectrum spectrum_;
  std::shared_ptr<Compiler> compiler_;
  std::shared_ptr<const Environment> environment_;
  std::map<FilterForm, Runner> runners_;
  std::shared_ptr<const Routine> fromTaps_;  ///< kept, whatever becomes of its runner
  FilterSpectra spectra_;
};

}  // namespace clfft
