#include "least_squares.hpp"

#include <numeric>

namespace clfft::survey {
namespace {

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Solves A x = b by elimination. A is positive definite, so it needs no pivoting.
Vector solve(std::vector<Vector> a, Vector b) {
  for (std::size_t i = 0; i < b.size(); ++i) {
    for (std::size_t row = 0; row < b.size(); ++row) {
      if (row == i) continue;
      const double factor = a[row][i] / a[i][i];
      for (std::size_t column = i; column < b.size(); ++column)
        a[row][column] -= factor * a[i][column];
      b[row] -= factor * b[i];
    }
  }
  for (std::size_t i = 0; i < b.size(); ++i) b[i] /= a[i][i];
  return b;
}

/// J'J step = -J' residuals, where J is the Jacobian.
struct NormalEquations {
  std::vector<Vector> matrix;
  Vector downhill;
};

NormalEquations linearised(const Residuals& residualsAt, const Vector& x, const Vector& residuals) {
  constexpr double kDelta = 1e-6;
  std::vector<Vector> slopes;  // the columns of J
  for (std::size_t i = 0; i < x.size(); ++i) {
    Vector moved = x;
    moved[i] += kDelta;
    Vector& slope = slopes.emplace_back(residualsAt(moved));
    for (std::size_t row = 0; row < slope.size(); ++row)
      slope[row] = (slope[row] - residuals[row]) / kDelta;
  }
  NormalEquations normal{.matrix = std::vector<Vector>(x.size())};
  for (std::size_t i = 0; i < x.size(); ++i) {
    for (const Vector& slope : slopes) normal.matrix[i].push_back(dot(slopes[i], slope));
    normal.downhill.push_back(-dot(slopes[i], residuals));
  }
  return normal;
}

}  // namespace

Vector leastSquares(const Residuals& residualsAt, Vector start, double precision) {
  constexpr int kMostSteps = 300;
  Vector x = std::move(start);
  Vector residuals = residualsAt(x);
  NormalEquations normal = linearised(residualsAt, x, residuals);
  double damping = 1;
  for (int steps = 0; steps < kMostSteps; ++steps) {
    std::vector<Vector> damped = normal.matrix;
    for (std::size_t i = 0; i < x.size(); ++i) damped[i][i] += damping;
    const Vector step = solve(damped, normal.downhill);
    if (dot(step, step) < precision * precision) break;

    Vector next = x;
    for (std::size_t i = 0; i < x.size(); ++i) next[i] += step[i];
    const Vector after = residualsAt(next);
    const bool better = dot(after, after) < dot(residuals, residuals);
    damping *= better ? 0.3 : 4;
    if (!better) continue;
    x = next;
    residuals = after;
    normal = linearised(residualsAt, x, residuals);
  }
  return x;
}

}  // namespace clfft::survey
