#include "tools/host_data.hpp"

#include <cstring>
#include <random>

namespace clfft::tools {
namespace {

template <class T>
T readAt(const std::vector<std::byte>& bytes, size_t index) {
  T value = 0;
  std::memcpy(&value, &bytes.at(index * sizeof(T)), sizeof(T));
  return value;
}

template <class T>
void writeAt(std::vector<std::byte>& bytes, size_t index, T value) {
  std::memcpy(&bytes.at(index * sizeof(T)), &value, sizeof(T));
}

}  // namespace

HostData::HostData(clfftPrecision precision, size_t planes, size_t bytesEach)
    : double_(precision == CLFFT_DOUBLE), planes_(planes) {
  for (std::vector<std::byte>& plane : planes_) plane.resize(bytesEach);
}

double HostData::scalar(size_t plane, size_t index) const {
  return double_ ? readAt<double>(planes_[plane], index) : readAt<float>(planes_[plane], index);
}

void HostData::setScalar(size_t plane, size_t index, double value) {
  if (double_) {
    writeAt(planes_[plane], index, value);
  } else {
    writeAt(planes_[plane], index, static_cast<float>(value));
  }
}

std::complex<double> HostData::element(const DataLayout& side, size_t offset) const {
  if (side.isReal()) return scalar(0, offset);
  if (side.planes() == 2) return {scalar(0, offset), scalar(1, offset)};
  return {scalar(0, 2 * offset), scalar(0, 2 * offset + 1)};
}

void HostData::setElement(const DataLayout& side, size_t offset, std::complex<double> value) {
  setScalar(0, offset * side.scalarsPerStride(), value.real());
  if (side.planes() == 2) setScalar(1, offset, value.imag());
  if (side.scalarsPerStride() == 2) setScalar(0, 2 * offset + 1, value.imag());
}

void HostData::fill(double value) {
  for (size_t plane = 0; plane < planes(); ++plane) {
    for (size_t i = 0, count = scalars(); i < count; ++i) setScalar(plane, i, value);
  }
}

void HostData::randomise(unsigned seed) {
  std::mt19937_64 random(seed);
  for (size_t plane = 0; plane < planes(); ++plane) {
    for (size_t i = 0, count = scalars(); i < count; ++i) {
      setScalar(plane, i, static_cast<double>(static_cast<std::int64_t>(random())) * 0x1p-63);
    }
  }
}

Signal HostData::signal(const Transform& transform, const DataLayout& side, size_t item) const {
  Signal values;
  values.reserve(transform.points());
  transform.forEachOffset(side, item,
                          [&](size_t offset) { values.emplace_back(element(side, offset)); });
  return values;
}

void ErrorMeter::add(const Signal& actual, const Signal& expected, long double scale) {
  for (size_t i = 0; i < expected.size(); ++i) add(actual.at(i), expected[i] * scale);
}

double ErrorMeter::relativeError() const {
  return difference_ == 0 ? 0 : static_cast<double>(std::sqrt(difference_ / size_));
}

}  // namespace clfft::tools
