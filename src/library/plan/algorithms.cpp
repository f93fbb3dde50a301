#include "plan/algorithms.hpp"

#include "math/butterflies.hpp"
#include "plan/cost/occupancy.hpp"
#include "plan/scheduling/radices.hpp"

namespace clfft {
namespace {

/// Convolutions are made of these primes, so they have no other way.
constexpr Count kAlwaysButterfly = 13;

/// Up to here a butterfly beats a convolution if it fits in registers, or spills cheaply.
constexpr Count kShortPrime = 31;

/// The table of logarithms has entries of 16 bits.
constexpr Count kLargestRaderPrime = 65535;

// Each of these computes `dft`, which is complex and may have `inner` sequences.

std::vector<Step> steps(Stockham /*algorithm*/, const Dft& dft) {
  return {dft};
}

/// With the chirp c[n] = exp(-pi i n^2 / N), X[k] = c[k] * sum over n of x[n] c[n] conj(c[k - n]).
std::vector<Step> steps(Bluestein algorithm, const Dft& dft) {
  const Dft longer{.axis = dft.axis, .length = algorithm.convolutionLength, .inner = dft.inner};
  const Multiply chirp{.axis = dft.axis, .table = Chirp{dft.length}, .inner = dft.inner};
  const Multiply spectrum{
      .axis = dft.axis, .table = ChirpSpectrum{dft.length, {longer.length}}, .inner = dft.inner};
  const Crop crop{dft.axis, dft.extent(Side::Out)};
  return {chirp, longer, spectrum, Conjugate{}, longer, crop, Conjugate{}, chirp};
}

/// With a generator g modulo the prime p, X[0] is the sum of all x, and
///   X[g^m] = x[0] + sum over q < p - 1 of x[g^q] w(p)^(g^(q + m))
/// The sum is cyclic in q, so a transform `there`, a product and a transform `back` compute it. See
/// math/rader.hpp.
std::vector<Step> raderSteps(const Dft& dft, const std::vector<Step>& there, const Table& spectrum,
                             const std::vector<Step>& back) {
  constexpr Count kFirstInput = 0;
  constexpr Count kFirstResult = 1;
  const Count inner = dft.inner;
  const auto permute = [&](Permute::Direction direction) {
    return Permute{.direction = direction,
                   .table = Logarithms{dft.length},
                   .length = dft.length,
                   .skipped = 1,
                   .inner = inner,
                   .inPairs = std::holds_alternative<HartleySpectrum>(spectrum)};
  };
  std::vector<Step> all{SaveFirst{.to = kFirstInput, .inner = inner},
                        permute(Permute::Direction::Scatter)};  // x[g^q] goes to q
  all.insert(all.end(), there.begin(), there.end());
  // Bin 0 is now the sum of all inputs but the first. What is added to it after the product is
  // added to every result of the next transform.
  all.insert(all.end(), {SaveFirst{.to = kFirstResult, .plus = kFirstInput, .inner = inner},
                         Multiply{.table = spectrum, .inner = inner},
                         RestoreFirst{.from = kFirstInput, .adds = true, .inner = inner}});
  all.insert(all.end(), back.begin(), back.end());
  all.insert(all.end(), {permute(Permute::Direction::Gather),  // X[g^m] comes from m
                         RestoreFirst{.from = kFirstResult, .inner = inner}});
  return all;
}

std::vector<Step> steps(Rader /*algorithm*/, const Dft& dft) {
  const Dft cycle{.length = dft.length - 1, .inner = dft.inner};
  return raderSteps(dft, {cycle}, RaderSpectrum{dft.length}, {cycle});
}

/// This one computes the Hartley transform in place of `dft`, from reals to reals.
std::vector<Step> steps(RealRader algorithm, const Dft& dft) {
  const Dft pairs{.length = algorithm.transformLength};
  const Count length = 2 * pairs.length;
  std::vector<Step> back{Mirror{0, length, Mirror::Form::Combine}, pairs};
  if (length >= dft.length) back.emplace_back(Crop{0, dft.length / 2});
  return raderSteps(dft, {pairs, Mirror{0, length, Mirror::Form::Separate}},
                    HartleySpectrum{dft.length, length}, back);
}

std::vector<Step> steps(RealParts /*algorithm*/, const Dft& dft) {
  const Dft parts{.axis = dft.axis,
                  .length = dft.length,
                  .outer = 2 * dft.inner,
                  .symmetry = Symmetry::RealInput};
  return {SplitParts{dft.axis}, parts, JoinParts{dft.axis, dft.length, dft.inner}};
}

/// The product of the prime factors that have butterflies.
Count butterflyFactor(Count length, Precision precision, const DeviceTraits& device) {
  std::vector<Count> primes = primeFactors(length);
  std::erase_if(primes, [&](Count prime) { return !hasButterflies(prime, precision, device); });
  return product(primes);
}

}  // namespace

bool hasButterflies(Count length, Precision precision, const DeviceTraits& device) {
  const Count prime = largestPrimeFactor(length);
  if (prime <= kAlwaysButterfly || prime > kLargestButterflyPrime) return prime <= kAlwaysButterfly;
  return device.kind == DeviceKind::Cpu ||
         (prime <= kShortPrime && device.unit.registerUse == RegisterUse::Reused) ||
         butterflyFits(precision, prime, device.unit);
}

std::vector<Count> convolutionLengthsFor(Count length) {
  // The chirp is even, so its two ends may share a point of the convolution.
  const Count shortest = 2 * length - 2;
  std::vector<Count> lengths;
  for (const Count odd : {1, 3, 5, 7, 9, 15, 21, 25, 27, 35, 45}) {
    const Count longer = odd * powerOfTwoFrom(ceilDiv(shortest, odd));
    if (lengths.empty() || longer < lengths.front()) lengths.push_back(longer);
  }
  return lengths;
}

std::vector<Algorithm> algorithmsFor(const Dft& whole, bool aloneInTile, Precision precision,
                                     const DeviceTraits& device) {
  const bool onGpu = device.kind == DeviceKind::Gpu;
  const bool realStages = whole.symmetry != Symmetry::None;
  const Count prime = largestPrimeFactor(whole.length);
  const Count others = whole.length / prime;
  const bool direct = hasButterflies(prime, precision, device);
  const bool hasRealButterfly = onGpu && prime <= kLargestRealButterflyPrime &&
                                hasButterflies(others, precision, device) &&
                                butterflyFits(precision, hermitianLength(prime), device.unit);
  const bool mayPermute =
      aloneInTile && (prime > kShortPrime || !direct) && prime <= kLargestRaderPrime;
  const bool hasShortCycle = hasButterflies(others * (prime - 1), precision, device);
  const bool isRealPrime = realStages && others == 1;

  // A long butterfly far outgrows a CPU's registers.
  const bool rivalsButterflies = device.vectorBytes > 0 && prime > kShortPrime;

  std::vector<Algorithm> algorithms;
  if (direct || (realStages && hasRealButterfly))
    algorithms.push_back({realStages ? whole.length : 1, Stockham{}});
  // Real stages and permutations move a CPU's tile, so the plain forms remain for where room is
  // short.
  if (realStages && !onGpu && direct) algorithms.push_back({1, Stockham{}});
  if (isRealPrime && mayPermute && (!direct || rivalsButterflies)) {
    for (const Count longer : convolutionLengthsFor(hermitianLength(prime)))
      algorithms.push_back({1, RealRader{longer}});
  }
  const auto addBluestein = [&](Count outer) {
    for (const Count longer : convolutionLengthsFor(whole.length / outer))
      algorithms.push_back({outer, Bluestein{longer}});
  };
  if (!direct || rivalsButterflies) {
    const Count outer =
        realStages ? (direct ? others : butterflyFactor(whole.length, precision, device)) : 1;
    if (!onGpu && outer > 1) addBluestein(1);
    if (!(onGpu && isRealPrime && mayPermute)) addBluestein(outer);
  }
  if (hasRealButterfly && !realStages && (prime > kShortPrime || !direct))
    algorithms.push_back({others, RealParts{}});
  if (mayPermute && hasShortCycle)
    algorithms.push_back(isRealPrime ? Algorithm{1, RealRader{prime / 2}}
                                     : Algorithm{others, Rader{}});
  return algorithms;
}

bool compilesSlowly(const Algorithm& algorithm, const Dft& whole, const DeviceTraits& device) {
  constexpr Count kOperationsInASecond =
      1600;  // the butterfly of 43 has fewer, and that of 61 more
  Count operations = 0;
  for (const Count prime : primeFactors(whole.length))
    operations += prime > kShortPrime ? butterflyOperations(prime) : 0;
  return device.vectorBytes > 0 && std::holds_alternative<Stockham>(algorithm.core) &&
         operations > kOperationsInASecond;
}

std::vector<Step> stepsOf(const Algorithm& algorithm, const Dft& whole) {
  const std::size_t axis = whole.axis;
  const Count period = algorithm.outerFactor;
  const Count rest = whole.length / period;
  if (rest == 1) {
    if (whole.symmetry == Symmetry::RealOutput) return {RealFirstBin{axis}, whole};
    return {whole};
  }

  // The core takes one sequence for each residue of the outer factor that is kept.
  const Count residues = keptBins(period, whole.symmetry);
  const Dft core{.axis = axis, .length = rest, .inner = residues};
  std::vector<Step> all = std::visit([&](auto each) { return steps(each, core); }, algorithm.core);
  if (std::holds_alternative<RealRader>(algorithm.core)) {
    const bool fromReals = whole.symmetry == Symmetry::RealInput;
    all.insert(fromReals ? all.end() : all.begin(),
               Mirror{axis, rest, fromReals ? Mirror::Form::FromHartley : Mirror::Form::ToHartley});
    return all;
  }
  const Dft outer{.axis = axis, .length = period, .outer = rest, .symmetry = whole.symmetry};
  const Twiddle twiddle{.axis = axis, .order = whole.length, .columns = rest, .pitch = residues};
  if (whole.symmetry == Symmetry::RealOutput) {
    all.insert(all.begin(), Mirror{axis, whole.length, Mirror::Form::Extend, period});
    if (period > 1) all.insert(all.end(), {twiddle, outer});
    return all;
  }
  if (period > 1) all.insert(all.begin(), {outer, twiddle});
  if (whole.symmetry == Symmetry::RealInput) {
    all.push_back(period > 1 ? Step(Mirror{axis, whole.length, Mirror::Form::Fold, period})
                             : Step(Crop{axis, hermitianLength(whole.length)}));
    // Butterflies only add up the samples for that bin, but a convolution rounds its imaginary
    // part.
    if (!std::holds_alternative<Stockham>(algorithm.core)) all.emplace_back(RealFirstBin{axis});
  }
  return all;
}

}  // namespace clfft
