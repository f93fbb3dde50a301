#include "client/padding/padding.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "client/common/progress.hpp"
#include "tools/plan.hpp"

namespace clfft::client {
namespace {

using Lengths = std::vector<size_t>;

/// Each candidate takes seconds to compile, so there are few.
constexpr size_t kNearestLengths = 3;
constexpr size_t kMixedSizes = 6;
constexpr double kMostGrowth = 4;

double volumeOf(const Lengths& lengths) {
  double points = 1;
  for (const size_t length : lengths) points *= static_cast<double>(length);
  return points;
}

bool hasFewerPoints(const Lengths& a, const Lengths& b) {
  return std::pair(volumeOf(a), a) < std::pair(volumeOf(b), b);
}

/// The lengths that one axis could be padded to.
class PaddedAxis {
 public:
  PaddedAxis(const tools::Transform& t, size_t index)
      : length_(t.lengths[index]),
        kind_(t.axis(index).kind),
        unit_(index == 0 && (t.in.isReal() || t.out.isReal()) ? 2 : 1) {}

  [[nodiscard]] size_t length() const { return length_; }

  /// The fast lengths in order, from 0.
  [[nodiscard]] size_t nearest(size_t index) const {
    size_t length = fastFrom(length_, unit_);
    for (size_t i = 0; i < index; ++i) length = fastFrom(length + 1, unit_);
    return length;
  }

  /// The first fast length with that many factors of 2, or else the next power of two.
  [[nodiscard]] size_t withTwos(int twos) const {
    const size_t most = std::bit_ceil(period(length_));
    return fastFrom(length_, std::max(std::min(size_t{1} << twos, most), unit_));
  }

 private:
  /// The first cosine and sine transforms are fast where N - 1 and N + 1 are.
  [[nodiscard]] size_t period(size_t length) const {
    if (kind_ == CLFFT_AXIS_DCT1) return length - 1;
    return kind_ == CLFFT_AXIS_DST1 ? length + 1 : length;
  }

  [[nodiscard]] size_t fastFrom(size_t least, size_t multiple) const {
    if (kind_ == CLFFT_AXIS_BATCH || length_ == 1) return length_;
    size_t fast = 0;
    tools::require(clfftGetFastLength((period(least) + multiple - 1) / multiple, &fast));
    return least + (fast * multiple - period(least));
  }

  size_t length_;
  clfftAxisKind kind_;
  size_t unit_;  ///< real transforms are fastest at even lengths
};

/// So that the power of two fits any size_t.
constexpr int kMostTwos = 30;

/// The smallest sizes in which each axis stays or is padded, whatever the others do.
std::vector<Lengths> mixedSizes(const std::vector<PaddedAxis>& axes) {
  std::vector<Lengths> sizes(1);
  for (const PaddedAxis& axis : axes) {
    std::set<size_t> choices{axis.length()};
    for (int twos = 0; twos <= kMostTwos; ++twos) choices.insert(axis.withTwos(twos));
    std::vector<Lengths> longer;
    for (const Lengths& size : sizes) {
      for (const size_t length : choices) longer.emplace_back(size).push_back(length);
    }
    std::ranges::sort(longer, hasFewerPoints);
    longer.resize(std::min(longer.size(), kMixedSizes));
    sizes = std::move(longer);
  }
  return sizes;
}

}  // namespace

std::vector<Lengths> paddedSizes(const tools::Transform& transform) {
  // Beyond this, the transform's own size is refused for lack of memory.
  if (transform.points() > SIZE_MAX / 16) return {transform.lengths};
  std::vector<PaddedAxis> axes;
  for (size_t i = 0; i < transform.lengths.size(); ++i) axes.emplace_back(transform, i);

  std::vector<Lengths> sizes = mixedSizes(axes);
  const auto padAll = [&](const auto& rule, auto argument) {
    Lengths& size = sizes.emplace_back();
    for (const PaddedAxis& axis : axes) size.push_back((axis.*rule)(argument));
  };
  for (size_t i = 0; i < kNearestLengths; ++i) padAll(&PaddedAxis::nearest, i);
  for (int twos = 0; twos <= kMostTwos; ++twos) padAll(&PaddedAxis::withTwos, twos);

  std::erase_if(sizes, [&](const Lengths& size) {
    return volumeOf(size) > kMostGrowth * volumeOf(transform.lengths);
  });
  std::ranges::sort(sizes, hasFewerPoints);
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes;
}

void retimeInTurn(std::vector<Result>& results,
                  const std::function<Timing(const tools::Transform&)>& time) {
  constexpr size_t kTurns = 5;
  std::vector<std::vector<Timing>> timings(results.size());
  Progress progress(kTurns);
  for (size_t turn = 0; turn < kTurns; ++turn) {
    progress.begin("timing the sizes in turn");
    for (size_t i = 0; i < results.size(); ++i) timings[i].push_back(time(results[i].transform));
  }
  for (size_t i = 0; i < results.size(); ++i) {
    std::ranges::sort(timings[i], {}, [](const Timing& t) { return t.run.statistics.median; });
    Timing& middle = timings[i][kTurns / 2];
    Timing& first = results[i].timing.value();
    middle.copyBytesPerSecond = first.copyBytesPerSecond;
    middle.outputRootMeanSquare = first.outputRootMeanSquare;
    first = std::move(middle);
  }
}

void rankPaddings(std::vector<Result>& results) {
  const Lengths unpadded = results.front().transform.lengths;
  const double unpaddedSeconds = results.front().secondsEach();
  std::ranges::stable_sort(results, {}, &Result::secondsEach);
  size_t rank = 0;
  for (Result& result : results)
    result.padding = {unpadded, ++rank, unpaddedSeconds / result.secondsEach()};
}

}  // namespace clfft::client
