// Roots of unity, computed on the host because device trigonometry can be coarse.
#pragma once

#include <bit>
#include <complex>
#include <cstdint>
#include <functional>
#include <vector>

#include "math/integers.hpp"

namespace clfft {

using Precise = std::complex<long double>;

/// Gives element n of a sequence, so that a long one need not be held in memory.
template <class T>
using SequenceOf = std::function<std::complex<T>(Count n)>;
using Sequence = SequenceOf<long double>;

/// exp(-2 pi i power / order), exact where a component is 0 or 1.
Precise unitRoot(Count power, Count order);

/// A plain complex product. The standard operator spends most of its time on infinities.
template <class T>
std::complex<T> times(std::complex<T> a, std::complex<T> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// All roots of one order, from two tables of about sqrt(order) entries.
template <class T = long double>
class RootsOfUnity {
 public:
  explicit RootsOfUnity(Count order)
      : shift_(std::countr_zero(static_cast<std::uint64_t>(powerOfTwoNearRoot(order)))) {
    const Count step = Count{1} << shift_;
    for (Count power = 0; power < step; ++power) fine_.emplace_back(unitRoot(power, order));
    for (Count power = 0; power < order; power += step)
      coarse_.emplace_back(unitRoot(power, order));
  }

  /// exp(-2 pi i power / order), for power in [0, order).
  [[nodiscard]] std::complex<T> operator[](Count power) const {
    return times(coarse_[power >> shift_], fine_[power & ((Count{1} << shift_) - 1)]);
  }

 private:
  int shift_;
  std::vector<std::complex<T>> fine_;
  std::vector<std::complex<T>> coarse_;
};

}  // namespace clfft
