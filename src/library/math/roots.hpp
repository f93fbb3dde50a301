// Roots of unity, computed on the host because device trigonometry can be coarse.
#pragma once

#include <complex>
#include <functional>
#include <vector>

#include "math/integers.hpp"

namespace clfft {

using Precise = std::complex<long double>;

/// Gives element n of a sequence, so that a long one need not be held in memory.
using Sequence = std::function<Precise(Count n)>;

/// exp(-2 pi i power / order), exact where a component is 0 or 1.
Precise unitRoot(Count power, Count order);

/// A plain complex product. The standard operator spends most of its time on infinities.
template <class T>
std::complex<T> times(std::complex<T> a, std::complex<T> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// All roots of one order, from two tables of about sqrt(order) entries.
class RootsOfUnity {
 public:
  explicit RootsOfUnity(Count order);

  /// exp(-2 pi i power / order), for power in [0, order).
  [[nodiscard]] Precise operator[](Count power) const {
    return times(coarse_[power >> shift_], fine_[power & ((Count{1} << shift_) - 1)]);
  }

 private:
  int shift_;
  std::vector<Precise> fine_;
  std::vector<Precise> coarse_;
};

}  // namespace clfft
