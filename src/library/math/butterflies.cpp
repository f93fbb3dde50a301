#include "math/butterflies.hpp"

namespace clfft {
namespace {

Count directOperations(Count prime) {
  return (prime - 1) * (prime + 4);
}

Count raderOperations(Count prime) {
  return 2 * butterflyOperations(prime - 1) + 4 * prime;
}

}  // namespace

bool prefersRader(Count prime) {
  // The direct sums round less, so they keep the near ties.
  return 10 * raderOperations(prime) < 9 * directOperations(prime);
}

Count butterflyOperations(Count radix) {
  if (radix <= 2) return 4 * (radix - 1);
  Count prime = 2;
  while (radix % prime != 0) ++prime;
  if (prime == radix) return prefersRader(prime) ? raderOperations(prime) : directOperations(prime);
  const Count rest = radix / prime;
  const Count twiddles = rest % prime == 0 ? (prime - 1) * (rest - (prime == 2 ? 2 : 1)) : 0;
  return rest * butterflyOperations(prime) + prime * butterflyOperations(rest) + 3 * twiddles;
}

}  // namespace clfft
