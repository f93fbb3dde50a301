#pragma once

#include "math/integers.hpp"

namespace clfft {

/// Which of a vector's lines each lane holds.
///
/// AVX moves numbers cheaply only within each half of a vector. Parting eight complex numbers into
/// their real and imaginary parts takes two shuffles if the lanes may hold lines 0 1 4 5 2 3 6 7,
/// and twice as many for the natural order.
struct LaneOrder {
  Count lanes = 1;
  bool swapsQuarters = false;  ///< the second and the third

  /// The line in a lane, and equally the lane of a line. A Number is a Count or an Index.
  template <class Number>
  [[nodiscard]] Number operator()(const Number& lane) const {
    if (!swapsQuarters) return lane;
    const Count quarter = lanes / 4;
    return lane % quarter + lane / quarter % 2 * (2 * quarter) + lane / (2 * quarter) * quarter;
  }
};

}  // namespace clfft
