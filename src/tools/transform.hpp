// Everything that a plan is told, as one value, for the programs that drive the library.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "report/axis_kinds.hpp"
#include "storage/encodings.hpp"

namespace clfft::tools {

enum class Kind { Complex, RealToComplex, ComplexToReal, Cosine, Filter };

struct DataLayout {
  clfftLayout layout = CLFFT_COMPLEX_INTERLEAVED;
  std::vector<size_t> strides;
  size_t distance = 0;
  std::vector<size_t> window;  ///< how much of each axis is stored; 0 or missing for all
  size_t start = 0;            ///< in scalars
  Encoding encoding = Encoding::Native;
  std::vector<size_t> axisStarts;  ///< the first stored element of each axis
  std::vector<size_t> weighted;    ///< not 0 for an axis that has the weights of weightsFor()
  std::vector<size_t> reversed;    ///< not 0 for an axis with a negative stride; the batch is last
  clfftResultForm form = CLFFT_RESULT_PLAIN;

  [[nodiscard]] bool isNative() const { return encoding == Encoding::Native; }
  [[nodiscard]] bool holdsHalves() const { return encoding == Encoding::Half; }
  [[nodiscard]] bool holdsIntegers() const { return rowOf(encoding).isInteger; }
  [[nodiscard]] bool isReal() const { return layout == CLFFT_REAL; }
  [[nodiscard]] bool isHermitian() const {
    return layout == CLFFT_HERMITIAN_INTERLEAVED || layout == CLFFT_HERMITIAN_PLANAR;
  }
  [[nodiscard]] bool storesReals() const { return isReal() || form != CLFFT_RESULT_PLAIN; }
  [[nodiscard]] size_t planes() const {
    const bool planar = layout == CLFFT_COMPLEX_PLANAR || layout == CLFFT_HERMITIAN_PLANAR;
    return planar && !storesReals() ? 2 : 1;
  }
  [[nodiscard]] size_t scalarsPerStride() const { return storesReals() || planes() == 2 ? 1 : 2; }

  /// The stride of an axis, or after the last one the distance, as the library takes it.
  [[nodiscard]] size_t signedStride(size_t axis) const;

  /// Whether it has starts, weights, a negative stride or a form.
  [[nodiscard]] bool isInPipeline() const;
};

/// `in` is what the run reads, so a filter that runs backward has its plan's sides swapped.
struct Transform {
  std::vector<size_t> lengths;
  size_t batch = 1;
  clfftPrecision precision = CLFFT_SINGLE;
  clfftDirection direction = CLFFT_FORWARD;  ///< see effectiveDirection()
  bool inPlace = false;
  bool transposed = false;
  DataLayout in;
  DataLayout out;
  std::vector<clfftAxisKind> kinds;  ///< the last stands for all later axes; none means Fourier
  std::vector<size_t> taps;          ///< of a filter; 0 or missing for the axis's length
  std::vector<size_t> origins;
  bool filterIsSpectrum = false;
  std::optional<clfftEffort> effort;  ///< or else the environment's
  int exponentSign = -1;              ///< of the forward transform

  [[nodiscard]] Kind kind() const;
  [[nodiscard]] clfftAxis axis(size_t index) const;

  [[nodiscard]] bool isAdjoint() const {
    return kind() == Kind::Filter && direction == CLFFT_BACKWARD;
  }

  /// Whether it takes real samples to all of their bins.
  [[nodiscard]] bool hasWholeSpectrum() const {
    return kind() == Kind::RealToComplex && !out.isHermitian() && !out.isReal();
  }

  void storeWholeSpectrum() {
    out.layout = CLFFT_COMPLEX_INTERLEAVED;
    // Only a plan that is made from axes takes these layouts.
    if (kinds.empty()) kinds = {CLFFT_AXIS_FOURIER};
  }

  /// Whether a filter's taps are conjugated and reversed.
  [[nodiscard]] bool correlates() const;

  /// The axes in the library's order: those that are transformed, then the batch axes.
  [[nodiscard]] std::vector<size_t> axisOrder() const;

  /// Whether clFFT 2.12.2's interface can describe it.
  [[nodiscard]] bool isClassic() const;

  /// Of one batch item, and of one transform. They differ if an axis is a batch axis.
  [[nodiscard]] size_t points() const;
  [[nodiscard]] size_t transformedPoints() const;
  [[nodiscard]] std::vector<size_t> filterLengths() const;
  [[nodiscard]] size_t scalarBytes() const { return precision == CLFFT_DOUBLE ? 8 : 4; }
  [[nodiscard]] size_t scalarBytes(const DataLayout& side) const {
    return side.isNative() ? scalarBytes() : static_cast<size_t>(rowOf(side.encoding).bytes);
  }

  /// A transform with a half spectrum takes its direction from its layouts.
  [[nodiscard]] clfftDirection effectiveDirection() const;

  /// What the library multiplies results by unless it is told otherwise.
  [[nodiscard]] long double defaultScale() const;

  /// The lengths before a window is applied. `side` is `in` or `out`, here and below.
  [[nodiscard]] std::vector<size_t> wholeLengths(const DataLayout& side) const;
  [[nodiscard]] std::vector<size_t> storedLengths(const DataLayout& side) const;

  /// The index along an axis of its stored element `s`.
  [[nodiscard]] size_t indexOf(const DataLayout& side, size_t axis, size_t s) const;

  /// The weight of each stored element of an axis: a Hamming window in the input and a rising ramp
  /// in the output, if it is `weighted`. Otherwise all are 1.
  [[nodiscard]] std::vector<double> weightsFor(const DataLayout& side, size_t axis) const;

  /// The offset of element 0 from the side's `start`, which leaves room for negative strides.
  [[nodiscard]] size_t firstOffset(const DataLayout& side) const;

  /// The size of each buffer, up to the last element. Throws if that overflows.
  [[nodiscard]] size_t bufferBytes(const DataLayout& side) const;

  /// Visits the offsets of one batch item's elements, the first axis varying fastest.
  void forEachOffset(const DataLayout& side, size_t item,
                     const std::function<void(size_t)>& visit) const;

  /// The conventional count: 5 N log2 N for each item, half that for real data, and twice
  /// that for a filter.
  [[nodiscard]] double operations() const;
};

/// Replaces strides and distances that are missing or 0 by those of clfftPackStrides.
void packUnsetStrides(Transform& transform);

/// 0 beyond the end of the list.
size_t entry(const std::vector<size_t>& list, size_t index);

/// The product of the lengths. Throws if that overflows.
size_t product(const std::vector<size_t>& lengths);

/// Visits the sum of index times stride for each point of a box, the first axis varying fastest.
void forEachInBox(const std::vector<size_t>& lengths, const std::vector<size_t>& strides,
                  const std::function<void(size_t)>& visit);

}  // namespace clfft::tools
