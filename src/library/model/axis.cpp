#include "model/axis.hpp"

#include <algorithm>
#include <numeric>

namespace clfft {

Axis Dimension::stored(Side side, bool halved) const {
  Axis axis{.length = halved ? hermitianLength(length) : length,
            .in = in,
            .out = out,
            .ordinal = ordinal};
  if (!segments(side).empty()) axis.length = storedLength(segments(side));
  return axis;
}

bool Dimension::allowsSections() const {
  const auto startsAtZero = [&](Side side) {
    return segments(side).empty() || segments(side) == prefix(storedEnd(side));
  };
  return basis == Basis::LinearFilter && startsAtZero(Side::In) && startsAtZero(Side::Out);
}

Dimension oneSided(const Dimension& whole, Side side) {
  Dimension axis = whole;
  (side == Side::In ? axis.output : axis.input).clear();
  (side == Side::In ? axis.outWeights : axis.inWeights).reset();
  return axis;
}

Count extent(std::span<const Axis> axes, Side side) {
  Count end = 1;
  for (const Axis& axis : axes) {
    end = saturatingSum(end, saturatingProduct(axis.length - 1, axis.spacing(side)));
  }
  return end;
}

Count extentBefore(std::span<const Axis> axes, Side side) {
  Count before = 0;
  for (const Axis& axis : axes) {
    if (axis.stride(side) < 0)
      before = saturatingSum(before, saturatingProduct(axis.length - 1, axis.spacing(side)));
  }
  return before;
}

std::vector<std::size_t> orderOfSpacing(std::span<const Axis> axes, Side side) {
  std::vector<std::size_t> order(axes.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return std::pair(axes[a].spacing(side), a) < std::pair(axes[b].spacing(side), b);
  });
  return order;
}

bool isNested(std::span<const Axis> axes, Side side, Count runLength) {
  std::vector<Axis> sorted(axes.begin(), axes.end());
  std::sort(sorted.begin(), sorted.end(),
            [&](const Axis& a, const Axis& b) { return a.spacing(side) < b.spacing(side); });
  Count covered = runLength;
  for (const Axis& axis : sorted) {
    if (axis.length > 1 && axis.spacing(side) < covered) return false;
    covered += (axis.length - 1) * axis.spacing(side);
  }
  return true;
}

}  // namespace clfft
