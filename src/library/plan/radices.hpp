// Ways to write a length as a product of butterflies, and what a butterfly costs.
#pragma once

#include <vector>

#include "math/integers.hpp"

namespace clfft {

/// A butterfly takes about p^2 operations. Beyond this prime, Bluestein's algorithm is used.
inline constexpr Count kLargestButterflyPrime = 31;

inline bool hasButterflies(Count length) {
  return largestPrimeFactor(length) <= kLargestButterflyPrime;
}

/// The most even factorisations with the fewest stages, and with one and two stages more: up to
/// `perStageCount` of each, largest radix first. Only a prime may exceed `largestRadix`.
std::vector<std::vector<Count>> radixChoices(Count length, Count largestRadix,
                                             std::size_t perStageCount);

/// Roughly how many additions, multiplications and fused ones a butterfly takes.
Count butterflyOperations(Count radix);

}  // namespace clfft
