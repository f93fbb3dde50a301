#include "support/tensor.hpp"

#include <fftw3.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

namespace clfft::test {
namespace {

/// Where the whole of a transform has an element of one of its axes.
size_t placeInLine(const Arrow& arrow, bool isBin, size_t index, size_t stored) {
  const bool isNegative = isBin && !arrow.isReal && arrow.type == 0 && modeOf(index, stored) < 0;
  return isNegative ? arrow.length - stored + index : index;
}

void transformLine(std::vector<Number>& line, bool isInverse) {
  auto* data = reinterpret_cast<fftw_complex*>(line.data());  // NOLINT(*-reinterpret-cast)
  const std::unique_ptr<fftw_plan_s, void (*)(fftw_plan)> plan(
      fftw_plan_dft_1d(static_cast<int>(line.size()), data, data,
                       isInverse ? FFTW_BACKWARD : FFTW_FORWARD, FFTW_ESTIMATE),
      fftw_destroy_plan);
  fftw_execute(plan.get());
}

/// Of its real and its imaginary parts alike. Gives what a round trip multiplies by.
double transformParts(std::vector<Number>& line, const Arrow& arrow) {
  constexpr std::array kCosines{FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11};
  constexpr std::array kSines{FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};
  constexpr std::array kInverses{1, 3, 2, 4};
  const int type = arrow.isInverse ? kInverses.at(arrow.type - 1) : arrow.type;
  const fftw_r2r_kind kind = (arrow.isSine ? kSines : kCosines).at(type - 1);
  const int length = static_cast<int>(line.size());
  auto* data = reinterpret_cast<double*>(line.data());  // NOLINT(*-reinterpret-cast)
  const std::unique_ptr<fftw_plan_s, void (*)(fftw_plan)> plan(
      fftw_plan_many_r2r(1, &length, 2, data, nullptr, 2, 1, data, nullptr, 2, 1, &kind,
                         FFTW_ESTIMATE),
      fftw_destroy_plan);
  fftw_execute(plan.get());
  if (type != 1) return 2.0 * length;
  return 2.0 * (arrow.isSine ? length + 1 : length - 1);
}

/// The whole transform of the line that has these indices along the other axes.
std::vector<Estimate> transformedLine(const Tensor& tensor, const Arrow& arrow, ByAxis indices) {
  const auto length = static_cast<double>(arrow.length);
  const bool unfolds = arrow.isReal && arrow.isInverse;
  const size_t stored = tensor.lengths.at(arrow.from);
  std::vector<Number> line(arrow.length);
  double variance = 0;
  for (size_t i = 0; i < stored; ++i) {
    indices[arrow.from] = i;
    const auto [value, error] = tensor.at(indices);
    line[placeInLine(arrow, arrow.isInverse, i, stored)] = value;
    if (unfolds) line[(arrow.length - i) % arrow.length] = std::conj(value);
    // A cosine transform adds each sample twice, with weights of up to 1.
    const double times = arrow.type > 0 ? 4 : (unfolds ? 2 : 1);
    variance += times * (error * error + std::log2(2 * length) * std::norm(value));
  }
  if (arrow.type == 0) transformLine(line, arrow.isInverse);
  const double roundTrip = arrow.type == 0 ? length : transformParts(line, arrow);
  const double scale = arrow.isInverse ? 1 / roundTrip : 1;
  std::vector<Estimate> results;
  results.reserve(line.size());
  for (const Number& value : line)
    results.push_back({(unfolds ? value.real() : value) * scale, std::sqrt(variance) * scale});
  return results;
}

}  // namespace

size_t pointsIn(const ByAxis& lengths) {
  size_t points = 1;
  for (const auto& [axis, length] : lengths) points *= length;
  return points;
}

void forEachIndex(const ByAxis& lengths, const std::function<void(const ByAxis&)>& visit) {
  ByAxis indices = lengths;
  for (auto& [axis, index] : indices) index = 0;
  for (size_t left = pointsIn(lengths); left > 0; --left) {
    visit(indices);
    auto length = lengths.rbegin();
    for (auto index = indices.rbegin(); index != indices.rend(); ++index, ++length) {
      index->second = (index->second + 1) % length->second;
      if (index->second > 0) break;
    }
  }
}

const Estimate& Tensor::at(const ByAxis& indices) const {
  size_t place = 0;
  for (const auto& [axis, length] : lengths) place = place * length + indices.at(axis);
  return elements.at(place);
}

Tensor tabulated(const ByAxis& lengths, bool isComplex,
                 const std::function<Estimate(const ByAxis&)>& elementAt) {
  Tensor tensor{lengths, isComplex};
  forEachIndex(lengths,
               [&](const ByAxis& indices) { tensor.elements.push_back(elementAt(indices)); });
  return tensor;
}

Tensor applied(const std::function<Number(std::span<const Number>)>& function, bool isComplex,
               std::span<const Tensor* const> arguments) {
  // An argument's error is passed on as a change of several times its size would be.
  constexpr double kStep = 1e-6;
  // That misses the product of two errors, which is all that there is where both values are 0.
  constexpr double kLeastError = 0.01;
  ByAxis lengths;
  for (const Tensor* each : arguments) lengths.insert(each->lengths.begin(), each->lengths.end());
  std::vector<Number> values(arguments.size());
  std::vector<double> errors(arguments.size());
  return tabulated(lengths, isComplex, [&](const ByAxis& indices) -> Estimate {
    for (size_t i = 0; i < values.size(); ++i) {
      const Estimate& argument = arguments[i]->at(indices);
      values[i] = argument.value;
      errors[i] = argument.error;
    }
    const Number result = function(values);
    double variance = std::norm(result) + kLeastError * kLeastError;
    for (size_t i = 0; i < values.size(); ++i) {
      const Number exact = values[i];
      double most = 0;
      for (const Number direction : {Number(1), Number(-1), Number(0, 1), Number(0, -1)}) {
        if (errors[i] == 0 || (direction.imag() != 0 && !arguments[i]->isComplex)) break;
        values[i] = exact + direction * (errors[i] * kStep);
        most = std::max(most, std::norm((function(values) - result) / kStep));
      }
      values[i] = exact;
      variance += most;
    }
    return {result, std::sqrt(variance)};
  });
}

Tensor summed(const Tensor& tensor, const std::string& axis) {
  ByAxis lengths = tensor.lengths;
  const size_t count = lengths.extract(axis).mapped();
  return tabulated(lengths, tensor.isComplex, [&](ByAxis indices) -> Estimate {
    Number sum;
    double errors = 0;  // which may all have one cause, and so one sign
    for (size_t i = 0; i < count; ++i) {
      indices[axis] = i;
      const auto [value, error] = tensor.at(indices);
      sum += value;
      errors += error + std::abs(value);
    }
    return {sum, errors};
  });
}

double modeOf(size_t index, size_t bins) {
  return static_cast<double>(index) - (2 * index < bins ? 0 : static_cast<double>(bins));
}

Tensor transformed(const Tensor& tensor, const Arrow& arrow) {
  ByAxis lengths = tensor.lengths;
  lengths.erase(arrow.from);
  std::map<ByAxis, std::vector<Estimate>> lines;
  forEachIndex(lengths, [&](const ByAxis& at) { lines[at] = transformedLine(tensor, arrow, at); });
  lengths[arrow.to] = arrow.toLength;
  const bool isComplex = arrow.type > 0 ? tensor.isComplex : !(arrow.isReal && arrow.isInverse);
  return tabulated(lengths, isComplex, [&](ByAxis indices) -> Estimate {
    const size_t index = indices.extract(arrow.to).mapped();
    const auto [value, error] =
        lines.at(indices)[placeInLine(arrow, !arrow.isInverse, index, arrow.toLength)];
    return {value, std::hypot(error, std::abs(value))};
  });
}

}  // namespace clfft::test
