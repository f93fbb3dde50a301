#pragma once

#include <functional>
#include <vector>

namespace clfft::survey {

using Vector = std::vector<double>;
using Residuals = std::function<Vector(const Vector&)>;

/// The point near `start` at which the sum of the squared residuals is least, by the
/// Levenberg-Marquardt method. The unknowns should all be of the order of 1. The search ends at a
/// step that is shorter than `precision`.
Vector leastSquares(const Residuals& residualsAt, Vector start, double precision);

}  // namespace clfft::survey
