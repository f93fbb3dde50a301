#include "math/chirp.hpp"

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

  for (Count block = 0; block < span; block += done) {
    for (Count k = 0; k < done; ++k) {
      inputs[0] = from[block + k];
      for (Count r = 1; r < radix; ++r) {
        inputs[r] = times(from[block + k + r * span], std::complex<T>(roots[r * k]));
      }
      for (Count bin = 0; bin < radix; ++bin) {
        std::complex<T> sum = inputs[0];
        for (Count r = 1, power = 0; r < radix; ++r) {
          power += power + bin < radix ? bin : bin - radix;
          sum += times(inputs[r], rotations[power]);
        }
        to[block * radix + k + bin * done] = sum;
      }
    }
  }
}

Count scrambledPosition(Count bin, std::span<const Count> digits) {
  Count position = 0;
  for (const Count digit : digits) {
    position = position * digit + bin % digit;
    bin /= digit;
  }
  return position;
}

}  // namespace

template <class T>
std::vector<std::complex<T>> chirp(Count length) {
  const RootsOfUnity roots(2 * length);
  std::vector<std::complex<T>> values(length);
  Count square = 0;  // n^2 mod 2 length, kept by differences so that it cannot overflow
  for (Count n = 0; n < length; ++n) {
    values[n] = std::complex<T>(roots[square]);
    square = (square + 2 * n + 1) % (2 * length);
  }
  return values;
}

template <class T>
std::vector<std::complex<T>> chirpSpectrum(Count length, std::span<const Count> digits) {
  const Count cycle = product(digits);
  std::vector<std::complex<T>> values(cycle);
  std::vector<std::complex<T>> spare = chirp<T>(length);
  for (Count n = 0; n < length; ++n) {
    values[n] = values[(cycle - n) % cycle] = std::conj(spare[n]) / static_cast<T>(cycle);
  }
  spare.resize(cycle);

  Count done = 1;
  for (const Count radix : primeFactors(cycle)) {
    transformStage<T>(values, spare, radix, done);
    values.swap(spare);
    done *= radix;
  }
  for (Count bin = 0; bin < cycle; ++bin) spare[scrambledPosition(bin, digits)] = values[bin];
  return spare;
}

template std::vector<std::complex<double>> chirp(Count);
template std::vector<std::complex<long double>> chirp(Count);
template std::vector<std::complex<double>> chirpSpectrum(Count, std::span<const Count>);
template std::vector<std::complex<long double>> chirpSpectrum(Count, std::span<const Count>);

}  // namespace clfft
