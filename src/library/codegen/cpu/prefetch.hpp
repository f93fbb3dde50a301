// Overlaps a CPU kernel's waits for memory with its arithmetic.
#pragma once

#include "codegen/emitter.hpp"
#include "codegen/memory/scalars.hpp"

namespace clfft {

/// The cache lines that a tile or a block takes in a view, to be fetched a few at a time.
class Prefetch {
 public:
  enum class Extent { Tile, Block };

  /// It starts at the emitter's current tile.
  Prefetch(Emitter& emitter, Side side, Extent extent);

  /// The lines in one of several equal shares.
  [[nodiscard]] Prefetch share(const Index& number, Count shares) const;

  /// Fetches the lines, unless they are so many that they would stall.
  void emit() const;

 private:
  Source* source_;
  Index number_;  ///< of this share
  Count shares_ = 1;
  std::vector<Address> starts_;  ///< one for each plane; none if the lines cannot be foreseen
  Extents box_;                  ///< the lines of one run, and then the runs along each dimension
  std::vector<Index> strides_;   ///< in scalars
};

}  // namespace clfft
