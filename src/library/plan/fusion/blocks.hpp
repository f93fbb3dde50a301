// Cuts the data of neighbouring passes into blocks that do not depend on each other.
#pragma once

#include <span>

#include "model/pass.hpp"

namespace clfft {

/// Whether each pass reads what the one before it wrote.
bool readEachOther(std::span<const Pass> passes);

/// The same passes, with loops that are split and reordered so that the last ones number the blocks
/// (see Pass::blockLoops). No block writes what another block reads or writes. Blocks are as small
/// as that allows, down to about `leastBytes`; at worst there is one.
///
/// The passes must readEachOther().
std::vector<Pass> inBlocks(std::span<const Pass> passes, Overlap overlap, Count leastBytes);

/// The most that any of the passes reads or writes of one block.
Count blockBytes(std::span<const Pass> passes);

}  // namespace clfft
