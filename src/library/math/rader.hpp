// Rader's algorithm. In the order of a generator's powers, all inputs of a prime transform but the
// first meet the roots in a cyclic convolution. If its second transform is a forward one too, the
// results come in that same order.
#pragma once

#include <complex>
#include <vector>

#include "math/integers.hpp"

namespace clfft {

/// The powers g^0 to g^(prime - 2) of a generator g: each of 1 to prime - 1 once.
std::vector<Count> generatorPowers(Count prime);

/// The transform of the convolution's roots, divided by prime - 1. T is double or long double.
template <class T>
std::vector<std::complex<T>> raderSpectrum(Count prime);

/// The same for the Hartley transform of reals, whose convolution is real too:
///   h[k] = sum over n of x[n] (cos + sin)(2 pi n k / prime)
/// The convolution has `length` points: prime - 1, or with zero padding at least 2 prime - 3.
template <class T>
std::vector<std::complex<T>> hartleySpectrum(Count prime, Count length);

}  // namespace clfft
