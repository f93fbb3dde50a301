// The local memory of a CPU schedule, in vectors. An element takes two: its real parts and its
// imaginary parts. The lines vary fastest, and then each axis.
#pragma once

#include "math/digits.hpp"
#include "model/phase.hpp"

namespace clfft {

struct TileRoom {
  std::vector<Digits> dimensions;  ///< each axis, and last the vectors of lines
  Count vectors = 0;               ///< 0 if the one phase goes from the source to the sink
};

/// Room for what any phase leaves to the next.
TileRoom roomFor(const std::vector<Phase>& phases, const CpuSchedule& schedule,
                 Precision precision);

}  // namespace clfft
