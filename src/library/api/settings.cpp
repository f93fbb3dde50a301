#include "api/settings.hpp"

#include <algorithm>

#include "api/boundary.hpp"
#include "model/text.hpp"

namespace clfft {

Settings::Settings(std::span<const size_t> lengths) {
  for (const size_t length : lengths) {
    shape_.lengths.push_back(length);
    shape_.inStrides.push_back(inDistance);
    inDistance *= length;
  }
  shape_.outStrides = shape_.inStrides;
  outDistance = inDistance;
  backwardScale = 1 / static_cast<double>(inDistance);
}

Shape& Settings::editShape(size_t dimensions) {
  if (dimensions > shape_.lengths.size()) restoreUnitAxes();
  withUnitAxes_.reset();
  return shape_;
}

void Settings::dropUnitAxes() {
  if (isReal() || transposed == CLFFT_TRANSPOSED) return;
  Shape kept;
  for (size_t i = 0; i < shape_.lengths.size(); ++i) {
    if (shape_.lengths[i] == 1) continue;
    kept.lengths.push_back(shape_.lengths[i]);
    kept.inStrides.push_back(shape_.inStrides.at(i));
    kept.outStrides.push_back(shape_.outStrides.at(i));
  }
  if (kept.lengths.empty()) kept = {{1}, {shape_.inStrides.at(0)}, {shape_.outStrides.at(0)}};
  if (kept.lengths.size() == shape_.lengths.size()) return;
  withUnitAxes_ = std::move(shape_);
  shape_ = std::move(kept);
}

void Settings::restoreUnitAxes() {
  if (withUnitAxes_) shape_ = std::move(*withUnitAxes_);
  withUnitAxes_.reset();
}

size_t dimensionCount(const clfftDim& dim) {
  const int count = valueOf(dim);
  if (count < CLFFT_1D || count > CLFFT_3D) {
    throw Error(CLFFT_NOTIMPLEMENTED, concat("a plan has 1 to 3 dimensions, not ", count));
  }
  return count;
}

std::span<const size_t> lengthsArgument(const clfftDim& dim, const size_t* lengths) {
  requirePointer(lengths, "the lengths");
  const std::span<const size_t> list(lengths, dimensionCount(dim));
  Count points = 1;
  for (const size_t length : list) points = saturatingProduct(points, saturated(length));
  if (points == 0 || points >= saturated(SIZE_MAX)) {
    throw Error(CLFFT_INVALID_ARG_VALUE, concat("the lengths ", join(list, " x "),
                                                points == 0 ? " include a 0" : " overflow"));
  }
  return list;
}

Count saturated(size_t value) {
  return static_cast<Count>(std::min<std::uint64_t>(value, kUnbounded));
}

}  // namespace clfft
