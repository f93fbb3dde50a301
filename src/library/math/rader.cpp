#include "math/rader.hpp"

#include <algorithm>

#include "math/host_transform.hpp"
#include "math/roots.hpp"

namespace clfft {

std::vector<Count> generatorPowers(Count prime) {
  std::vector<Count> powers{1};
  for (Count generator = 2; std::ssize(powers) < prime - 1; ++generator) {
    powers.resize(1);
    for (Count power = generator; power != 1; power = power * generator % prime) {
      powers.push_back(power);
    }
  }
  return powers;
}

namespace {

/// Point -n of the convolution is kernel(root g^n), for each n that is the sum of two exponents.
template <class T, class Kernel>
std::vector<std::complex<T>> kernelSpectrum(Count prime, Count length, Kernel kernel) {
  const Count cycle = prime - 1;
  const std::vector<Count> powers = generatorPowers(prime);
  const RootsOfUnity roots(prime);
  std::vector<std::complex<T>> values(length);
  for (Count n = 0; n < length && n < 2 * cycle - 1; ++n) {
    const Precise value = kernel(roots[powers[n % cycle]]);
    values[(length - n) % length] = std::complex<T>(value / static_cast<long double>(length));
  }
  return transformOnHost(std::move(values));
}

}  // namespace

template <class T>
std::vector<std::complex<T>> raderSpectrum(Count prime) {
  return kernelSpectrum<T>(prime, prime - 1, [](Precise root) { return root; });
}

template <class T>
std::vector<std::complex<T>> hartleySpectrum(Count prime, Count length) {
  return kernelSpectrum<T>(prime, length, [](Precise root) { return root.real() - root.imag(); });
}

template std::vector<std::complex<double>> raderSpectrum(Count);
template std::vector<std::complex<long double>> raderSpectrum(Count);
template std::vector<std::complex<double>> hartleySpectrum(Count, Count);
template std::vector<std::complex<long double>> hartleySpectrum(Count, Count);

}  // namespace clfft
