// Piecewise-affine maps from the index j along a line to the index of an element in memory. Zero
// padding, cropping, the symmetries of spectra and the position of a filter are all such maps.
#pragma once

#include <vector>

#include "math/integers.hpp"

namespace clfft {

/// A complex number, or one part of it.
enum class Part { Whole, Re, Im };

/// For begin <= j < end, element j of the line is stored element first + step * (j - begin).
struct Segment {
  Count begin = 0;
  Count end = 0;
  Count first = 0;
  Count step = 1;
  bool negated = false;
  bool conjugated = false;
  Part part = Part::Whole;  ///< a real layout may keep the two parts in different places

  [[nodiscard]] Count last() const { return first + (end - 1 - begin) * step; }
  [[nodiscard]] Count lowest() const { return step > 0 ? first : last(); }
  [[nodiscard]] Count highest() const { return step > 0 ? last() : first; }
  bool operator==(const Segment&) const = default;
};

/// Those of one part do not overlap, and are in the order of j. An element that is in no segment
/// reads as zero and is not written.
using Segments = std::vector<Segment>;

/// The first `length` elements, each at its own index.
inline Segments prefix(Count length) {
  return {{.end = length}};
}

/// `count` elements from j = `start` on, around a cycle of `length`. With 5, 4 and 7:
///   j       0 1 2 3 4 5 6
///   stored  2 3 . . . 0 1
Segments wrapped(Count start, Count count, Count length);

/// The highest stored index, plus one.
Count storedLength(const Segments& segments);

/// What remains of the segments for begin <= j < end.
Segments restricted(const Segments& segments, Count begin, Count end);

/// One map after another: j goes through `outer`, and the result through `inner`, whose steps
/// are 1.
Segments composed(const Segments& outer, const Segments& inner);

}  // namespace clfft
