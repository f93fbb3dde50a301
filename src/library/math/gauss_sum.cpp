#include "math/gauss_sum.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace clfft {
namespace {

using Complex = std::complex<double>;
using std::numbers::inv_sqrtpi;
using std::numbers::pi;

/// 1 / z. Complex division calls __divdc3, which the cross build for macOS cannot link.
Complex reciprocal(Complex z) {
  return std::conj(z) / std::norm(z);
}

/// erfcx(z) = exp(z^2) erfc(z), at z = radius exp(-pi i / 4).
Complex scaledErfc(double radius, double negligible) {
  const Complex direction = Complex(1, -1) * (std::numbers::sqrt2 / 2);
  if (radius > 7) {
    // sqrt(pi) erfcx(z) ~ (1 / z) (1 - 1 / (2 z^2) + 1 * 3 / (2 z^2)^2 - ...)
    const double inverse = 1 / radius;
    Complex term = std::conj(direction) * (inv_sqrtpi * inverse);
    Complex sum;
    for (int odd = 1; std::abs(term.real()) > negligible; odd += 2) {
      sum += term;
      term = Complex(term.imag(), -term.real()) * (odd * inverse * inverse / 2);
    }
    return sum;
  }
  const Complex z = direction * radius;
  if (radius > 1) {
    // Laplace's continued fraction: sqrt(pi) erfcx(z) = 1 / (z + (1/2) / (z + (2/2) / (z + ...)))
    Complex fraction = z;
    for (int depth = static_cast<int>(20 + 500 / (radius * radius)); depth > 0; --depth) {
      fraction = z + (depth / 2.0) * reciprocal(fraction);
    }
    return inv_sqrtpi * reciprocal(fraction);
  }
  // exp(z^2) erf(z) = (2 z / sqrt(pi)) (1 + 2 z^2 / 3 (1 + 2 z^2 / 5 (1 + ...)))
  const Complex square(0, -radius * radius);
  Complex series = 1;
  for (int odd = 41; odd > 1; odd -= 2) series = 1.0 + series * square * (2.0 / odd);
  return std::exp(square) - 2 * inv_sqrtpi * z * series;
}

/// Entry n > 0 is Riemann's zeta(2 n), from
///   (n + 1/2) zeta(2 n) = sum over 0 < k < n of zeta(2 k) zeta(2 n - 2 k)
std::vector<double> evenZetas(std::size_t count) {
  std::vector<double> zetas(count);
  zetas[1] = pi * pi / 6;
  for (std::size_t n = 2; n < count; ++n) {
    for (std::size_t k = 1; k < n; ++k) zetas[n] += zetas[k] * zetas[n - k];
    zetas[n] /= static_cast<double>(n) + 0.5;
  }
  return zetas;
}

/// exp(-i angle), to within angle^6 / 720.
template <class Wide>
std::complex<Wide> smallTurn(double angle) {
  const double square = angle * angle;
  return {Wide{1} - square * (0.5 - square * (1.0 / 24)),
          -angle * (1 - square * (1.0 / 6 - square * (1.0 / 120)))};
}

}  // namespace

// The tails with m != 0 are far from u = 0, so they have the asymptotic series
//   T(u) = (i / 2 pi) sum over odd p of (p - 2)!! (-i / 2 pi N)^((p - 1) / 2) / u^p
// and each power of u sums to
//   sum over m != 0 of 1 / (x + m)^p = -2 sum over odd l of binomial(p + l - 1, l) zeta(p + l) x^l
template <class Wide>
GaussSum<Wide>::GaussSum(Count length, Count cycle)
    : length_(length),
      cycle_(cycle),
      roots_(2 * cycle),
      amplitude_(std::complex<Wide>(1, 1) * std::sqrt(static_cast<Wide>(length) / 2)) {
  constexpr int kHighestPower = 9;
  const std::vector<double> zetas = evenZetas(farTails_.size() + kHighestPower);
  Complex factor(0, 1 / (2 * pi));
  for (int p = 1; p <= kHighestPower; p += 2) {
    double binomial = p;
    int l = 1;
    for (Complex& coefficient : farTails_) {
      coefficient -= 2 * binomial * zetas[(p + l) / 2] * factor;
      binomial *= static_cast<double>((p + l) * (p + l + 1)) / ((l + 1) * (l + 2));
      l += 2;
    }
    factor *= Complex(0, -p / (2 * pi * static_cast<double>(length)));
  }
}

template <class Wide>
Complex GaussSum<Wide>::ends(double x) const {
  Complex others;
  double power = x;
  for (const Complex& coefficient : farTails_) {
    others += coefficient * power;
    power *= x * x;
    if (power < kNegligible * 100) break;
  }
  // T(x) = (sqrt(i N) / 2) erfcx(sqrt(-pi i N) x)
  const double root = std::sqrt(static_cast<double>(length_) / 2);
  return times(Complex(root, root) / 2.0,
               scaledErfc(std::sqrt(2 * pi) * root * x, kNegligible / root)) +
         others;
}

template <class Wide>
std::complex<Wide> GaussSum<Wide>::operator[](Count bin) const {
  using Number = std::complex<Wide>;
  const Count k = std::min(bin, cycle_ - bin);  // S(x) = S(1 - x)
  const auto cycle = static_cast<double>(cycle_);

  // The phases are reduced in integers. With x = k / M, N k = a M + b, and b k = c M + d,
  //   N x = a + b / M    and    N x^2 = (a k + c) / M + d / M^2
  const auto [a, b] = divideProduct(length_, k, cycle_);
  const auto [c, d] = divideProduct(b, k, cycle_);
  const Number z = std::conj(roots_[2 * b]) * Wide(length_ % 2 == 0 ? 1 : -1);
  const Count sum = divideProduct(a, k, 2 * cycle_).remainder + c;
  const Count power = sum < 2 * cycle_ ? sum : sum - 2 * cycle_;
  const Number turn =
      times(roots_[power], smallTurn<Wide>(pi * static_cast<double>(d) / (cycle * cycle)));

  const Number e(ends(static_cast<double>(k) / cycle));
  return times(times(amplitude_, turn), Wide{1} + z) + 2 * z.imag() * Number(e.imag(), -e.real()) -
         z.real();
}

template class GaussSum<double>;
template class GaussSum<long double>;

}  // namespace clfft
