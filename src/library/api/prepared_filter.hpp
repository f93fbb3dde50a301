// The spectrum of a filter, on its way or ready.
#pragma once

#include "api/runner.hpp"

namespace clfft {

/// Each filter gets memory of its own, so runs that are under way keep the one that they had.
class PreparedFilter {
 public:
  /// Queues the preparation of the run's input. Each stage takes the result of the one before.
  PreparedFilter(std::span<const Preparation> stages, const std::shared_ptr<Compiler>& compiler,
                 const std::shared_ptr<const Environment>& environment, Probe* probe, Run run);

  [[nodiscard]] cl_event ready() const { return ready_.get(); }

  /// Makes the run use the spectrum, and wait for it. The run is valid until the next call.
  void lendTo(Run& run);

 private:
  BufferHandle spectrum_;
  EventHandle ready_;
  std::vector<cl_event> wait_;
};

}  // namespace clfft
