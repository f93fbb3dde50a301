// An index in a mixed radix, whose digits each have their own stride in memory.
#pragma once

#include <span>
#include <vector>

#include "math/integers.hpp"

namespace clfft {

struct Digit {
  Count length = 1;
  Count stride = 0;

  bool operator==(const Digit&) const = default;
};

/// The least significant first.
using Digits = std::vector<Digit>;

inline Count indexCount(std::span<const Digit> digits) {
  Count count = 1;
  for (const Digit& digit : digits) count *= digit.length;
  return count;
}

/// The sum of digit * stride. The top digit may exceed its length. A Number is a Count, or the
/// generator's Index.
template <class Number>
Number placeOf(Number index, const Digits& digits) {
  Number place = 0;
  for (const Digit& digit : std::span(digits).first(digits.size() - 1)) {
    place = place + index % digit.length * digit.stride;
    index = index / digit.length;
  }
  return place + index * digits.back().stride;
}

}  // namespace clfft
