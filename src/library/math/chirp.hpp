// The two sequences of Bluestein's algorithm.
#pragma once

#include <span>

#include "math/roots.hpp"

namespace clfft {

/// exp(-pi i n^2 / length) for n in [0, length).
template <class T = long double>
SequenceOf<T> chirp(Count length);

/// The transform of the conjugate chirp, wrapped around a cycle of product(factors) points and
/// divided by that count. The cycle has at least 2 length - 2 points.
///
/// Bin k0 + d0 k1 + d0 d1 k2 lies at (k0 d1 + k1) d2 + k2, which is where in-place passes over
/// factors d0, d1, d2 leave it. A single factor gives the natural order. Bins k and -k are
/// equal, so all but the first 1 / d0 of the sequence reads the same backwards.
///
/// T is double or long double: the precision of the arithmetic.
template <class T>
SequenceOf<T> chirpSpectrum(Count length, std::span<const Count> factors);

}  // namespace clfft
