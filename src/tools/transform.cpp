#include "tools/transform.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <span>
#include <stdexcept>

namespace clfft::tools {
namespace {

size_t multiplyAdd(size_t a, size_t b, size_t c = 0) {
  if (b != 0 && a > (SIZE_MAX - c) / b)
    throw std::invalid_argument("the transform's size overflows");
  return a * b + c;
}

/// How far the axes with negative strides reach, or the others.
size_t reach(const Transform& t, const DataLayout& side, bool negative) {
  std::vector<size_t> lengths = t.storedLengths(side);
  lengths.push_back(t.batch);
  size_t sum = 0;
  for (size_t i = 0; i < lengths.size(); ++i) {
    if ((entry(side.reversed, i) != 0) == negative)
      sum =
          multiplyAdd(lengths[i] - 1, i < t.lengths.size() ? side.strides[i] : side.distance, sum);
  }
  return sum;
}

void forEachFrom(size_t base, std::span<const size_t> lengths, std::span<const size_t> strides,
                 const std::function<void(size_t)>& visit) {
  const size_t last = lengths.size() - 1;
  for (size_t i = 0; i < lengths[last]; ++i) {
    const size_t offset = base + i * strides[last];
    last == 0 ? visit(offset) : forEachFrom(offset, lengths.first(last), strides, visit);
  }
}

}  // namespace

size_t entry(const std::vector<size_t>& list, size_t index) {
  return index < list.size() ? list[index] : 0;
}

size_t product(const std::vector<size_t>& lengths) {
  size_t count = 1;
  for (const size_t length : lengths) count = multiplyAdd(count, length);
  return count;
}

void forEachInBox(const std::vector<size_t>& lengths, const std::vector<size_t>& strides,
                  const std::function<void(size_t)>& visit) {
  forEachFrom(0, lengths, strides, visit);
}

size_t DataLayout::signedStride(size_t axis) const {
  const size_t size = axis < strides.size() ? strides[axis] : distance;
  return entry(reversed, axis) != 0 ? 0 - size : size;
}

bool DataLayout::isInPipeline() const {
  return !axisStarts.empty() || !weighted.empty() || !reversed.empty() ||
         form != CLFFT_RESULT_PLAIN;
}

Kind Transform::kind() const {
  if (hasFilter(familyOfPlan(kinds))) return Kind::Filter;
  if (familyOfPlan(kinds) == Family::Cosine) return Kind::Cosine;
  if (in.isReal()) return Kind::RealToComplex;
  return out.isReal() ? Kind::ComplexToReal : Kind::Complex;
}

clfftAxis Transform::axis(size_t index) const {
  return {kinds.empty() ? CLFFT_AXIS_FOURIER : kinds[std::min(index, kinds.size() - 1)],
          lengths.at(index),
          index < in.strides.size() ? in.signedStride(index) : 0,
          index < out.strides.size() ? out.signedStride(index) : 0,
          entry(in.window, index),
          entry(out.window, index),
          entry(taps, index),
          entry(origins, index)};
}

bool Transform::correlates() const {
  return (familyOfPlan(kinds) == Family::Correlation) != isAdjoint();
}

std::vector<size_t> Transform::axisOrder() const {
  std::vector<size_t> order(lengths.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_partition(order.begin(), order.end(),
                        [&](size_t i) { return axis(i).kind != CLFFT_AXIS_BATCH; });
  return order;
}

bool Transform::isClassic() const {
  const auto isPlain = [](const DataLayout& side) {
    return side.window.empty() && side.start == 0 && side.isNative() && !side.isInPipeline();
  };
  return lengths.size() <= 3 && kinds.empty() && taps.empty() && origins.empty() && isPlain(in) &&
         isPlain(out) && exponentSign < 0;
}

size_t Transform::points() const {
  return product(lengths);
}

size_t Transform::transformedPoints() const {
  size_t count = 1;
  for (size_t i = 0; i < lengths.size(); ++i)
    count *= axis(i).kind == CLFFT_AXIS_BATCH ? 1 : lengths[i];
  return count;
}

std::vector<size_t> Transform::filterLengths() const {
  std::vector<size_t> all;
  for (size_t i = 0; i < lengths.size(); ++i) {
    const size_t whole = axis(i).kind == CLFFT_AXIS_BATCH ? 1 : lengths[i];
    all.push_back(entry(taps, i) != 0 ? taps[i] : whole);
  }
  return all;
}

clfftDirection Transform::effectiveDirection() const {
  if (kind() == Kind::RealToComplex && !hasWholeSpectrum()) return CLFFT_FORWARD;
  return kind() == Kind::ComplexToReal ? CLFFT_BACKWARD : direction;
}

long double Transform::defaultScale() const {
  long double count = 1;
  for (size_t i = 0; i < lengths.size(); ++i)
    count *= familyOf(axis(i).kind) == Family::Fourier ? lengths[i] : 1;
  return effectiveDirection() == CLFFT_FORWARD ? 1 : 1 / count;
}

std::vector<size_t> Transform::wholeLengths(const DataLayout& side) const {
  std::vector<size_t> whole = lengths;
  if (side.isHermitian()) whole.at(0) = whole.at(0) / 2 + 1;
  return whole;
}

std::vector<size_t> Transform::storedLengths(const DataLayout& side) const {
  std::vector<size_t> stored = wholeLengths(side);
  for (size_t i = 0; i < stored.size(); ++i) {
    if (entry(side.window, i) != 0) stored[i] = side.window[i];
  }
  return stored;
}

size_t Transform::indexOf(const DataLayout& side, size_t axis, size_t s) const {
  return (entry(side.axisStarts, axis) + s) % lengths[axis];
}

std::vector<double> Transform::weightsFor(const DataLayout& side, size_t axis) const {
  std::vector<double> weights(storedLengths(side)[axis], 1);
  for (size_t s = 0; entry(side.weighted, axis) != 0 && s < weights.size(); ++s) {
    const double share = static_cast<double>(s + 1) / static_cast<double>(weights.size());
    weights[s] = &side == &in ? 0.54 - 0.46 * std::cos(2 * std::numbers::pi * share) : share;
  }
  return weights;
}

size_t Transform::firstOffset(const DataLayout& side) const {
  if (!inPlace) return reach(*this, side, true);
  // Both sides start at the same scalar.
  const size_t complexNumbers = std::max(reach(*this, in, true), reach(*this, out, true));
  return multiplyAdd(complexNumbers, 2 / side.scalarsPerStride());
}

size_t Transform::bufferBytes(const DataLayout& side) const {
  const size_t end = multiplyAdd(reach(*this, side, false), 1, firstOffset(side) + 1);
  return multiplyAdd(multiplyAdd(end, side.scalarsPerStride(), side.start), scalarBytes(side));
}

void Transform::forEachOffset(const DataLayout& side, size_t item,
                              const std::function<void(size_t)>& visit) const {
  const std::vector<size_t> stored = storedLengths(side);
  std::vector<size_t> strides;
  for (size_t i = 0; i < stored.size(); ++i) strides.push_back(side.signedStride(i));
  if (transposed && &side == &out) {
    for (size_t i = stored.size(), packed = 1; i-- > 0; packed *= stored[i]) strides[i] = packed;
  }
  forEachFrom(firstOffset(side) + item * side.signedStride(stored.size()), stored, strides, visit);
}

double Transform::operations() const {
  const double perPoint =
      (in.isReal() || out.isReal() ? 2.5 : 5) * (kind() == Kind::Filter ? 2 : 1);
  return static_cast<double>(batch) * static_cast<double>(points()) * perPoint *
         std::log2(static_cast<double>(transformedPoints()));
}

void packUnsetStrides(Transform& transform) {
  const size_t rank = transform.lengths.size();
  transform.in.strides.resize(rank);
  transform.out.strides.resize(rank);
  std::vector<clfftAxis> axes;
  for (size_t i = 0; i < rank; ++i) axes.push_back(transform.axis(i));
  // The batch may not be chosen yet, and no stride depends on it.
  axes.push_back({CLFFT_AXIS_BATCH, 1, transform.in.distance, transform.out.distance});
  if (clfftPackStrides(axes.size(), axes.data(), transform.in.layout, transform.out.layout,
                       transform.inPlace ? CLFFT_INPLACE : CLFFT_OUTOFPLACE) != CLFFT_SUCCESS) {
    throw std::invalid_argument(clfftGetLastErrorMessage());
  }
  // A side keeps its signs apart, in `reversed`, so only the new strides are taken.
  const auto fill = [&](DataLayout& side, size_t clfftAxis::*packed) {
    for (size_t i = 0; i <= rank; ++i) {
      size_t& stride = i < rank ? side.strides[i] : side.distance;
      if (stride == 0) stride = axes[i].*packed;
    }
  };
  fill(transform.in, &clfftAxis::inStride);
  fill(transform.out, &clfftAxis::outStride);
}

}  // namespace clfft::tools
