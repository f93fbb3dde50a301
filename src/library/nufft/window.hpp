// The weights with which a point is spread over its nearest cells, along one axis.
#pragma once

#include <optional>
#include <vector>

#include "model/encoding.hpp"

namespace clfft::nufft {

/// For each frequency f up to 1 / (2 upsampling) cycles a cell, and each place u from -1 to 1,
///
///   correction(f) sum over k of weight(k, u) exp(2 pi i f (k - (width - 1 + u) / 2))
///
/// is 1 to within `error`. The correction is that of a Kaiser-Bessel window. The weights are not
/// that window's, but those that fit the correction best, which about halves the error.
struct Window {
  Count width = 2;
  double upsampling = 2;
  double beta = 1;
  std::vector<std::vector<double>> coefficients;  ///< [n][k]: of u^n in weight(k, u)
  double error = 1;
  double gain = 1;  ///< of rounding errors in the cells, at the highest frequency

  [[nodiscard]] double correction(double frequency) const;
  [[nodiscard]] Count degree() const { return std::ssize(coefficients) - 1; }
};

/// What a window must reach.
struct Accuracy {
  Precision precision = Precision::Single;
  std::size_t dimensions = 1;
  double error = 1;  ///< in any one term exp(i k . x), with all axes together, and with rounding
};

/// No narrower window has this accuracy.
Count leastWidth(double upsampling, const Accuracy& accuracy);

/// The narrowest window that has it, with the lowest degree.
std::optional<Window> windowFor(double upsampling, const Accuracy& accuracy);

}  // namespace clfft::nufft
