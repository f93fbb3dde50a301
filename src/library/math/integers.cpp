#include "math/integers.hpp"

#include <algorithm>
#include <bit>

namespace clfft {

Count product(std::span<const Count> values) {
  Count result = 1;
  for (const Count value : values) result = saturatingProduct(result, value);
  return result;
}

Count powerOfTwoFrom(Count n) {
  return static_cast<Count>(std::bit_ceil(static_cast<std::uint64_t>(n)));
}

Count powerOfTwoNearRoot(Count n) {
  Count root = 1;
  while (root * root < n) root *= 2;
  return root;
}

std::vector<Count> primeFactors(Count n) {
  std::vector<Count> factors;
  for (Count candidate = 2; candidate * candidate <= n; ++candidate) {
    for (; n % candidate == 0; n /= candidate) factors.push_back(candidate);
  }
  if (n > 1) factors.push_back(n);
  return factors;
}

Count largestPrimeFactor(Count n) {
  for (Count candidate = 2; candidate * candidate <= n; ++candidate) {
    while (n % candidate == 0 && n > candidate) n /= candidate;
  }
  return n;
}

Count smoothFrom(Count n) {
  Count best = powerOfTwoFrom(n);
  for (Count sevens = 1; sevens < best; sevens *= 7) {
    for (Count fives = sevens; fives < best; fives *= 5) {
      for (Count odd = fives; odd < best; odd *= 3) {
        best = std::min(best, odd * powerOfTwoFrom(ceilDiv(n, odd)));
      }
    }
  }
  return best;
}

std::vector<Count> divisorsUpTo(Count n, Count limit) {
  std::vector<Count> divisors;
  for (Count low = 1; low <= limit && low * low <= n; ++low) {
    if (n % low != 0) continue;
    divisors.push_back(low);
    if (const Count high = n / low; high != low && high <= limit) divisors.push_back(high);
  }
  std::sort(divisors.begin(), divisors.end());
  return divisors;
}

}  // namespace clfft
