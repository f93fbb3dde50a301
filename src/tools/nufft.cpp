#include "tools/nufft.hpp"

#include <cmath>
#include <functional>
#include <numeric>

#include "tools/plan.hpp"

namespace clfft::tools {
namespace {

template <class Real>
BufferHandle bufferOf(cl_context context, std::span<const double> numbers, size_t offset) {
  // A buffer cannot be empty.
  std::vector<Real> stored(std::max<size_t>(offset + numbers.size(), 2), NAN);
  for (const double number : numbers) stored[offset++] = static_cast<Real>(number);
  return createBuffer(context, stored.size() * sizeof(Real), stored.data());
}

template <class Real>
Signal contentsOf(const Session& session, cl_mem buffer, size_t count) {
  std::vector<std::complex<Real>> values(count / 2);
  if (!values.empty()) session.read(buffer, std::as_writable_bytes(std::span(values)));
  return {values.begin(), values.end()};
}

std::vector<double> coordinatesOf(const Places& points, size_t dimensions) {
  std::vector<double> all;
  for (const auto& point : points) {
    for (size_t axis = 0; axis < dimensions; ++axis)
      all.push_back(static_cast<double>(point.at(axis)));
  }
  return all;
}

}  // namespace

Places::value_type modeAt(size_t index, const std::vector<size_t>& lengths, clfftModeOrder order) {
  Places::value_type mode{};
  for (size_t axis = 0; axis < lengths.size(); index /= lengths[axis++]) {
    const size_t negative = lengths[axis] / 2;
    const size_t fromLowest = (index + (order == CLFFT_MODES_FFT ? negative : 0)) % lengths[axis];
    mode.at(axis) = static_cast<long double>(fromLowest) - static_cast<long double>(negative);
  }
  return mode;
}

Places modesOf(const std::vector<size_t>& lengths, clfftModeOrder order) {
  Places modes(std::accumulate(lengths.begin(), lengths.end(), size_t{1}, std::multiplies()));
  for (size_t i = 0; i < modes.size(); ++i) modes[i] = modeAt(i, lengths, order);
  return modes;
}

Places withinPeriod(Places points) {
  for (auto& point : points) {
    for (long double& x : point) x = std::abs(x) <= 4 ? x : std::atan2(std::sin(x), std::cos(x));
  }
  return points;
}

Signal directSums(const Places& sources, std::span<const Signal::value_type> values,
                  const Places& targets, int sign) {
  Signal sums;
  for (const auto& [a, b, c] : targets) {
    Signal::value_type& sum = sums.emplace_back();
    for (size_t s = 0; s < sources.size(); ++s)
      sum += values[s] *
             std::polar(1.0L, sign * (a * sources[s][0] + b * sources[s][1] + c * sources[s][2]));
  }
  return sums;
}

RealBuffer::RealBuffer(cl_context context, clfftPrecision precision,
                       std::span<const double> numbers, size_t offset)
    : precision_(precision),
      count_(offset + numbers.size()),
      buffer_((precision == CLFFT_DOUBLE ? bufferOf<double> : bufferOf<float>)(context, numbers,
                                                                               offset)) {}

Signal RealBuffer::read(const Session& session) const {
  return (precision_ == CLFFT_DOUBLE ? contentsOf<double> : contentsOf<float>)(session, get(),
                                                                               count_);
}

std::vector<double> partsOf(const Signal& values) {
  std::vector<double> parts;
  for (const auto& value : values)
    parts.insert(parts.end(),
                 {static_cast<double>(value.real()), static_cast<double>(value.imag())});
  return parts;
}

PointBuffer::PointBuffer(cl_context context, const Nufft& nufft, const Places& points,
                         size_t offset)
    : buffer_(context, nufft.precision, coordinatesOf(points, nufft.lengths.size()), offset),
      points_{points.size(),
              {buffer_.get(), buffer_.get(), buffer_.get()},
              {offset, offset + 1, offset + 2},
              nufft.lengths.size()} {}

// Delegating first makes the destructor run if a setting is refused.
NufftPlan::NufftPlan(cl_context context, const Nufft& nufft) : NufftPlan() {
  require(clfftCreateNufft(&handle_, context, nufft.precision, nufft.kind, nufft.lengths.size(),
                           nufft.lengths.data(), nufft.tolerance));
  require(clfftSetNufftSign(handle_, nufft.sign));
  if (nufft.kind == CLFFT_NUFFT_MODES) require(clfftSetNufftModeOrder(handle_, nufft.order));
}

std::string NufftPlan::description() const {
  return textFrom(std::bind_front(clfftGetNufftDescription, handle_));
}

cl_ulong NufftPlan::memoryUsage() const {
  cl_ulong bytes = 0;
  require(clfftGetNufftMemoryUsage(handle_, &bytes));
  return bytes;
}

}  // namespace clfft::tools
