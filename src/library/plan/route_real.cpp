// Long real lines. With N = period x rest, the samples n1 rest + n2 are first transformed over n1.
// Those transforms are real, so only the residues k1 <= period / 2 are kept. A complex sweep over
// n2 then gives the bins k1 + period k2, and a fold stores each or the conjugate of its mirror
// image. The way back is the same in reverse.
#include <algorithm>
#include <cmath>

#include "plan/router.hpp"

namespace clfft {
namespace {

/// A forward sweep's view of the axes: `in` is the real side and `out` the Hermitian side.
std::vector<Axis> facing(std::vector<Axis> axes, Kind kind) {
  if (kind == Kind::ComplexToReal) {
    for (Axis& axis : axes) std::swap(axis.in, axis.out);
  }
  return axes;
}

/// Turns a sweep that was written from the real side to the Hermitian side the way `kind` runs.
Sweep directed(Sweep sweep, Kind kind) {
  if (kind == Kind::ComplexToReal) std::swap(sweep.source, sweep.sink);
  sweep.axes = facing(sweep.axes, kind);
  sweep.loops = facing(sweep.loops, kind);
  return sweep;
}

Route splitWithPeriod(Router& router, const Sweep& original, Count period) {
  const Kind kind = original.kind;
  const Sweep sweep = directed(original, kind);
  const Axis& line = sweep.axes.front();
  const Count rest = line.length / period;
  Sweep complex{.axes = {{.length = rest, .in = line.in, .out = line.out * period, .position = 1}},
                .loops = sweep.loops,
                .source = sweep.source,
                .sink = sweep.sink,
                .scratchStart = sweep.scratchStart};
  complex.sink.fold = HermitianFold{line.length, period, line.out};
  if (period == 1) return route(router, directed(complex, kind));

  std::vector<Axis> axes{{rest, line.in}, {hermitianLength(period), line.in}};
  axes.insert(axes.end(), sweep.loops.begin(), sweep.loops.end());
  const ScratchArray scratch = layOutScratch(axes, Side::In, sweep.scratchStart);
  Sweep real{.kind = kind,
             .axes = {{period, line.in * rest, scratch.strides[1]}},
             .loops = sweep.loops,
             .source = sweep.source,
             .sink = scratch.view};
  for (std::size_t i = 0; i < sweep.loops.size(); ++i) {
    real.loops[i].out = complex.loops[i].in = scratch.strides[i + 2];
  }
  real.loops.push_back({.length = rest, .in = line.in, .out = scratch.strides[0], .column = 1});
  complex.axes.front().in = scratch.strides[0];
  complex.loops.push_back(
      {.length = hermitianLength(period), .in = scratch.strides[1], .out = line.out, .residue = 1});
  complex.source = scratch.view;
  complex.scratchStart = scratch.end;

  const bool forward = kind == Kind::RealToComplex;
  Pass pass = tilePass(router, directed(real, kind));
  pass.steps.insert(forward ? pass.steps.end() : pass.steps.begin(), Twiddle{0, line.length, rest});
  Route realRoute = router.onePass(std::move(pass));
  if (!realRoute.possible()) return realRoute;
  const Route complexRoute = route(router, directed(complex, kind));

  Route passes{.scratchEnd = scratch.end};
  passes += forward ? realRoute : complexRoute;
  passes += forward ? complexRoute : realRoute;
  return passes;
}

/// The few periods that look best by the cost of their digits.
std::vector<Count> promisingPeriods(Router& router, Count length) {
  std::vector<Count> periods = divisorsUpTo(length, std::min(2 * router.largestTile(), length / 2));
  // Digits far from an even share of two or three passes are not worth rating.
  constexpr std::size_t kMostRated = 24;
  const auto imbalance = [&](Count period) {
    const double bits = std::log2(static_cast<double>(period));
    const double all = std::log2(static_cast<double>(length));
    return std::min(std::abs(bits - all / 2), std::abs(bits - all / 3));
  };
  if (periods.size() > kMostRated && length < router.largestTile() * router.largestTile()) {
    std::sort(periods.begin(), periods.end(),
              [&](Count a, Count b) { return imbalance(a) < imbalance(b); });
    periods.resize(kMostRated);
  }

  std::vector<std::pair<double, Count>> rated;
  for (const Count period : periods) {
    if (period == 1) continue;
    const double realCycles =
        router.split(period % 2 == 0 && period > 2 ? period / 2 : period, 1).cycles;
    if (!std::isfinite(realCycles)) continue;
    // A rest with a large prime factor has no split, and costs about the same whatever the period.
    double restCycles = 8 * realCycles;
    for (const Split& split : router.promisingSplits(length / period, 1)) {
      restCycles = std::min(restCycles, split.cycles);
    }
    const double kept =
        2 * static_cast<double>(hermitianLength(period)) / static_cast<double>(period);
    rated.emplace_back(realCycles + kept * restCycles, period);
  }
  std::sort(rated.begin(), rated.end());
  periods.clear();
  for (std::size_t i = 0; i < std::min<std::size_t>(rated.size(), 4); ++i) {
    periods.push_back(rated[i].second);
  }
  return periods;
}

/// A fold loads some bins twice, which a callback must not see: copy them to scratch first.
Route routeThroughCopy(Router& router, const Sweep& sweep) {
  Sweep copy = sweep;
  copy.axes.front().length = hermitianLength(sweep.axes.front().length);
  const ScratchArray scratch = layOutScratch(allAxes(copy), Side::In, sweep.scratchStart);
  Sweep rest = sweep;
  copy.sink = rest.source = scratch.view;
  rest.scratchStart = scratch.end;
  copy.axes.front().out = rest.axes.front().in = scratch.strides.front();
  for (std::size_t i = 0; i < sweep.loops.size(); ++i) {
    copy.loops[i].out = rest.loops[i].in = scratch.strides[i + 1];
  }
  Route passes{.scratchEnd = scratch.end};
  passes += routeCopy(router, copy);
  return passes += routeLongReal(router, rest);
}

}  // namespace

Route routeLongReal(Router& router, const Sweep& sweep) {
  if (sweep.kind == Kind::ComplexToReal && sweep.source.callback) {
    return routeThroughCopy(router, sweep);
  }
  const Count length = sweep.axes.front().length;
  Route best = Route::impossible();
  for (const Count period : promisingPeriods(router, length)) {
    best.keepIfCheaper(splitWithPeriod(router, sweep, period));
  }
  return best.possible() ? best : splitWithPeriod(router, sweep, 1);
}

}  // namespace clfft
