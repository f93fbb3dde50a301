#include "plan/rules/cyclic_convolution.hpp"

#include <algorithm>

namespace clfft {
namespace {

/// The delays from `before` ahead to `after` behind can reach a stored result; both are exclusive.
Segments tapsAround(const Dimension& axis, Count period, Count before, Count after) {
  const Count repeats = axis.basis == Basis::CircularFilter ? 1 : 0;
  Segments segments;
  for (const Count wrap : {Count{0}, period}) {
    for (Count turn = -repeats; turn <= repeats; ++turn) {
      const Count firstDelay = turn * axis.length - axis.origin;
      const Count begin = std::max(firstDelay, wrap == 0 ? 0 : 1 - before);
      const Count end = std::min(firstDelay + axis.taps, wrap == 0 ? after : 0);
      if (begin < end) segments.push_back({begin + wrap, end + wrap, begin - firstDelay});
    }
  }
  return segments;
}

}  // namespace

CyclicFilter asCyclic(const Dimension& axis, bool correlates, bool real, CycleLength wanted) {
  const bool keeps = wanted == CycleLength::Any || (wanted == CycleLength::PowerOfTwo &&
                                                    axis.length == powerOfTwoFrom(axis.length));
  if (axis.basis == Basis::CircularFilter && keeps) {
    return {axis.length, tapsAround(axis, axis.length, 1, axis.length)};
  }
  // A correlation has the conjugate spectrum, which turns each delay into an advance.
  const Count before = axis.storedEnd(correlates ? Side::Out : Side::In);
  const Count after = axis.storedEnd(correlates ? Side::In : Side::Out);
  Count least = before + after - 1;
  if (axis.basis == Basis::LinearFilter) {
    least = std::max(before + std::min(axis.taps - 1 - axis.origin, after - 1),
                     after + std::min(axis.origin, before - 1));
  }
  const auto roundedUp = wanted == CycleLength::PowerOfTwo ? powerOfTwoFrom : smoothFrom;
  const Count length = real ? 2 * roundedUp(ceilDiv(least, 2)) : roundedUp(least);
  return {length, tapsAround(axis, length, before, after)};
}

}  // namespace clfft
