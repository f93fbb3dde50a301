// Cuts a sweep into pieces that add up their results without races, and so without atomics.
#pragma once

#include <vector>

#include "plan/formula/sweep.hpp"

namespace clfft {

/// Appends sweeps that add up what `sweep` gives along one of its loops, until only a short sum is
/// left to take. `order` has the axes of what it gives, the slowest first.
///
/// Each line first adds up a run of indices, in turns. Short sums then add up those partial sums.
Addends addUp(Sweeps& plan, Sweep sweep, AxisId axis, std::vector<AxisId> order, Layout layout,
              std::vector<Count> lengths, const Planner& planner, const Formula& formula);

/// Without its sink. The addends all lie in `home`.
Sweep sweepOfSum(const Addends& addends, const Home& home);

/// Without its sink.
Sweep sweepOfZeros(std::vector<SweepLoop> loops);

/// Sweeps that add up overlapping frames.
struct OverlapAdd {
  std::vector<Sweep> sweeps;
  Count placesSet = 0;  ///< that need not be zeros before
};

/// For a sweep whose sink has these frames. Within each piece the frames lie apart, or else are one
/// line's turns.
OverlapAdd overlapAndAdd(const Sweep& sweep, const std::vector<Frames>& frames,
                         const Formula& formula, const DeviceTraits& device);

}  // namespace clfft
