// Where a view's index maps send an element of the tile, and the reverse.
#pragma once

#include "codegen/emitter.hpp"
#include "codegen/values/numbers.hpp"

namespace clfft {

/// What a view finds in memory separately: the whole element, or each of its parts.
std::vector<Part> partsFor(const View& view);

/// Where an element is stored if it falls in one segment of the map.
struct Location {
  Condition applies;
  Index offset;  ///< in the units of the view's strides
  bool negated = false;
  bool conjugated = false;
  Index stored;  ///< the index along the map's axis
};

/// The one of several locations that applies when the kernel runs.
struct SelectedLocation {
  Condition applies = Condition::known(false);
  Index index;  ///< its offset or its stored index
  Condition negatesRe;
  Condition negatesIm;

  /// Turns a value between the signs of memory and those of the tile.
  [[nodiscard]] Complex withSigns(Source& source, const Complex& value) const {
    return {negatedIf(negatesRe, value.re, source), negatedIf(negatesIm, value.im, source)};
  }
};

/// The element's offset if the view had no maps.
Index plainOffset(const Emitter& emitter, Side side, const Coordinates& at, const Line& line);

/// Where the element would be if the view lacked one of its maps, or with null if it has them all.
/// The others must neither split the parts nor change signs.
Location locationWithout(const IndexMap* map, Emitter& emitter, Side side, const Coordinates& at,
                         const Line& line);

/// One for each of the part's segments in the first map, so the list has the same form for every
/// element of a view. At most one applies.
std::vector<Location> locationsOf(Emitter& emitter, Side side, const Coordinates& at,
                                  const Line& line, Part part);

/// With the offset.
SelectedLocation selectLocation(Emitter& emitter, Side side, const Coordinates& at,
                                const Line& line, Part part);

/// With the stored index along one axis, of the element or of one of its parts.
SelectedLocation selectStoredIndex(Emitter& emitter, Side side, const Coordinates& at,
                                   const Line& line, Part part, std::size_t along);

/// False for bins 0 and N / 2 of a fold that zeroes imaginary parts.
Condition isInnerBin(const Emitter& emitter, Side side, const Coordinates& at, const Line& line);

/// False for those of them that are their own mirror image.
Condition hasImaginaryPart(const Emitter& emitter, Side side, const Coordinates& at,
                           const Line& line);

/// An element of the tile that the map may send to a given stored element.
struct Preimage {
  Condition applies;
  Index coordinate;
  Count part = 0;  ///< for a real layout: 0 is the real part, and 1 the imaginary
  bool negated = false;
};

/// The inverse of a map, for an access whose pattern is Reordered.
std::vector<Preimage> preimagesOf(const IndexMap& map, const Index& stored);

}  // namespace clfft
