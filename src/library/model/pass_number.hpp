// Names one of the numbers in a pass, so that a kernel can take it as an argument.
#pragma once

#include <compare>
#include <cstddef>

#include "model/axis.hpp"

namespace clfft {

struct PassNumber {
  enum class What {
    // Of an axis.
    Length,
    In,
    Out,
    Filter,
    // Of a map.
    MapStride,
    FoldedLength,
    // Of one of a map's segments.
    Begin,
    End,
    First,
    // Of one of a map's mirrored axes.
    MirroredLength,
    MirroredStride,
  };

  What what = What::Length;
  std::size_t owner = 0;  ///< the axis, counting the tile's and then the loops; or the map
  Side side = Side::In;   ///< of the map
  std::size_t part = 0;   ///< the segment or the mirrored axis

  static PassNumber stride(std::size_t axis, Side side) {
    return {side == Side::In ? What::In : What::Out, axis};
  }
  auto operator<=>(const PassNumber&) const = default;
};

}  // namespace clfft
