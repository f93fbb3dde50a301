// A plan as the C interface shows it: independent settings that need agree only when it is baked.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "api/arguments.hpp"
#include "model/demands.hpp"
#include "model/problem.hpp"
#include "runtime/run.hpp"

namespace clfft {

inline bool isComplex(clfftLayout layout) {
  return layout == CLFFT_COMPLEX_INTERLEAVED || layout == CLFFT_COMPLEX_PLANAR;
}

inline bool isHermitian(clfftLayout layout) {
  return layout == CLFFT_HERMITIAN_INTERLEAVED || layout == CLFFT_HERMITIAN_PLANAR;
}

/// Three lists that are set separately, and so may differ in size.
struct AxisLists {
  std::vector<size_t> lengths;
  std::vector<size_t> inStrides;
  std::vector<size_t> outStrides;
  std::vector<clfftAxis> created;  ///< as clfftCreatePlan got them; the lists above override them
};

struct UserCallback {
  std::optional<Callback> code;
  Memory data;
  Scalars scalars{};

  [[nodiscard]] bool isIndexed() const {
    return code && std::holds_alternative<ValueFunction>(*code);
  }
};

/// What can be set for one side of a transformed axis, beside the members of clfftAxis.
struct AxisEnd {
  cl_long start = 0;
  std::shared_ptr<const std::vector<double>> weights;  ///< shared, because each setter copies
};

class Settings {
 public:
  /// The defaults for these lengths.
  explicit Settings(std::span<const size_t> lengths);

  /// The defaults for these axes, which have been checked.
  explicit Settings(std::span<const clfftAxis> axes);

  /// The transformed axes, then the batch axes. A stride that is missing is 0.
  [[nodiscard]] std::vector<clfftAxis> axes() const;

  /// Fourier, if any axis is so.
  [[nodiscard]] Family family() const;
  [[nodiscard]] bool hasFilter() const { return clfft::hasFilter(family()); }

  /// Whether the items of `batch` differ in their filters.
  [[nodiscard]] bool hasFilterForEachItem() const { return firstBatch_.filterLength > 1; }

  /// The defaults, unless they were edited. Both throw if there is no such transformed axis.
  [[nodiscard]] AxisEnd axisEnd(size_t axis, Side side) const;
  AxisEnd& editAxisEnd(size_t axis, Side side);

  /// All weights end to end: axis by axis, the input's before the output's.
  [[nodiscard]] std::vector<double> allWeights() const;

  [[nodiscard]] UserCallback& callback(Side side) { return side == Side::In ? pre : post; }

  /// Whether it was created from batch axes alone, and so only copies.
  [[nodiscard]] bool isCopy() const { return isCopy_; }

  [[nodiscard]] const AxisLists& shape() const { return shape_; }

  /// For a setter that speaks of this many dimensions.
  AxisLists& editShape(size_t dimensions);

  /// clFFT's Bake drops the length-1 axes of a complex plan, and the getters show it. They come
  /// back if a later setter needs them, so that the plan behaves like a new one.
  void dropUnitAxes();
  void restoreUnitAxes();

  [[nodiscard]] bool isReal() const { return inLayout == CLFFT_REAL || outLayout == CLFFT_REAL; }

  /// Whether it goes between real samples and half of their spectrum, and so has one direction.
  [[nodiscard]] bool isHalved() const { return isHermitian(inLayout) || isHermitian(outLayout); }
  [[nodiscard]] bool storesWholeSpectrum() const {
    return inLayout == CLFFT_REAL && isComplex(outLayout);
  }

  clfftPrecision precision = CLFFT_SINGLE;
  clfftLayout inLayout = CLFFT_COMPLEX_INTERLEAVED;
  clfftLayout outLayout = CLFFT_COMPLEX_INTERLEAVED;
  clfftResultLocation location = CLFFT_INPLACE;
  clfftResultTransposed transposed = CLFFT_NOTRANSPOSE;
  clfftStorage inStorage = CLFFT_STORAGE_FULL;
  clfftStorage outStorage = CLFFT_STORAGE_FULL;
  clfftResultForm form = CLFFT_RESULT_PLAIN;
  int exponentSign = -1;         ///< of the forward transform
  std::optional<Effort> effort;  ///< a UserPlan fills it in from the environment
  size_t batch = 1;              ///< with the distances, the first batch axis
  /// The longest batch that has run with all other settings as they are, if it is not below
  /// `batch`. Its kernels serve the shorter one.
  size_t batchThatRan = 0;
  size_t inDistance = 1;
  size_t outDistance = 1;
  double forwardScale = 1;
  double backwardScale = 1;
  UserCallback pre;
  UserCallback post;

 private:
  void requireAxis(size_t axis) const;

  AxisLists shape_;
  std::optional<AxisLists> withUnitAxes_;
  clfftAxis firstBatch_{CLFFT_AXIS_BATCH};  ///< the members above override it
  std::vector<clfftAxis> moreBatches_;
  std::map<std::pair<size_t, Side>, AxisEnd> ends_;
  bool isCopy_ = false;
};

}  // namespace clfft
