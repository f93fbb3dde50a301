#include "tools/host_data.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <random>
#include <utility>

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

double fromHalf(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  double size = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 != 0 ? -size : size;
}

std::uint16_t toHalf(double value) {
  constexpr int kInfinity = 0x7c00;
  if (std::isnan(value)) return kInfinity + 512;
  // A significand that rounds up to 2048 carries into the exponent, as it should.
  const double size = std::min(std::abs(value), 65536.0);
  const int exponent = std::ilogb(std::max(size, 0x1p-14));
  const auto significand = static_cast<int>(std::nearbyint(std::ldexp(size, 10 - exponent)));
  return (std::signbit(value) ? 0x8000 : 0) + ((exponent + 14) << 10) + significand;
}

/// The least integer of an encoding, and how many it has.
std::pair<double, double> rangeOf(const EncodingRow& row) {
  const double count = std::ldexp(1, 8 * row.bytes);
  return {row.isUnsigned ? 0 : -count / 2, count};
}

double readInteger(const std::vector<std::byte>& bytes, size_t index, const EncodingRow& row) {
  const double bits = row.bytes == 1   ? readAt<std::uint8_t>(bytes, index)
                      : row.bytes == 2 ? readAt<std::uint16_t>(bytes, index)
                                       : readAt<std::uint32_t>(bytes, index);
  const auto [least, count] = rangeOf(row);
  return bits < least + count ? bits : bits - count;
}

void writeInteger(std::vector<std::byte>& bytes, size_t index, const EncodingRow& row,
                  double value) {
  const auto [least, count] = rangeOf(row);
  const long long whole = std::llround(std::max(std::fmin(value, least + count - 1), least));
  if (row.bytes == 1) writeAt(bytes, index, static_cast<std::uint8_t>(whole));
  if (row.bytes == 2) writeAt(bytes, index, static_cast<std::uint16_t>(whole));
  if (row.bytes == 4) writeAt(bytes, index, static_cast<std::uint32_t>(whole));
}

DataLayout filterLayout(const Transform& transform) {
  const bool real = transform.in.isReal() && !transform.filterIsSpectrum;
  return {real ? CLFFT_REAL : CLFFT_COMPLEX_INTERLEAVED};
}

}  // namespace

HostData::HostData(clfftPrecision precision, size_t planes, size_t bytesEach)
    : scalarBytes_(precision == CLFFT_DOUBLE ? 8 : 4), planes_(planes) {
  for (std::vector<std::byte>& plane : planes_) plane.resize(bytesEach);
}

HostData::HostData(const Transform& transform, const DataLayout& side, size_t leastBytes)
    : HostData(transform.precision, side.planes(),
               std::max(transform.bufferBytes(side), leastBytes)) {
  scalarBytes_ = transform.scalarBytes(side);
  encoding_ = side.encoding;
}

double HostData::scalar(size_t plane, size_t index) const {
  if (rowOf(encoding_).isInteger) return readInteger(planes_[plane], index, rowOf(encoding_));
  if (scalarBytes_ == 2) return fromHalf(readAt<std::uint16_t>(planes_[plane], index));
  return scalarBytes_ == 8 ? readAt<double>(planes_[plane], index)
                           : readAt<float>(planes_[plane], index);
}

void HostData::setScalar(size_t plane, size_t index, double value) {
  if (rowOf(encoding_).isInteger)
    return writeInteger(planes_[plane], index, rowOf(encoding_), value);
  if (scalarBytes_ == 2) writeAt(planes_[plane], index, toHalf(value));
  if (scalarBytes_ == 4) writeAt(planes_[plane], index, static_cast<float>(value));
  if (scalarBytes_ == 8) writeAt(planes_[plane], index, value);
}

std::complex<double> HostData::element(const DataLayout& side, size_t offset) const {
  const size_t index = side.start + offset * side.scalarsPerStride();
  if (side.storesReals()) return scalar(0, index);
  return {scalar(0, index), side.planes() == 2 ? scalar(1, index) : scalar(0, index + 1)};
}

void HostData::setElement(const DataLayout& side, size_t offset, std::complex<double> value) {
  const size_t index = side.start + offset * side.scalarsPerStride();
  setScalar(0, index, value.real());
  if (side.planes() == 2) setScalar(1, index, value.imag());
  if (side.scalarsPerStride() == 2) setScalar(0, index + 1, value.imag());
}

void HostData::fill(double value) {
  for (size_t plane = 0; plane < planes(); ++plane) {
    for (size_t i = 0, count = scalars(); i < count; ++i) setScalar(plane, i, value);
  }
}

void HostData::randomise(unsigned seed) {
  std::mt19937_64 random(seed);
  const EncodingRow& row = rowOf(encoding_);
  const auto [least, range] = rangeOf(row);
  for (size_t plane = 0; plane < planes(); ++plane) {
    for (size_t i = 0, count = scalars(); i < count; ++i) {
      const double unit = static_cast<double>(static_cast<std::int64_t>(random())) * 0x1p-63;
      setScalar(plane, i, row.isInteger ? least + std::floor((unit + 1) / 2 * range) : unit);
    }
  }
}

Signal HostData::signal(const Transform& transform, const DataLayout& side, size_t item) const {
  Signal values;
  values.reserve(product(transform.storedLengths(side)));
  transform.forEachOffset(side, item,
                          [&](size_t offset) { values.emplace_back(element(side, offset)); });
  return values;
}

std::vector<size_t> givenFilterLengths(const Transform& transform) {
  std::vector<size_t> lengths = transform.filterLengths();
  if (transform.filterIsSpectrum && transform.in.isReal())
    lengths.front() = lengths.front() / 2 + 1;
  return lengths;
}

std::vector<size_t> givenFilterStrides(const Transform& transform) {
  const std::vector<size_t> lengths = givenFilterLengths(transform);
  std::vector<size_t> strides(lengths.size());
  size_t next = 1;
  for (const size_t i : transform.axisOrder()) strides[i] = std::exchange(next, next * lengths[i]);
  return strides;
}

HostData filterFor(const Transform& transform) {
  const size_t parts = filterLayout(transform).scalarsPerStride();
  const std::vector<size_t> lengths = givenFilterLengths(transform);
  const size_t scalars = product(lengths) * parts;
  HostData filter(transform.precision, 1, product({scalars, transform.scalarBytes()}));
  filter.randomise(3);
  size_t summed = parts;  // for each result
  for (size_t i = 0; i < lengths.size() && !transform.filterIsSpectrum; ++i)
    summed *= transform.axis(i).kind == CLFFT_AXIS_BATCH ? 1 : lengths[i];
  const double gain = std::sqrt(3 / static_cast<double>(summed));
  for (size_t i = 0; i < scalars; ++i) filter.setScalar(0, i, gain * filter.scalar(0, i));
  return filter;
}

Signal tapsOf(const Transform& transform, const HostData& filter) {
  Signal taps(product(givenFilterLengths(transform)));
  for (size_t i = 0; i < taps.size(); ++i) taps[i] = filter.element(filterLayout(transform), i);
  return taps;
}

std::complex<long double> withoutSquare(const DataLayout& side, std::complex<long double> value) {
  return side.form == CLFFT_RESULT_POWER ? std::sqrt(value) : value;
}

void ErrorMeter::add(const Signal& actual, const Signal& expected, long double scale) {
  for (size_t i = 0; i < expected.size(); ++i) add(actual.at(i), expected[i] * scale);
}

double ErrorMeter::relativeError() const {
  return difference_ == 0
             ? 0
             : static_cast<double>(std::sqrt(difference_ / std::max(size_, leastSize_)));
}

}  // namespace clfft::tools
