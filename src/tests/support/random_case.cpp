#include "support/random_case.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace clfft::test {
namespace {

using tools::DataLayout;

/// The standard distributions differ between libraries; the engine does not.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  size_t below(size_t end) { return engine_() % end; }
  bool oneIn(size_t n) { return below(n) == 0; }

  /// Mostly in the upper octaves of [1, most].
  size_t size(size_t most) {
    const double fraction = static_cast<double>(std::max(below(1000), below(1000)) + 1) / 1000;
    return static_cast<size_t>(std::pow(static_cast<double>(most), fraction));
  }

 private:
  std::mt19937_64 engine_;
};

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
  std::vector<size_t> lengths = transform.storedLengths(side);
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

}  // namespace

Case randomCase(unsigned seed, size_t mostPoints) {
  Dice dice(seed);
  Case test{.seed = seed};
  Transform& t = test.transform;
  const size_t rank = 1 + dice.below(5) * 3 / 5;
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
  packUnsetStrides(t);

  const bool complex = t.kind() == tools::Kind::Complex;
  t.transposed = complex && rank > 1 && dice.oneIn(5);
  if (!t.transposed && dice.oneIn(2)) {
    scatter(dice, t, t.in);
    scatter(dice, t, t.out);
    if (t.inPlace && complex) t.out = t.in;
  }
  if (!t.inPlace && dice.oneIn(8)) t.in.distance = dice.below(t.in.distance + 1);
  test.oneBuffer = !t.inPlace && t.in.planes() == t.out.planes() && dice.oneIn(8);
  if (dice.oneIn(3)) test.scale = 0.375F;
  test.preCallback = dice.oneIn(5);
  test.postCallback = dice.oneIn(5);
  test.callbackLocalMemory = (test.preCallback || test.postCallback) && dice.oneIn(3);
  test.callersScratch = dice.oneIn(2);
  return test;
}

}  // namespace clfft::test
