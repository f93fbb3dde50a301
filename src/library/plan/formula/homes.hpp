// Gives the homes of a formula's results their memory.
#pragma once

#include "plan/formula/sweep.hpp"

namespace clfft {

/// Where sweeps may work in place.
enum class Reuse { None, Scratch, ScratchAndOutputs };

/// A home in scratch for these axes, of which the last is the fastest. `lengths` has an entry for
/// each axis of the formula.
Home temporaryHome(std::span<const AxisId> order, std::span<const Count> lengths, Layout layout,
                   Pitch pitch, Count members = 1);

/// Lets sweeps work in place, and places each home in scratch that no other needs meanwhile. Gives
/// the end of that scratch, in scalars.
Count settle(Sweeps& plan, Reuse reuse);

/// Whether an input that lies where an output does is still needed once that output is written.
/// The homes must be settled.
bool losesInput(const Sweeps& plan);

}  // namespace clfft
