// The local memory of a CPU schedule, in vectors. An element takes two: its real parts and its
// imaginary parts. The lines vary fastest, and then each axis.
#pragma once

#include "math/digits.hpp"
#include "model/phase.hpp"

namespace clfft {

struct TileRoom {
  /// For each axis, and last for the vectors of lines.
  struct Layout {
    std::vector<Digits> dimensions;
    Count start = 0;
  };

  /// The first phase stores in the first. Each later phase that does not work in place moves the
  /// tile on to the next, so they take two parts of the memory in turn.
  std::vector<Layout> layouts;
  Count vectors = 0;  ///< 0 if the one phase goes from the source to the sink
};

/// Room for what any phase leaves to the next.
TileRoom roomFor(const std::vector<Phase>& phases, const CpuSchedule& schedule,
                 Precision precision);

}  // namespace clfft
