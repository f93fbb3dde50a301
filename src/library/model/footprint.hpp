// Which scalars one side of some work may reach. The proofs that work is free of races, whether in
// place, in blocks or in slices, all rest on this.
#pragma once

#include <span>
#include <vector>

#include "model/array.hpp"

namespace clfft {

/// The axes as they lie in a view. Those that a map moves along give way to one axis for its stored
/// elements, which takes the place of the first of them.
std::vector<Axis> storedBox(const View& view, Side side, std::span<const Axis> axes);

/// A box that holds them all: origin + the sum of index * stride, over the spans and the loops.
/// Strides count scalars. An Accessor is taken to reach what the view would without it.
struct Footprint {
  Count origin = 0;
  Shape spans;  ///< sorted by stride, and each longer than 1
  Shape loops;  ///< the stride is 0 if an index does not tell where its scalars lie

  [[nodiscard]] Count lowest() const;
  [[nodiscard]] Count highest() const;
};

/// For work that takes all of `axes` at each index of the loops.
Footprint footprintOf(const View& view, Side side, std::vector<Axis> axes,
                      std::span<const Axis> loops = {});

/// True only if a scalar that is in both has the same index of each loop in both. One of the two is
/// written, so it has no scalar twice. Their loops have the same lengths.
bool meetOnlyAtEqualIndices(const Footprint& a, const Footprint& b);

}  // namespace clfft
