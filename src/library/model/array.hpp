// Elements in memory, under the indices of a program.
#pragma once

#include "model/view.hpp"

namespace clfft {

struct Extent {
  Count length = 1;
  Count stride = 0;  ///< may be negative; with 0, all of the index's values share one element

  bool operator==(const Extent&) const = default;
};

/// One extent for each index.
using Shape = std::vector<Extent>;

struct Array {
  View view;
  Shape shape;
  bool isTemporary = false;  ///< the planner gives it a place in scratch

  /// Each has its stride on both sides.
  [[nodiscard]] std::vector<Axis> axes() const;

  /// The size that each of its buffers must have. Saturates at kUnbounded.
  [[nodiscard]] Count bytes(Precision precision) const;

  bool operator==(const Array&) const = default;
};

/// With no gaps, and the first index fastest.
Shape packedShape(std::span<const Count> lengths);

}  // namespace clfft
