// The ordinary plans between modes and the fine grid.
#pragma once

#include "clFFT.nufft.h"
#include "nufft/commands.hpp"

namespace clfft::nufft {

/// Modes in memory.
struct Modes {
  Lengths lengths;
  Lengths strides;  ///< and one more, from a vector to the next
  clfftModeOrder order = CLFFT_MODES_CENTRED;
};

Modes packedModes(const Lengths& lengths, clfftModeOrder order);

/// The transform of the grid, with the modes on one side. It pads or crops, and corrects for the
/// window.
std::unique_ptr<BakedPlan> planOfModes(const Workshop& workshop, const Grid& grid,
                                       const Modes& modes, Side side, Count vectors);

/// The convolution of modes with 2 N taps an axis, of which tap N has no delay.
std::unique_ptr<BakedPlan> convolutionOfModes(const Workshop& workshop, Precision precision,
                                              const Modes& modes, Count vectors);

}  // namespace clfft::nufft
