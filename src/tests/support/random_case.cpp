#include "support/random_case.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <tuple>

#include "support/dice.hpp"

namespace clfft::test {
namespace {

using tools::DataLayout;

size_t randomLength(Dice& dice, size_t most) {
  if (dice.oneIn(16)) return 1 + dice.below(2);
  const size_t target = dice.size(most);
  if (dice.oneIn(3)) return target;
  const std::vector<size_t> primes =
      dice.oneIn(3) ? std::vector<size_t>{2} : std::vector<size_t>{2, 2, 2, 3, 3, 5, 5, 7, 11, 13};
  size_t length = 1;
  for (int misses = 0; misses < 4;) {
    const size_t next = length * primes[dice.below(primes.size())];
    misses += next > target ? 1 : 0;
    length = next > target ? length : next;
  }
  return length;
}

/// Strides that address each element once: in any order, and with gaps.
void scatter(Dice& dice, const Transform& transform, DataLayout& side) {
  std::vector<size_t> lengths =
      transform.inPlace ? transform.wholeLengths(side) : transform.storedLengths(side);
  lengths.push_back(transform.batch);
  std::vector<size_t> order(lengths.size());
  std::iota(order.begin(), order.end(), 0);
  if (dice.oneIn(2)) {
    for (size_t i = order.size(); i > 1; --i) std::swap(order[i - 1], order[dice.below(i)]);
  }
  std::vector<size_t> strides(lengths.size());
  size_t next = dice.oneIn(4) ? 2 + dice.below(2) : 1;
  for (const size_t axis : order) {
    strides[axis] = next;
    next = next * lengths[axis] + (dice.oneIn(2) ? dice.below(5) : 0);
  }
  side.distance = transform.batch == 1 && dice.oneIn(2) ? 0 : strides.back();
  side.strides.assign(strides.begin(), strides.end() - 1);
}

void chooseLayouts(Dice& dice, Transform& t) {
  const size_t kind = dice.below(4);
  const auto complex = [&] {
    return dice.oneIn(3) ? CLFFT_COMPLEX_PLANAR : CLFFT_COMPLEX_INTERLEAVED;
  };
  if (kind < 2) {
    t.in.layout = complex();
    t.out.layout = t.inPlace ? t.in.layout : complex();
    return;
  }
  t.in.layout = CLFFT_REAL;
  t.out.layout = !t.inPlace && dice.oneIn(3) ? CLFFT_HERMITIAN_PLANAR : CLFFT_HERMITIAN_INTERLEAVED;
  if (kind == 3) std::swap(t.in, t.out);
}

void chooseShape(Dice& dice, Transform& t, size_t rank, size_t mostPoints) {
  t.batch = dice.oneIn(3) ? 1 : dice.size(std::min<size_t>(mostPoints / 16, 40));
  for (size_t left = mostPoints / t.batch; t.lengths.size() < rank;) {
    const double share = 1 / static_cast<double>(rank - t.lengths.size());
    const auto most = static_cast<size_t>(std::pow(static_cast<double>(left), std::sqrt(share)));
    t.lengths.insert(t.lengths.begin() + static_cast<long>(dice.below(t.lengths.size() + 1)),
                     randomLength(dice, std::max<size_t>(most, 2)));
    left = mostPoints / t.batch / t.points();
  }
  t.precision = dice.oneIn(3) ? CLFFT_DOUBLE : CLFFT_SINGLE;
  t.direction = dice.oneIn(2) ? CLFFT_BACKWARD : CLFFT_FORWARD;
  t.inPlace = dice.oneIn(3);
  chooseLayouts(dice, t);
}

void chooseStridesAndUse(Dice& dice, Case& test) {
  Transform& t = test.transform;
  packUnsetStrides(t);
  const bool halved = t.in.isHermitian() || t.out.isHermitian();
  t.transposed = !halved && t.isClassic() && t.lengths.size() > 1 && dice.oneIn(5);
  if (!t.transposed && dice.oneIn(2)) {
    scatter(dice, t, t.in);
    scatter(dice, t, t.out);
    if (t.inPlace && !halved)
      std::tie(t.out.strides, t.out.distance) = std::tie(t.in.strides, t.in.distance);
  }
  if (!t.inPlace && dice.oneIn(8)) t.in.distance = dice.below(t.in.distance + 1);
  test.oneBuffer = !t.inPlace && t.in.planes() == t.out.planes() &&
                   t.in.encoding == t.out.encoding && dice.oneIn(8);
  if (dice.oneIn(3)) test.scale = 0.375F * test.scale.value_or(1);
  test.preCallback = dice.oneIn(5) && t.in.isNative();
  test.postCallback = dice.oneIn(5) && t.out.isNative();
  test.callbackLocalMemory = (test.preCallback || test.postCallback) && dice.oneIn(3);
  if (dice.oneIn(2)) test.scratch = Scratch::Enough;
}

void chooseKinds(Dice& dice, Transform& t) {
  const size_t family = dice.below(3);
  const size_t filter = CLFFT_AXIS_CIRCULAR_CONVOLUTION + 2 * dice.below(2);
  if (family == 1 || (family == 2 && t.kind() != tools::Kind::Complex))
    t.in.layout = t.out.layout = CLFFT_REAL;
  if (family > 0) t.direction = CLFFT_FORWARD;
  if (family == 2) t.taps = t.origins = std::vector<size_t>(t.lengths.size());
  for (size_t i = 0; i < t.lengths.size(); ++i) {
    const size_t length = t.lengths[i];
    const std::array<size_t, 3> kinds{
        CLFFT_AXIS_FOURIER,
        length > 1 ? CLFFT_AXIS_DCT1 + dice.below(8) : CLFFT_AXIS_DCT2 + dice.below(7),
        filter + dice.below(2)};
    t.kinds.push_back(i > 0 && dice.oneIn(5) ? CLFFT_AXIS_BATCH
                                             : static_cast<clfftAxisKind>(kinds.at(family)));
    if (family != 2 || t.kinds[i] == CLFFT_AXIS_BATCH) continue;
    const bool linear = t.kinds[i] != filter;
    t.taps[i] = dice.oneIn(3) ? length : dice.size(length + (linear ? 2 : 0));
    t.origins[i] = dice.oneIn(2) ? dice.below(t.taps[i]) : 0;
  }
}

void chooseWindow(Dice& dice, const Transform& t, DataLayout& side) {
  const std::vector<size_t> whole = t.wholeLengths(side);
  for (size_t i = 0; i < whole.size(); ++i) {
    side.window.push_back(
        t.kinds[i] == CLFFT_AXIS_BATCH || dice.oneIn(3) ? 0 : 1 + dice.below(whole[i]));
  }
}

void chooseOffsets(Dice& dice, Case& test) {
  Transform& t = test.transform;
  for (DataLayout* side : {&t.in, &t.out}) side->start = dice.below(8) * side->scalarsPerStride();
  if (t.inPlace && test.postCallback) t.in.start *= 2;
  if (t.inPlace) t.out.start = t.in.start;
  test.scratchOffset = dice.below(4);
}

/// Adds what takes a run off its usual route. A callback's own loads and stores keep to the flags.
void chooseAwkwardBuffers(Dice& dice, Case& test) {
  const Transform& t = test.transform;
  if (!t.inPlace && t.in.planes() == t.out.planes() && t.in.encoding == t.out.encoding)
    test.oneBuffer = dice.oneIn(2);
  test.scratch = static_cast<Scratch>(dice.below(static_cast<size_t>(Scratch::TheInput) + 1));
  test.smallBuffers = dice.oneIn(2);
  const bool shared = t.inPlace || test.oneBuffer;
  const auto access = [&](bool callbackReads, bool callbackWrites) -> cl_mem_flags {
    const size_t draw = dice.below(shared ? 6 : 3);
    if (draw == 0 && !callbackWrites) return CL_MEM_READ_ONLY;
    return draw == 1 && !callbackReads ? CL_MEM_WRITE_ONLY : CL_MEM_READ_WRITE;
  };
  test.inputAccess = access(test.preCallback, shared && test.postCallback);
  if (!shared) test.outputAccess = access(false, test.postCallback);
}

void chooseIntegers(Case& test) {
  Transform& t = test.transform;
  Dice dice(test.seed ^ 0x55555555U);
  if (t.inPlace || t.isAdjoint() || !dice.oneIn(4)) return;
  // The sum of unsigned integers may be too large for a half, even with this scale.
  do {
    t.in.encoding = kEncodings.at(dice.below(kEncodings.size())).value;
  } while (!t.in.holdsIntegers() || (t.out.holdsHalves() && rowOf(t.in.encoding).isUnsigned));
  if (t.out.holdsHalves()) test.scale = std::ldexp(2.0F, -8 * rowOf(t.in.encoding).bytes);
}

/// With `primeAxis`, one length is a prime that takes a convolution, and so much scratch.
Case extendedCase(Dice& dice, unsigned seed, size_t mostPoints, bool primeAxis) {
  Case test{.seed = seed};
  Transform& t = test.transform;
  constexpr std::array<size_t, 3> kPrimes{67, 71, 107};
  const size_t rank = dice.oneIn(8) ? 4 + dice.below(2) : 1 + dice.below(5) * 3 / 5;
  chooseShape(dice, t, rank, primeAxis ? std::max<size_t>(mostPoints / 16, 64) : mostPoints);
  if (primeAxis)
    *std::max_element(t.lengths.begin(), t.lengths.end()) = kPrimes.at(dice.below(kPrimes.size()));
  chooseKinds(dice, t);
  for (DataLayout* side : {&t.in, &t.out}) {
    if (dice.oneIn(3)) chooseWindow(dice, t, *side);
    if (t.precision == CLFFT_SINGLE && dice.oneIn(5)) side->encoding = Encoding::Half;
  }
  if (t.inPlace) t.out.encoding = t.in.encoding;
  chooseIntegers(test);
  chooseStridesAndUse(dice, test);
  if (dice.oneIn(2)) chooseOffsets(dice, test);
  return test;
}

void mixInCosines(Dice& dice, Transform& t) {
  const size_t fourier = t.kind() == tools::Kind::Complex ? dice.below(t.lengths.size()) : 0;
  t.kinds[fourier] = CLFFT_AXIS_FOURIER;
  for (size_t i = 0; i < t.lengths.size(); ++i) {
    if (i != fourier && !dice.oneIn(3))
      t.kinds[i] =
          static_cast<clfftAxisKind>(CLFFT_AXIS_DST4 - dice.below(t.lengths[i] > 1 ? 8 : 7));
  }
}

void chooseSpectrum(Dice dice, Transform& t) {
  if (dice.oneIn(4)) t.exponentSign = 1;
  if (t.in.isReal() && dice.oneIn(2))
    t.out.layout = t.out.planes() == 2 ? CLFFT_COMPLEX_PLANAR : CLFFT_COMPLEX_INTERLEAVED;
}

/// With dice of its own, so that it changes nothing else about a seed's case.
Case withEffort(Case test) {
  if (Dice(test.seed * 3 + 1).oneIn(6)) test.transform.effort = CLFFT_EFFORT_QUICK;
  return test;
}

void varyFilter(Dice& dice, Transform& t) {
  const size_t circular =
      t.correlates() ? CLFFT_AXIS_CIRCULAR_CORRELATION : CLFFT_AXIS_CIRCULAR_CONVOLUTION;
  t.filterIsSpectrum = dice.oneIn(4);
  const bool isShort = !t.filterIsSpectrum && dice.oneIn(2);
  if (dice.oneIn(3)) t.direction = CLFFT_BACKWARD;
  if (dice.oneIn(2)) {
    t.lengths.push_back(2 + dice.below(4));
    t.kinds.push_back(CLFFT_AXIS_BATCH);
  }
  t.taps.resize(t.lengths.size());
  t.origins.resize(t.lengths.size());
  for (size_t i = 0; i < t.lengths.size(); ++i) {
    if (t.kinds[i] == CLFFT_AXIS_BATCH) {
      t.taps[i] = dice.oneIn(4) ? 0 : t.lengths[i];
    } else if (t.filterIsSpectrum || isShort) {
      t.kinds[i] = static_cast<clfftAxisKind>(circular + (isShort ? 1 : 0));
      t.taps[i] = isShort ? dice.size(2 + t.lengths[i] / 16) : 0;
      t.origins[i] = isShort ? dice.below(t.taps[i]) : 0;
    }
  }
}

/// A window, starts, weights and negative strides.
void chooseSide(Dice& dice, const Transform& t, DataLayout& side) {
  if (dice.oneIn(3)) chooseWindow(dice, t, side);
  const std::vector<size_t> whole = t.wholeLengths(side);
  const std::vector<size_t> stored = t.storedLengths(side);
  const bool starts = dice.oneIn(4);
  const bool weights = dice.oneIn(4);
  for (size_t i = 0; i < whole.size(); ++i) {
    const bool may = t.kinds[i] != CLFFT_AXIS_BATCH;
    const size_t room = i == 0 && side.isHermitian() ? whole[i] - stored[i] + 1 : whole[i];
    if (starts) side.axisStarts.push_back(may && !dice.oneIn(3) ? dice.below(room) : 0);
    if (weights) side.weighted.push_back(may && !dice.oneIn(3) ? 1 : 0);
  }
  for (size_t i = 0, count = dice.oneIn(4) ? whole.size() + 1 : 0; i < count; ++i)
    side.reversed.push_back(dice.below(2));
}

/// Has the items of some batch axes share their input.
void shareInput(Dice& dice, Transform& t) {
  for (size_t i = 0; i < t.lengths.size(); ++i) {
    if (t.kinds[i] != CLFFT_AXIS_BATCH || dice.oneIn(3)) continue;
    t.in.window.resize(t.lengths.size());
    t.in.window[i] = 1;
  }
}

}  // namespace

Case randomPipelineCase(unsigned seed, size_t mostPoints) {
  Dice dice(seed);
  Case test{.seed = seed};
  Transform& t = test.transform;
  chooseShape(dice, t, dice.oneIn(12) ? 4 : 1 + dice.below(5) * 3 / 5, mostPoints);
  chooseKinds(dice, t);
  const bool filters = t.kind() == tools::Kind::Filter;
  if (filters) varyFilter(dice, t);
  if (t.kinds.front() == CLFFT_AXIS_FOURIER && dice.oneIn(2)) mixInCosines(dice, t);
  if (std::ranges::count(t.kinds, CLFFT_AXIS_FOURIER) > 0) chooseSpectrum(Dice(~seed), t);
  for (DataLayout* side : {&t.in, &t.out}) chooseSide(dice, t, *side);
  if (filters && !t.isAdjoint() && !t.inPlace && dice.oneIn(2)) shareInput(dice, t);
  if (t.inPlace && !t.in.isReal() && !t.out.isReal()) t.out.reversed = t.in.reversed;
  if (!t.isAdjoint() && (!t.inPlace || t.out.isReal()) && dice.oneIn(4))
    t.out.form = dice.oneIn(2) ? CLFFT_RESULT_MAGNITUDE : CLFFT_RESULT_POWER;
  // A power may be too large for a half.
  if (t.precision == CLFFT_SINGLE && t.out.form != CLFFT_RESULT_POWER && dice.oneIn(8))
    t.in.encoding = t.out.encoding = Encoding::Half;
  chooseIntegers(test);

  chooseStridesAndUse(dice, test);
  if (t.isAdjoint() && t.in.layout != t.out.layout) test.preCallback = test.postCallback = false;
  test.indexedPre = !test.preCallback && dice.oneIn(5);
  test.indexedPost = !test.postCallback && t.out.isNative() && dice.oneIn(4);
  if (dice.oneIn(2)) chooseOffsets(dice, test);
  if (dice.oneIn(4)) chooseAwkwardBuffers(dice, test);
  return withEffort(test);
}

Case randomCase(unsigned seed, size_t mostPoints) {
  Dice dice(seed);
  Case test{.seed = seed};
  chooseShape(dice, test.transform, 1 + dice.below(5) * 3 / 5, mostPoints);
  chooseStridesAndUse(dice, test);
  return test;
}

Case randomExtendedCase(unsigned seed, size_t mostPoints) {
  Dice dice(seed);
  return withEffort(extendedCase(dice, seed, mostPoints, false));
}

Case randomAwkwardCase(unsigned seed, size_t mostPoints) {
  Dice dice(seed);
  const bool primeAxis = dice.oneIn(2);
  Case test = extendedCase(dice, seed, mostPoints, primeAxis);
  chooseAwkwardBuffers(dice, test);
  return withEffort(test);
}

}  // namespace clfft::test
