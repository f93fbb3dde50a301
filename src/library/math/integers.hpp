// Integer arithmetic that planning and code generation share.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace clfft {

/// A length, stride or offset. Signed, so that differences need no care.
using Count = std::int64_t;

/// Larger than any real size, yet small enough that adding two cannot overflow.
inline constexpr Count kUnbounded = Count{1} << 60;

/// The size, or kUnbounded if that is less.
constexpr Count saturated(std::uint64_t size) {
  return size < std::uint64_t{kUnbounded} ? static_cast<Count>(size) : kUnbounded;
}

constexpr Count ceilDiv(Count value, Count divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr Count roundUp(Count value, Count multiple) {
  return ceilDiv(value, multiple) * multiple;
}

/// The product of two non-negative numbers, or kUnbounded if that is less.
constexpr Count saturatingProduct(Count a, Count b) {
  constexpr Count kRoot = Count{1} << 30;  // most factors are smaller, and need no slow division
  return (a > kRoot || b > kRoot) && b != 0 && a > kUnbounded / b ? kUnbounded : a * b;
}

/// The sum of two numbers in [0, kUnbounded], or kUnbounded if that is less.
constexpr Count saturatingSum(Count a, Count b) {
  return a + b > kUnbounded ? kUnbounded : a + b;
}

struct Division {
  Count quotient = 0;
  Count remainder = 0;
};

/// a b = quotient divisor + remainder, even if a b overflows. No argument is negative, and the
/// quotient is below 2^50.
inline Division divideProduct(Count a, Count b, Count divisor) {
  // The estimate is off by 1 at most. So the remainder is small, and right though its terms wrap.
  const auto estimate = static_cast<Count>(static_cast<double>(a) * static_cast<double>(b) /
                                           static_cast<double>(divisor));
  const auto wrapping = [](Count value) { return static_cast<std::uint64_t>(value); };
  const auto rest =
      static_cast<Count>(wrapping(a) * wrapping(b) - wrapping(estimate) * wrapping(divisor));
  if (rest < 0) return {estimate - 1, rest + divisor};
  return rest < divisor ? Division{estimate, rest} : Division{estimate + 1, rest - divisor};
}

Count product(std::span<const Count> values);

/// The least power of two that is at least n.
Count powerOfTwoFrom(Count n);

/// The least power of two whose square is at least n.
Count powerOfTwoNearRoot(Count n);

/// Prime factors in ascending order, with repeats. Empty for 1.
std::vector<Count> primeFactors(Count n);

/// 1 for n = 1.
Count largestPrimeFactor(Count n);

/// The least product of 2, 3, 5 and 7 that is at least n, for n up to kUnbounded.
Count smoothFrom(Count n);

/// The divisors of n that do not exceed `limit`, in ascending order.
std::vector<Count> divisorsUpTo(Count n, Count limit);

constexpr double toDouble(Count count) {
  return static_cast<double>(count);
}

}  // namespace clfft
