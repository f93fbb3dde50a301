// The sizes of numbers, in arithmetic and in memory.
#pragma once

#include "math/integers.hpp"
#include "storage/encodings.hpp"

namespace clfft {

/// Of the arithmetic.
enum class Precision { Single, Double };

constexpr Count scalarBytes(Precision precision) {
  return precision == Precision::Single ? 4 : 8;
}

constexpr Count complexBytes(Precision precision) {
  return 2 * scalarBytes(precision);
}

constexpr Count scalarBytes(Encoding encoding, Precision precision) {
  return encoding == Encoding::Native ? scalarBytes(precision) : rowOf(encoding).bytes;
}

}  // namespace clfft
