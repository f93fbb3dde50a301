#include "api/settings.hpp"

#include <algorithm>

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

Settings::Settings(std::span<const clfftAxis> axes) {
  for (const clfftAxis& axis : axes) {
    (axis.kind == CLFFT_AXIS_BATCH ? moreBatches_ : shape_.created).push_back(axis);
  }
  isCopy_ = shape_.created.empty();
  if (isCopy_) shape_.created = {{CLFFT_AXIS_FOURIER, 1, 1, 1}};
  Count points = 1;
  Count fourierPoints = 1;
  for (const clfftAxis& axis : shape_.created) {
    shape_.lengths.push_back(axis.length);
    shape_.inStrides.push_back(axis.inStride);
    shape_.outStrides.push_back(axis.outStride);
    points *= saturated(axis.length);
    if (familyOf(axis.kind) == Family::Fourier) fourierPoints *= saturated(axis.length);
  }
  inDistance = outDistance = points;
  if (!moreBatches_.empty()) {
    firstBatch_ = moreBatches_.front();
    batch = firstBatch_.length;
    inDistance = firstBatch_.inStride;
    outDistance = firstBatch_.outStride;
    moreBatches_.erase(moreBatches_.begin());
  }
  backwardScale = 1 / static_cast<double>(fourierPoints);
  if (family() == Family::Cosine) inLayout = outLayout = CLFFT_REAL;
}

Family Settings::family() const {
  std::vector<clfftAxisKind> kinds;
  for (const clfftAxis& axis : shape_.created) kinds.push_back(axis.kind);
  // clfftSetPlanDim may have dropped some of them.
  return familyOfPlan(std::span(kinds).first(std::min(kinds.size(), shape_.lengths.size())));
}

void Settings::requireAxis(size_t axis) const {
  const size_t count = (withUnitAxes_ ? *withUnitAxes_ : shape_).lengths.size();
  if (axis < count) return;
  throw Error(CLFFT_INVALID_ARG_INDEX,
              concat("the plan's transformed axes are 0 to ", count - 1, ", not ", axis));
}

AxisEnd Settings::axisEnd(size_t axis, Side side) const {
  requireAxis(axis);
  const auto found = ends_.find({axis, side});
  return found == ends_.end() ? AxisEnd() : found->second;
}

AxisEnd& Settings::editAxisEnd(size_t axis, Side side) {
  requireAxis(axis);
  restoreUnitAxes();
  return ends_[{axis, side}];
}

std::vector<double> Settings::allWeights() const {
  std::vector<double> all;
  for (const auto& [place, end] : ends_) {
    if (end.weights && place.first < shape_.lengths.size())
      all.insert(all.end(), end.weights->begin(), end.weights->end());
  }
  return all;
}

std::vector<clfftAxis> Settings::axes() const {
  const auto entry = [](const std::vector<size_t>& list, size_t i) {
    return i < list.size() ? list[i] : 0;
  };
  std::vector<clfftAxis> all = shape_.created;
  all.resize(shape_.lengths.size(), {all.empty() ? CLFFT_AXIS_FOURIER : all.front().kind});
  for (size_t i = 0; i < all.size(); ++i) {
    all[i].length = shape_.lengths[i];
    all[i].inStride = entry(shape_.inStrides, i);
    all[i].outStride = entry(shape_.outStrides, i);
  }
  clfftAxis& first = all.emplace_back(firstBatch_);
  std::tie(first.length, first.inStride, first.outStride) =
      std::tie(batch, inDistance, outDistance);
  all.insert(all.end(), moreBatches_.begin(), moreBatches_.end());
  return all;
}

}  // namespace clfft
