// The loops in which a CPU kernel runs its phases.
#pragma once

#include "codegen/cpu/local_tile.hpp"
#include "codegen/cpu/prefetch.hpp"

namespace clfft {

/// A phase between two tiles. A missing tile stands for the pass's view on that side.
struct Nest {
  const Phase* phase = nullptr;
  std::string title;  ///< for a comment in the kernel
  std::optional<LocalTile> from;
  std::optional<LocalTile> to;
  std::vector<DigitLoop> loops;      ///< outermost first
  std::vector<Prefetch> prefetches;  ///< spread over its tasks
};

/// Neighbouring phases share the outer loops that they have in common, so that a part of the tile
/// goes through all of them while it is in the first-level cache.
void emitNests(Emitter& emitter, std::span<const Nest> nests);

}  // namespace clfft
