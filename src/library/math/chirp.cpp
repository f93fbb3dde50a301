#include "math/chirp.hpp"

#include "math/gauss_sum.hpp"
#include "math/host_transform.hpp"

namespace clfft {
namespace {

Count binAt(Count position, std::span<const Count> factors) {
  Count bin = 0;
  for (std::size_t i = factors.size() - 1; i > 0; --i) {
    bin = (bin + position % factors[i]) * factors[i - 1];
    position /= factors[i];
  }
  return bin + position;
}

template <class T>
auto binsByTransform(Count length, Count cycle) {
  const SequenceOf<T> samples = chirp<T>(length);
  std::vector<std::complex<T>> values(cycle);
  for (Count n = 0; n < length; ++n) {
    values[n] = values[(cycle - n) % cycle] = std::conj(samples(n));
  }
  return [bins = transformOnHost(std::move(values))](Count bin) { return bins[bin]; };
}

template <class T>
auto binsByFormula(Count length, Count cycle) {
  // In the shortest cycle, the samples length - 1 and 1 - length are one. The sum counts both.
  const std::complex<T> twice =
      cycle == 2 * length - 2 ? std::conj(chirp<T>(length)(length - 1)) : T{0};
  return [sum = GaussSum<T>(length, cycle), twice](Count bin) {
    return bin % 2 == 0 ? sum[bin] - twice : sum[bin] + twice;
  };
}

}  // namespace

template <class T>
SequenceOf<T> chirp(Count length) {
  return [roots = RootsOfUnity<T>(2 * length), length](Count n) {
    return roots[divideProduct(n, n, 2 * length).remainder];
  };
}

template <class T>
SequenceOf<T> chirpSpectrum(Count length, std::span<const Count> factors) {
  const Count cycle = product(factors);
  const auto inDigitOrder = [&](auto binOf) -> SequenceOf<T> {
    return [bins = std::move(binOf), digits = std::vector(factors.begin(), factors.end()), cycle](
               Count position) { return bins(binAt(position, digits)) / static_cast<T>(cycle); };
  };
  return length < GaussSum<T>::kShortest ? inDigitOrder(binsByTransform<T>(length, cycle))
                                         : inDigitOrder(binsByFormula<T>(length, cycle));
}

template SequenceOf<double> chirp<double>(Count);
template Sequence chirp<long double>(Count);
template SequenceOf<double> chirpSpectrum<double>(Count, std::span<const Count>);
template Sequence chirpSpectrum<long double>(Count, std::span<const Count>);

}  // namespace clfft
