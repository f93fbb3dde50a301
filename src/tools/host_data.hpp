// The host's copy of one side's buffers.
#pragma once

#include <complex>
#include <cstddef>
#include <span>
#include <vector>

#include "tools/transform.hpp"

namespace clfft::tools {

/// One batch item's elements, the first axis varying fastest.
using Signal = std::vector<std::complex<long double>>;

class HostData {
 public:
  HostData(clfftPrecision precision, size_t planes, size_t bytesEach);

  /// Zeros for one side of a transform, at least as many bytes as it needs.
  HostData(const Transform& transform, const DataLayout& side, size_t leastBytes = 0);

  [[nodiscard]] size_t planes() const { return planes_.size(); }
  [[nodiscard]] size_t scalars() const { return planes_.front().size() / scalarBytes_; }
  [[nodiscard]] std::span<std::byte> bytes(size_t plane) { return planes_[plane]; }

  [[nodiscard]] double scalar(size_t plane, size_t index) const;
  /// Integers are rounded and saturate, and take their largest value for a NaN.
  void setScalar(size_t plane, size_t index, double value);

  [[nodiscard]] std::complex<double> element(const DataLayout& side, size_t offset) const;
  void setElement(const DataLayout& side, size_t offset, std::complex<double> value);

  void fill(double value);

  /// Every scalar uniform in [-1, 1), or over the range of integers; the same for the same seed.
  void randomise(unsigned seed);

  [[nodiscard]] Signal signal(const Transform& transform, const DataLayout& side,
                              size_t item) const;

  bool operator==(const HostData&) const = default;

 private:
  size_t scalarBytes_;
  Encoding encoding_ = Encoding::Native;
  std::vector<std::vector<std::byte>> planes_;
};

/// Those of the taps, or of the spectrum if the filter is given as one.
std::vector<size_t> givenFilterLengths(const Transform& transform);
std::vector<size_t> givenFilterStrides(const Transform& transform);

/// The filter that the programs use: random, packed, and of about unit gain.
HostData filterFor(const Transform& transform);

/// Its taps or bins, the first axis varying fastest and batch axes last.
Signal tapsOf(const Transform& transform, const HostData& filter);

/// A power as a magnitude, whose error compares with that of a plain result.
std::complex<long double> withoutSquare(const DataLayout& side, std::complex<long double> value);

/// Accumulates the relative L2 error over any number of elements.
class ErrorMeter {
 public:
  void add(std::complex<long double> actual, std::complex<long double> expected) {
    difference_ += std::norm(actual - expected);
    size_ += std::norm(expected);
  }
  void add(const Signal& actual, const Signal& expected, long double scale);

  /// Errors are in proportion to a whole result, so a part of one that happens to be small is
  /// measured against this sum of squares instead.
  void expectAtLeast(long double size) { leastSize_ += size; }

  /// NaN if any element was.
  [[nodiscard]] double relativeError() const;

 private:
  long double difference_ = 0;
  long double size_ = 0;
  long double leastSize_ = 0;
};

}  // namespace clfft::tools
