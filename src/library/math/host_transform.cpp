#include "math/host_transform.hpp"

#include "math/roots.hpp"

namespace clfft {
namespace {

/// One Stockham stage. `done` is the product of the earlier radices.
template <class T>
void transformStage(std::span<const std::complex<T>> from, std::span<std::complex<T>> to,
                    Count radix, Count done) {
  const Count span = std::ssize(from) / radix;
  const RootsOfUnity roots(done * radix);
  std::vector<std::complex<T>> rotations(radix);
  std::vector<std::complex<T>> inputs(radix);
  for (Count r = 0; r < radix; ++r) rotations[r] = std::complex<T>(unitRoot(r, radix));

  for (Count start = 0; start < span; start += done) {
    for (Count k = 0; k < done; ++k) {
      inputs[0] = from[start + k];
      for (Count r = 1; r < radix; ++r) {
        inputs[r] = times(from[start + k + r * span], std::complex<T>(roots[r * k]));
      }
      for (Count bin = 0; bin < radix; ++bin) {
        std::complex<T> sum = inputs[0];
        for (Count r = 1, power = 0; r < radix; ++r) {
          power += power + bin < radix ? bin : bin - radix;
          sum += times(inputs[r], rotations[power]);
        }
        to[start * radix + k + bin * done] = sum;
      }
    }
  }
}

}  // namespace

template <class T>
std::vector<std::complex<T>> transformOnHost(std::vector<std::complex<T>> values) {
  std::vector<std::complex<T>> spare(values.size());
  Count done = 1;
  for (const Count radix : primeFactors(std::ssize(values))) {
    transformStage<T>(values, spare, radix, done);
    values.swap(spare);
    done *= radix;
  }
  return values;
}

template std::vector<std::complex<double>> transformOnHost(std::vector<std::complex<double>>);
template std::vector<std::complex<long double>> transformOnHost(
    std::vector<std::complex<long double>>);

}  // namespace clfft
