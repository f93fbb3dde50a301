// A summary of how one side of a pass meets memory. The cost model and staging decide
// by this, so that none of them has to know every format and every kind of map.
#pragma once

#include <vector>

#include "model/pass.hpp"

namespace clfft {

/// A box is the set of offsets that some axes span: the sums of index * stride.
enum class Pattern {
  Strided,    ///< a line is a box, and the tile has its elements in the same order
  Reordered,  ///< a line is a box, within which maps move the elements
  Bounded,    ///< as Strided, but all lines end early, where a kernel argument says
  Section,    ///< as Strided, but a line may reach beyond the data, and lines overlap
  Irregular,  ///< a map spans several tiles or folds, so the elements of one line make no box
};

struct Access {
  Pattern pattern = Pattern::Strided;
  bool throughAccessor = false;
  bool converts = false;  ///< the encoding is not the native one
  bool repeats = false;   ///< it may reach a stored element more than once
  bool scatters = false;  ///< neighbours in the tile are far apart in a row without gaps

  std::vector<Axis> box;   ///< of one line, unless the pattern is irregular
  Count lineStride = 0;    ///< between neighbouring lines
  Count denseStride = 1;   ///< the stride that leaves no gap between the box's elements
  Count scalarsInRow = 1;  ///< 2 if an element of the box is two neighbouring scalars

  /// The indices of the box's axes and then of the lines, from the smallest stride to the largest.
  std::vector<std::size_t> order;

  /// The units of stride that an element of the tile covers: 2 for a pair of neighbouring samples.
  Count elementSpan = 1;

  Count scalarBytes = 0;
  Count strideBytes = 0;    ///< what one unit of stride spans
  Count bytes = 0;          ///< that the whole pass reads or writes
  Count distinctBytes = 0;  ///< the same, counting once what a map or overlapping rows reach twice

  /// Whether the kernel itself reaches a box, and so may prefetch it or move it as vectors.
  [[nodiscard]] bool isDirect() const { return !throughAccessor && pattern != Pattern::Irregular; }
};

/// A loop's spacing, for putting loops in order. One that stays in place goes last.
inline Count loopSpacing(Count stride) {
  return stride == 0 ? kUnbounded : std::abs(stride);
}

Access accessOf(const Pass& pass, Side side);

}  // namespace clfft
