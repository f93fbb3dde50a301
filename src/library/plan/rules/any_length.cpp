// Any line, real or complex, on kernels that do not know its length N. Bluestein's algorithm takes
// every N up to half of its cycle, with N only in the ends of the maps and in two tables.
#include <bit>
#include <cstdint>

#include "plan/rules/rules.hpp"

namespace clfft {
namespace {

constexpr Count kShortestCycle = 32;
constexpr Count kLongestCycleInTile = 8192;
constexpr Count kLongestFactor = 2048;

/// A split cycle takes three kernels, so up to here only every other power of two is one.
constexpr Count kSparseCycles = Count{1} << 19;

int exponentOf(Count powerOfTwo) {
  return std::countr_zero(static_cast<std::uint64_t>(powerOfTwo));
}

Count cycleFor(Count length) {
  const Count cycle = std::max(powerOfTwoFrom(2 * length), kShortestCycle);
  const bool isSkipped =
      cycle > kLongestCycleInTile && cycle < kSparseCycles && exponentOf(cycle) % 2 == 0;
  return isSkipped ? 2 * cycle : cycle;
}

/// As even as they can be, and the shortest first.
std::vector<Count> evenFactors(Count cycle, int count) {
  std::vector<Count> factors;
  for (; count > 0; --count) cycle /= factors.emplace_back(Count{1} << exponentOf(cycle) / count);
  return factors;
}

/// The complex transform of a real one's whole length, with open maps at both ends.
Subproblem asBoundedComplex(Subproblem sub, Count bound) {
  const Axis& line = sub.axes.front();
  if (sub.kind == Kind::ComplexToReal) {
    fold(sub.source, line.length, 1, line.in);
    sub.source.maps.front().zeroesImaginary = true;
  }
  truncate(sub.source, line.length, line.in);
  const bool halves = sub.kind == Kind::RealToComplex;
  truncate(sub.sink, halves ? hermitianLength(line.length) : line.length, line.out);
  // The bins of a cosine transform are not real once they have their phases.
  if (halves && !hasStep<Multiply>(sub.sink.steps)) {
    sub.sink.maps.front().foldedLength = line.length;
    sub.sink.maps.front().zeroesImaginary = true;
  }
  sub.source.maps.front().bound = bound;
  sub.sink.maps.front().bound = halves ? hermitianLength(bound) : bound;
  sub.kind = Kind::Complex;
  return sub;
}

Candidate chirpInTile(Planner& planner, const Subproblem& sub, Count cycle) {
  PassDraft pass{.tile = sub.axes,
                 .loops = sub.loops,
                 .source = sub.source,
                 .sink = sub.sink,
                 .steps = stepsOf({1, Bluestein{cycle}}, {.length = sub.length()})};
  pass.tile.front().length = cycle / 2;
  for (Step& step : pass.steps) {
    if (auto* crop = std::get_if<Crop>(&step)) crop->length = cycle / 2;
  }
  return planner.rate(std::move(pass));
}

}  // namespace

void offerAnyLength(Planner& planner, const Subproblem& sub, Selector& selector) {
  if (sub.length() == 1) return offerOneTile(planner, sub, selector);
  const Count cycle = cycleFor(sub.length());
  const Subproblem line = asBoundedComplex(sub, cycle / 2);
  if (cycle <= kLongestCycleInTile && selector.offer(chirpInTile(planner, line, cycle))) return;
  for (int count = 2; count <= exponentOf(cycle); ++count) {
    const std::vector<Count> factors = evenFactors(cycle, count);
    if (factors.back() <= kLongestFactor && selector.offer(chirpOver(planner, line, factors)))
      return;
  }
}

}  // namespace clfft
