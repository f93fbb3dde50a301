#include "codegen/steps/butterfly.hpp"

#include <numeric>

#include "math/butterflies.hpp"
#include "math/rader.hpp"

namespace clfft {
namespace {

/// Bins k and p - k share their products, through sums and differences of opposite inputs.
std::vector<Complex> oddPrimeButterfly(const std::vector<Complex>& x) {
  const Count p = std::ssize(x);
  std::vector<Complex> y(p);
  y[0] = x[0];
  for (Count n = 1; 2 * n < p; ++n) y[0] = y[0] + (x[n] + x[p - n]);
  for (Count k = 1; 2 * k < p; ++k) {
    Complex even = x[0];
    Complex odd;
    for (Count n = 1; 2 * n < p; ++n) {
      const Precise root = unitRoot(n * k, p);
      even = multiplyAdd(x[n] + x[p - n], Real(root.real()), even);
      odd = multiplyAdd(x[n] - x[p - n], Real(root.imag()), odd);
    }
    y[k] = even + timesI(odd);
    y[p - k] = even - timesI(odd);
  }
  return y;
}

std::vector<Complex> raderButterfly(const std::vector<Complex>& x) {
  const Count p = std::ssize(x);
  const Count length = p - 1;
  const std::vector<Count> powers = generatorPowers(p);
  std::vector<Complex> values;
  for (const Count power : powers) values.push_back(x[power]);
  values = butterfly(values);

  std::vector<Complex> y(p);
  y[0] = x[0] + values[0];
  const std::vector<Precise> spectrum = raderSpectrum<long double>(p);
  for (Count k = 0; k < length; ++k) values[k] = values[k] * spectrum[k];
  values[0] = values[0] + x[0];
  values = butterfly(values);
  for (Count n = 0; n < length; ++n) y[powers[n]] = values[n];
  return y;
}

/// The Hartley transform of a prime number of reals, times `weight`, by Rader's algorithm.
std::vector<Real> hartleyButterfly(const std::vector<Real>& x, long double weight) {
  const Count p = std::ssize(x);
  const std::vector<Count> powers = generatorPowers(p);
  std::vector<Complex> values;
  for (const Count power : powers) values.push_back({x[power], {}});
  values = butterfly(values, Symmetry::RealInput);

  std::vector<Real> h(p);
  h[0] = (x[0] + values[0].re) * Real(weight);
  const std::vector<Precise> spectrum = hartleySpectrum<long double>(p, p - 1);
  for (Count k = 0; 2 * k < p; ++k) values[k] = values[k] * (spectrum[k] * weight);
  values[0].re = multiplyAdd(x[0], Real(weight), values[0].re);
  values = butterfly(values, Symmetry::RealOutput);
  for (Count n = 0; n < p - 1; ++n) h[powers[n]] = values[n].re;
  return h;
}

/// The even part of the Hartley transform is the real part of the spectrum, and the odd part is
/// minus the imaginary part. The way back is the Hartley transform of their sum.
std::vector<Complex> realRaderButterfly(const std::vector<Complex>& x, Symmetry symmetry) {
  const Count p = std::ssize(x);
  const bool realInput = symmetry == Symmetry::RealInput;
  std::vector<Real> sums;
  for (const Complex& value : x) sums.push_back(value.re + value.im);
  const std::vector<Real> h = hartleyButterfly(sums, realInput ? 0.5L : 1.0L);
  std::vector<Complex> y;
  for (Count k = 0; k < p; ++k) {
    const Real& opposite = h[(p - k) % p];
    y.push_back(realInput ? Complex{h[k] + opposite, opposite - h[k]} : Complex{h[k], {}});
  }
  return y;
}

/// `columns` transforms of length `rows`, then `rows` of length `columns`. Coprime factors take
/// Good's index maps and need no twiddles between; others take Cooley and Tukey's.
///
/// With real input, every column is real, and only the first half of the rows is needed. With real
/// output it is the reverse. A row or a column that is its own mirror image has a real side too.
std::vector<Complex> compositeButterfly(const std::vector<Complex>& x, Count rows,
                                        Symmetry symmetry) {
  const Count n = std::ssize(x);
  const Count columns = n / rows;
  const bool coprime = std::gcd(rows, columns) == 1;
  const auto symmetryIf = [&](bool holds) { return holds ? symmetry : Symmetry::None; };

  std::vector<std::vector<Complex>> grid(rows);
  for (Count column = 0; column < columns; ++column) {
    std::vector<Complex> values(rows);
    for (Count row = 0; row < rows; ++row) {
      values[row] = x[(row * columns + column * (coprime ? rows : 1)) % n];
    }
    values = butterfly(values, symmetryIf(symmetry == Symmetry::RealInput || column == 0));
    for (Count row = 0; row < rows; ++row) {
      grid[row].push_back(coprime ? values[row] : values[row] * unitRoot(row * column, n));
    }
  }
  for (Count row = 0; row < rows; ++row) {
    const bool ownImage = row == 0 || (coprime && 2 * row == rows);
    grid[row] = butterfly(grid[row], symmetryIf(symmetry == Symmetry::RealOutput || ownImage));
  }

  const auto bin = [&](Count k) { return grid[k % rows][coprime ? k % columns : k / rows]; };
  std::vector<Complex> y(n);
  for (Count k = 0; k < n; ++k) {
    const bool mirrored = symmetry == Symmetry::RealInput && 2 * (k % rows) > rows;
    y[k] = mirrored ? conjugate(bin(n - k)) : bin(k);
  }
  return y;
}

std::vector<Complex> anyButterfly(const std::vector<Complex>& x, Symmetry symmetry) {
  const Count n = std::ssize(x);
  if (n == 1) return x;
  if (n == 2) return {x[0] + x[1], x[0] - x[1]};
  const Count prime = primeFactors(n).front();
  // The direct sums need no form for real data: their zeros fold away, and unused parts are
  // dropped.
  if (prime == n && !prefersRader(n)) return oddPrimeButterfly(x);
  if (prime == n)
    return symmetry == Symmetry::None ? raderButterfly(x) : realRaderButterfly(x, symmetry);

  Count primePower = prime;
  while (n % (primePower * prime) == 0) primePower *= prime;
  if (primePower != n) return compositeButterfly(x, primePower, symmetry);
  return compositeButterfly(x, n % 8 == 0 ? 4 : prime, symmetry);  // 4 multiplies nothing
}

std::vector<Complex> realParts(std::vector<Complex> x) {
  for (Complex& value : x) value.im = {};
  return x;
}

/// The Hermitian sequence with this first half.
std::vector<Complex> hermitian(std::vector<Complex> x) {
  const Count n = std::ssize(x);
  for (Count k = 0; k < n; ++k) {
    if (2 * k % n == 0) x[k].im = {};
    if (2 * k > n) x[k] = conjugate(x[n - k]);
  }
  return x;
}

}  // namespace

std::vector<Complex> butterfly(const std::vector<Complex>& inputs, Symmetry symmetry) {
  if (symmetry == Symmetry::RealInput) return hermitian(anyButterfly(realParts(inputs), symmetry));
  if (symmetry == Symmetry::RealOutput) return realParts(anyButterfly(hermitian(inputs), symmetry));
  return anyButterfly(inputs, symmetry);
}

}  // namespace clfft
