// Cuts the data of neighbouring passes into blocks that do not depend on each other.
#pragma once

#include <span>

#include "model/demands.hpp"
#include "model/pass.hpp"

namespace clfft {

/// Whether each pass reads what the one before it wrote, and the demands let one kernel run them.
bool mayShareLaunch(std::span<const Pass> passes, const Demands& demands);

/// The same passes, with loops that are split and reordered so that the last ones number the blocks
/// (see Pass::blockLoops). No block writes what another block reads or writes. Blocks are as small
/// as that allows, down to about `leastBytes`; at worst there is one.
///
/// The passes must be such that they mayShareLaunch().
std::vector<Pass> inBlocks(std::span<const Pass> passes, Overlap overlap, Count leastBytes);

/// The most that any of the passes reads or writes of one block.
Count blockBytes(std::span<const Pass> passes);

}  // namespace clfft
