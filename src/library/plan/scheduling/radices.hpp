// Ways to write a pass's transforms as products of butterflies.
#pragma once

#include <vector>

#include "model/schedule.hpp"

namespace clfft {

/// No complex butterfly is longer than this prime, and few devices have the registers for it.
inline constexpr Count kLargestButterflyPrime = 61;

/// A real butterfly holds half as many numbers.
inline constexpr Count kLargestRealButterflyPrime = 127;

/// Only a prime butterfly may be longer than this.
inline constexpr Count kLargestRadix = 32;

/// Every promising choice. Only a prime may exceed `largestRadix`.
std::vector<Radices> radixCombinations(const Pass& pass, Count largestRadix);

/// Whether these radices can compute the pass.
bool areRadicesOf(const Pass& pass, const Radices& all);

}  // namespace clfft
