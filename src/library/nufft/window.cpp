#include "nufft/window.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

namespace clfft::nufft {
namespace {

using Column = std::vector<double>;
constexpr double kPi = std::numbers::pi;
constexpr Count kWidest = 16;
constexpr std::size_t kTaylorTerms = 21;

double dot(const Column& a, const Column& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// For each target, the combination of the columns that comes nearest. Modified Gram-Schmidt is
/// stable here, because the targets go through the same steps as the columns.
std::vector<Column> leastSquares(std::vector<Column> columns, const std::vector<Column>& targets) {
  const std::size_t unknowns = columns.size();
  columns.insert(columns.end(), targets.begin(), targets.end());
  std::vector<Column> shares(columns.size(), Column(unknowns));
  for (std::size_t k = 0; k < unknowns; ++k) {
    const double square = dot(columns[k], columns[k]);
    for (std::size_t later = k + 1; later < columns.size(); ++later) {
      const double share = shares[later][k] = dot(columns[k], columns[later]) / square;
      for (std::size_t i = 0; i < columns[k].size(); ++i)
        columns[later][i] -= share * columns[k][i];
    }
  }
  std::vector<Column> solutions(shares.end() - std::ssize(targets), shares.end());
  for (Column& x : solutions) {
    for (std::size_t k = unknowns; k-- > 0;) {
      for (std::size_t earlier = 0; earlier < k; ++earlier) x[earlier] -= shares[k][earlier] * x[k];
    }
  }
  return solutions;
}

/// What each cell adds to the sum that Window shows, at u = 0 and with a weight of 1.
std::vector<std::complex<double>> wavesAt(const Window& window, double frequency) {
  std::vector<std::complex<double>> waves;
  const double size = window.correction(frequency);
  for (Count k = 0; k < window.width; ++k)
    waves.push_back(std::polar(size, kPi * frequency * toDouble(2 * k + 1 - window.width)));
  return waves;
}

/// The weights must give exp(i pi f u). Each term of its series is fitted alone.
void fit(Window& window) {
  constexpr int kFrequencies = 24;
  std::vector<Column> columns(window.width);
  std::vector<Column> targets(kTaylorTerms);
  const auto add = [](Column& column, std::complex<double> value) {
    column.insert(column.end(), {value.real(), value.imag()});
  };
  for (int q = 0; q < kFrequencies; ++q) {
    const double frequency =
        std::cos(kPi * (q + 0.5) / (2 * kFrequencies)) / (2 * window.upsampling);
    const auto waves = wavesAt(window, frequency);
    for (std::size_t k = 0; k < columns.size(); ++k) add(columns[k], waves[k]);
    std::complex<double> term = 1;
    for (std::size_t n = 0; n < kTaylorTerms; ++n) {
      add(targets[n], term);
      term *= std::complex(0.0, kPi * frequency / static_cast<double>(n + 1));
    }
  }
  window.coefficients = leastSquares(std::move(columns), targets);
  // Kernels rely on weight(k, u) = weight(width - 1 - k, -u).
  double sign = 1;
  for (Column& row : window.coefficients) {
    const Column mirrored(row.rbegin(), row.rend());
    for (std::size_t k = 0; k < row.size(); ++k) row[k] = (row[k] + sign * mirrored[k]) / 2;
    sign = -sign;
  }
}

void measure(Window& window) {
  constexpr int kPlaces = 8;
  constexpr int kFrequencies = 32;
  std::vector<Column> weights(kPlaces + 1, Column(window.width));
  double largest = 0;
  for (int p = 0; p <= kPlaces; ++p) {
    for (auto row = window.coefficients.rbegin(); row != window.coefficients.rend(); ++row) {
      for (Count k = 0; k < window.width; ++k)
        weights[p][k] = weights[p][k] * p / kPlaces + (*row)[k];
    }
    largest = std::max(largest, dot(weights[p], weights[p]));
  }
  const double highest = 1 / (2 * window.upsampling);
  window.gain = std::max(std::sqrt(largest) * window.correction(highest), 1.0);
  window.error = 0;
  for (int q = 0; q <= kFrequencies; ++q) {
    const double frequency = highest * std::sin(kPi * q / (2 * kFrequencies));
    const auto waves = wavesAt(window, frequency);
    for (int p = 0; p <= kPlaces; ++p) {
      const auto miss = std::inner_product(waves.begin(), waves.end(), weights[p].begin(),
                                           -std::polar(1.0, kPi * frequency * p / kPlaces));
      window.error = std::max(window.error, std::abs(miss));
    }
  }
}

/// Takes away the multiple of a Chebyshev polynomial that cancels the highest term.
void lowerDegree(Window& window) {
  const Count degree = window.degree();
  const Column highest = std::move(window.coefficients.back());
  window.coefficients.pop_back();
  double share = 1;
  for (Count n = degree, j = 1; n >= 2; n -= 2, ++j) {
    share *= -toDouble(n * (n - 1)) / toDouble(4 * j * (degree - j));
    for (Count k = 0; k < window.width; ++k) window.coefficients[n - 2][k] -= share * highest[k];
  }
}

bool reaches(const Window& window, const Accuracy& accuracy) {
  const auto axes = static_cast<double>(accuracy.dimensions);
  const double rounding = accuracy.precision == Precision::Single ? 3e-7 : 6e-16;
  return std::pow(1 + window.error, axes) - 1 + rounding * std::pow(window.gain, axes) <=
         accuracy.error;
}

/// The best beta lies a little below the one at which the first alias would enter the main lobe.
Window bestOfWidth(Count width, double upsampling) {
  const double edge = toDouble(width) / (2 * upsampling);
  Window best;
  for (const double below : {0.4, 1.1, 1.8, 2.6}) {
    const double square = std::pow(toDouble(width) - edge, 2) - below;
    if (square <= edge * edge) break;
    Window window{width, upsampling, kPi * std::sqrt(square)};
    fit(window);
    measure(window);
    if (window.error < best.error) best = std::move(window);
  }
  return best;
}

}  // namespace

double Window::correction(double frequency) const {
  const double u = std::pow(kPi * toDouble(width) * frequency / beta, 2);
  const double root = std::sqrt(1 - u);
  return std::exp(beta * u / (1 + root)) * root * std::expm1(-2 * beta) /
         std::expm1(-2 * beta * root);
}

Count leastWidth(double upsampling, const Accuracy& accuracy) {
  const double perAxis = accuracy.error / static_cast<double>(accuracy.dimensions);
  const double perCell = kPi * std::sqrt(1 - 1 / upsampling);
  return std::max<Count>(std::llround(std::ceil(std::log(1 / perAxis) / perCell)), 2);
}

std::optional<Window> windowFor(double upsampling, const Accuracy& accuracy) {
  for (Count width = leastWidth(upsampling, accuracy); width <= kWidest; ++width) {
    Window window = bestOfWidth(width, upsampling);
    if (!reaches(window, accuracy)) {
      // A wider one would only have more gain.
      if (window.error < accuracy.error / 100) break;
      continue;
    }
    for (Window lower = window; lower.degree() > 1; window = lower) {
      lowerDegree(lower);
      if (lower.degree() <= width + 2) measure(lower);
      if (!reaches(lower, accuracy)) break;
    }
    return window;
  }
  return std::nullopt;
}

}  // namespace clfft::nufft
