// Arrays with named axes on the host, and the plain evaluation of what a formula may do with them.
#pragma once

#include <complex>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace clfft::test {

using Number = std::complex<double>;

/// A length or an index for each axis.
using ByAxis = std::map<std::string, size_t>;

struct Estimate {
  Number value;
  double error = 0;  ///< that a device's rounding may typically cause, in units of its epsilon
};

size_t pointsIn(const ByAxis& lengths);

/// The last axis is the fastest.
void forEachIndex(const ByAxis& lengths, const std::function<void(const ByAxis&)>& visit);

struct Tensor {
  ByAxis lengths;
  bool isComplex = false;
  std::vector<Estimate> elements;  ///< in the order of forEachIndex()

  /// The indices may include those of other axes.
  [[nodiscard]] const Estimate& at(const ByAxis& indices) const;
};

Tensor tabulated(const ByAxis& lengths, bool isComplex,
                 const std::function<Estimate(const ByAxis&)>& elementAt);

/// Each argument is repeated along the axes that it lacks.
Tensor applied(const std::function<Number(std::span<const Number>)>& function, bool isComplex,
               std::span<const Tensor* const> arguments);

Tensor summed(const Tensor& tensor, const std::string& axis);

/// The signed number of a bin, in an axis that has this many.
double modeOf(size_t index, size_t bins);

struct Arrow {
  std::string from;
  std::string to;
  size_t length = 1;    ///< of the transform
  size_t toLength = 1;  ///< of the new axis
  bool isInverse = false;
  bool isReal = false;
  int type = 0;  ///< of a cosine or sine transform
  bool isSine = false;
};

Tensor transformed(const Tensor& tensor, const Arrow& arrow);

}  // namespace clfft::test
