// The spectrum of a long chirp, one bin at a time. A transform on the host would take much longer,
// and would need the whole spectrum in memory.
#pragma once

#include <array>
#include <complex>
#include <type_traits>

#include "math/roots.hpp"

namespace clfft {

/// S(x) = sum over |n| < N of exp(pi i n^2 / N - 2 pi i n x), at x = bin / cycle.
///
/// Poisson's summation formula turns the sum into a series of Fresnel integrals. For x in [0, 1/2],
/// two of those have a stationary point, which give the first term below. The rest comes from the
/// chirp's two ends.
///
///   S(x) = sqrt(i N) exp(-pi i N x^2) (1 + z) - 2 i Im(z) E(x) - Re(z)
///   z    = (-1)^N exp(2 pi i N x)
///   E(x) = sum over all integers m of T(x + m)
///   T(u) = integral over s > 0 of exp(pi i s^2 / N + 2 pi i u s) for u >= 0, and T(-u) = -T(u)
///
/// It is computed in `Wide`, which is double for a table of floats, and long double for one of
/// doubles.
template <class Wide>
class GaussSum {
  static constexpr bool kIsForFloats = std::is_same_v<Wide, double>;

 public:
  /// From this N on, the series that are used reach the precision of the table.
  static constexpr Count kShortest = kIsForFloats ? 512 : 4096;

  /// `length` is N, and `cycle` is at least N.
  GaussSum(Count length, Count cycle);

  /// For a bin in [0, cycle).
  [[nodiscard]] std::complex<Wide> operator[](Count bin) const;

 private:
  /// What may be left out of E(x), beside the first term of S, which is about sqrt(N).
  static constexpr double kNegligible = kIsForFloats ? 1e-9 : 1e-17;

  /// E(x). It is far smaller than the first term in nearly all bins, so a double is enough.
  [[nodiscard]] std::complex<double> ends(double x) const;

  Count length_;
  Count cycle_;
  RootsOfUnity<Wide> roots_;      ///< of order 2 cycle
  std::complex<Wide> amplitude_;  ///< sqrt(i N)
  /// E(x) - T(x) = c[0] x + c[1] x^3 + c[2] x^5 + ... At x = 1/2, each term is a quarter of the
  /// last.
  std::array<std::complex<double>, 26> farTails_{};
};

}  // namespace clfft
