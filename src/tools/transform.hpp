// Everything that a plan is told, as one value, for the programs that drive the library.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "clFFT.h"

namespace clfft::tools {

enum class Kind { Complex, RealToComplex, ComplexToReal };

struct DataLayout {
  clfftLayout layout = CLFFT_COMPLEX_INTERLEAVED;
  std::vector<size_t> strides;
  size_t distance = 0;

  [[nodiscard]] bool isReal() const { return layout == CLFFT_REAL; }
  [[nodiscard]] bool isHermitian() const {
    return layout == CLFFT_HERMITIAN_INTERLEAVED || layout == CLFFT_HERMITIAN_PLANAR;
  }
  [[nodiscard]] size_t planes() const {
    return layout == CLFFT_COMPLEX_PLANAR || layout == CLFFT_HERMITIAN_PLANAR ? 2 : 1;
  }
  [[nodiscard]] size_t scalarsPerStride() const { return isReal() || planes() == 2 ? 1 : 2; }
};

struct Transform {
  std::vector<size_t> lengths;
  size_t batch = 1;
  clfftPrecision precision = CLFFT_SINGLE;
  clfftDirection direction = CLFFT_FORWARD;  ///< see effectiveDirection()
  bool inPlace = false;
  bool transposed = false;
  DataLayout in;
  DataLayout out;

  [[nodiscard]] Kind kind() const;
  [[nodiscard]] size_t points() const;
  [[nodiscard]] size_t scalarBytes() const { return precision == CLFFT_DOUBLE ? 8 : 4; }

  /// A real transform takes its direction from its layouts.
  [[nodiscard]] clfftDirection effectiveDirection() const;

  /// What the library multiplies results by unless it is told otherwise.
  [[nodiscard]] long double defaultScale() const;

  /// `side` is `in` or `out`, here and below.
  [[nodiscard]] std::vector<size_t> storedLengths(const DataLayout& side) const;

  /// The size of each buffer, up to the last element. Throws if that overflows.
  [[nodiscard]] size_t bufferBytes(const DataLayout& side) const;

  /// Visits the offsets of one batch item's elements, the first axis varying fastest.
  void forEachOffset(const DataLayout& side, size_t item,
                     const std::function<void(size_t)>& visit) const;

  /// The conventional count: 5 N log2 N for each item, and half that for real data.
  [[nodiscard]] double operations() const;
};

/// Replaces strides and distances that are missing or 0 by packed ones. In place, real rows are
/// padded to the size of their bins.
void packUnsetStrides(Transform& transform);

/// A packed, out-of-place transform from "kind:lengths:precision[:batch]", as in "r2c:64x32:d:10".
/// The batch is 0 if the text gives none. Throws std::invalid_argument.
Transform parseCase(const std::string& text);

/// The same notation, with the batch.
std::string caseName(const Transform& transform);

/// Lengths from text such as "64x32", and back.
std::vector<size_t> parseLengths(const std::string& text);
std::string lengthsName(const std::vector<size_t>& lengths);

}  // namespace clfft::tools
