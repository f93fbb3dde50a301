// Sweeps that take one pass, and the choice between that and the other rules.
#include "plan/cost_model.hpp"
#include "plan/router.hpp"

namespace clfft {
namespace {

/// clFFT needs no scratch for contiguous rows up to this length, and programs may count on that.
constexpr Count kShortRow = 4096;

/// Has a real view take the axis's samples two at a time.
void pairSamples(Pass& pass, std::size_t index, Side side) {
  Axis& axis = pass.tile[index];
  View& view = side == Side::In ? pass.source : pass.sink;
  view.pairStride = axis.stride(side);
  (side == Side::In ? axis.in : axis.out) *= 2;
  if (view.map) view.map = {view.map->pieces, view.map->stride, 2, axis.position};
}

/// An even length is a complex transform of half the length over pairs of samples.
void addRealToComplex(Router& router, Pass& pass, std::size_t index) {
  Axis& axis = pass.tile[index];
  const Count length = axis.length;
  if (length % 2 != 0) {
    router.addTransform(pass, index, length);
    pass.steps.emplace_back(Crop{index, hermitianLength(length)});
    return;
  }
  pairSamples(pass, index, Side::In);
  axis.length /= 2;
  router.addTransform(pass, index, length / 2);
  pass.steps.emplace_back(Mirror{index, length, Mirror::Form::Separate});
}

void addComplexToReal(Router& router, Pass& pass, std::size_t index, Count length) {
  const bool even = length % 2 == 0;
  if (even) pairSamples(pass, index, Side::Out);
  pass.steps.emplace_back(
      Mirror{index, length, even ? Mirror::Form::Combine : Mirror::Form::Extend});
  router.addTransform(pass, index, even ? length / 2 : length);
}

Pass productPass(Router& router, const Sweep& sweep, const Filter& filter) {
  Pass pass = tilePass(router, sweep);
  pass.steps.insert(pass.steps.end(), {filter, Conjugate{}});
  for (std::size_t i = sweep.axes.size(); i-- > 0;) {
    if (sweep.kind != Kind::Complex && i == 0) {
      addComplexToReal(router, pass, i, sweep.axes[i].length);
    } else {
      router.addTransform(pass, i, sweep.axes[i].length);
    }
  }
  return pass;
}

/// If one pass would race, its result goes to scratch and is copied from there.
Route routeProductTile(Router& router, Sweep sweep, const Filter& filter) {
  Route direct = router.onePass(productPass(router, sweep, filter));
  if (direct.possible() || sweep.sink.buffer == Buffer::Scratch) return direct;

  Sweep copy = sweep;
  const ScratchArray scratch =
      layOutScratch(allAxes(sweep), Side::Out, sweep.scratchStart, Pitch::Packed,
                    sweep.kind == Kind::Complex ? Storage::Interleaved : Storage::Real);
  sweep.sink = copy.source = scratch.view;
  auto stride = scratch.strides.begin();
  for (const auto list : {&Sweep::axes, &Sweep::loops}) {
    for (std::size_t i = 0; i < (sweep.*list).size(); ++i) {
      (sweep.*list)[i].out = (copy.*list)[i].in = *stride++;
    }
  }
  Route passes{.scratchEnd = scratch.end};
  passes += router.onePass(productPass(router, sweep, filter));
  return passes += routeCopy(router, copy);
}

/// Whether a route is so close to one trip through memory that two passes cannot beat it.
bool isUnbeatable(const Router& router, const Route& route) {
  const Pass& pass = route.passes.front();
  const Count bytes = trafficBytes(pass, Side::In) + trafficBytes(pass, Side::Out);
  return route.cycles < 2 * memoryCycles(bytes, router.device());
}

/// A short row takes no scratch. The one rival of its single pass is a split through the output,
/// which gives lines to a CPU that has too few to fill half of a vector.
Route routeShortRow(Router& router, const Sweep& sweep, Route onePass) {
  const Count halfOfLanes = router.device().vectorBytes / complexBytes(router.problem().precision);
  if (sweep.kind != Kind::Complex || elementCount(sweep.loops) > halfOfLanes) return onePass;
  if (Route split = routeSplit(router, sweep); split.scratchEnd == 0)
    onePass.keepIfCheaper(std::move(split));
  return onePass;
}

}  // namespace

Pass tilePass(Router& router, const Sweep& sweep) {
  Pass pass{.tile = sweep.axes, .loops = sweep.loops, .source = sweep.source, .sink = sweep.sink};
  for (std::size_t i = 0; i < sweep.axes.size(); ++i) {
    if (sweep.kind == Kind::RealToComplex && i == 0) {
      addRealToComplex(router, pass, i);
    } else if (sweep.kind == Kind::ComplexToReal && i + 1 == sweep.axes.size()) {
      pass.tile[i].length = hermitianLength(sweep.axes[i].length);
      addComplexToReal(router, pass, i, sweep.axes[i].length);
    } else {
      router.addTransform(pass, i, sweep.axes[i].length);
    }
  }
  return pass;
}

Route routeCopy(const Router& router, const Sweep& sweep) {
  return router.onePass(
      {.tile = {Axis{}}, .loops = allAxes(sweep), .source = sweep.source, .sink = sweep.sink});
}

Route route(Router& router, const Sweep& sweep) {
  Route best = Route::impossible();
  if (elementCount(sweep.axes) <= 2 * router.largestTile()) {
    best = router.onePass(tilePass(router, sweep));
  }
  if (sweep.axes.size() > 1) {
    if (!best.possible()) best = routeAcross(router, sweep);
    return best;
  }

  const Axis& axis = sweep.axes.front();
  const bool avoidScratch = router.problem().avoidScratch;
  const bool shortRow = axis.length <= kShortRow && axis.in == 1 && axis.out == 1;
  if (best.possible() && shortRow) return routeShortRow(router, sweep, std::move(best));
  if (best.possible() && (avoidScratch || isUnbeatable(router, best))) return best;

  if (sweep.kind != Kind::Complex) {
    best.keepIfCheaper(routeLongReal(router, sweep));
    return best;
  }
  if (avoidScratch) best = routeSplitInPlace(router, sweep);
  if (avoidScratch && best.possible()) return best;
  best.keepIfCheaper(routeSplit(router, sweep));
  if (!router.hasButterflies(axis.length)) best.keepIfCheaper(routeLongConvolution(router, sweep));
  return best;
}

Route routeProduct(Router& router, const Sweep& sweep, const Filter& filter) {
  const bool real = sweep.kind != Kind::Complex;
  Route best = Route::impossible();
  if (elementCount(sweep.axes) <= 2 * router.largestTile()) {
    best = routeProductTile(router, sweep, filter);
  }
  if (sweep.axes.size() > 1 ||
      (best.possible() && sweep.axes.front().length <= kShortRow && sweep.axes.front().in == 1)) {
    return best;
  }
  best.keepIfCheaper(real ? routeLongRealProduct(router, sweep, filter)
                          : routeSplitProduct(router, sweep, filter));
  return best;
}

}  // namespace clfft
