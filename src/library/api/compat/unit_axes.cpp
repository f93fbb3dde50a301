// clFFT's Bake drops the axes of length 1 from a complex plan, and its getters show that.
#include "api/settings.hpp"

namespace clfft {

AxisLists& Settings::editShape(size_t dimensions) {
  if (dimensions > shape_.lengths.size()) restoreUnitAxes();
  withUnitAxes_.reset();
  return shape_;
}

void Settings::dropUnitAxes() {
  if (isReal() || transposed == CLFFT_TRANSPOSED || !shape_.created.empty()) return;
  // Starts, weights and indexed callbacks name axes by number, so no axis may go.
  if (!ends_.empty() || pre.isIndexed() || post.isIndexed()) return;
  AxisLists kept;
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

}  // namespace clfft
