#pragma once

#include <vector>

#include "clFFT.ext.h"
#include "runtime/routine.hpp"

namespace clfft {

/// The user's function that is told of each kernel of a run.
struct Observer {
  clfftObserver function = nullptr;
  void* userData = nullptr;

  /// `events` has one for each of the routine's launches. No lock may be held.
  void tell(const Routine& routine, const std::vector<EventHandle>& events) const;
};

}  // namespace clfft
