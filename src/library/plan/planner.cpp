// Chooses the order of a problem's axes, which of them share a pass, and where the data rests
// between sweeps.
#include "plan/planner.hpp"

#include <algorithm>

#include "plan/router.hpp"

namespace clfft {
namespace {

/// Where the complex data rests between sweeps.
enum class Rest { Output, Input, Scratch };

Kind kindOf(const Problem& problem) {
  if (problem.input == Storage::Real) return Kind::RealToComplex;
  return problem.output == Storage::Real ? Kind::ComplexToReal : Kind::Complex;
}

/// The axes that need transforming, fastest first, but with a real axis at its end.
std::vector<Axis> orderedAxes(const Problem& problem) {
  std::vector<Axis> axes(problem.axes.begin() + (problem.isReal() ? 1 : 0), problem.axes.end());
  std::erase_if(axes, [](const Axis& axis) { return axis.length == 1; });
  std::sort(axes.begin(), axes.end(), [](const Axis& a, const Axis& b) {
    return std::pair(a.in, a.out) < std::pair(b.in, b.out);
  });
  if (problem.isReal()) {
    axes.insert(problem.input == Storage::Real ? axes.begin() : axes.end(), problem.axes.front());
  }
  if (axes.empty()) axes.emplace_back();
  return axes;
}

/// Runs through the axes in one order, with the data resting in one place.
class Itinerary {
 public:
  Itinerary(Router& router, std::vector<Axis> axes, Rest rest)
      : router_(router),
        kind_(kindOf(router.problem())),
        transformed_(axes.size()),
        axes_(std::move(axes)),
        input_{.buffer = Buffer::Input,
               .storage = router.problem().input,
               .callback = router.problem().pre},
        output_{.buffer = Buffer::Output,
                .storage = router.problem().output,
                .callback = router.problem().post} {
    complexAxes_ = complexAxes({.kind = kind_, .axes = axes_, .loops = router.problem().loops});
    axes_.insert(axes_.end(), router.problem().loops.begin(), router.problem().loops.end());
    if (rest == Rest::Scratch) {
      rest_ = layOutScratch(
          complexAxes_, kind_ == Kind::ComplexToReal ? Side::In : Side::Out, 0,
          kind_ == Kind::Complex || transformed_ == 1 ? Pitch::Packed : Pitch::Aligned);
      return;
    }
    rest_.view = rest == Rest::Input ? input_ : output_;
    for (const Axis& axis : axes_)
      rest_.strides.push_back(rest == Rest::Input ? axis.in : axis.out);
  }

  /// The cheapest way to cut the axes into sweeps.
  Route route() {
    constexpr std::size_t kMostTileAxes = 3;
    std::vector<Route> upTo(transformed_ + 1, Route::impossible());
    upTo.front() = {};
    for (std::size_t end = 1; end <= transformed_; ++end) {
      for (std::size_t begin = end - std::min(end, kMostTileAxes); begin < end; ++begin) {
        if (!upTo[begin].possible()) continue;
        Route candidate = upTo[begin];
        candidate += clfft::route(router_, sweep(begin, end));
        if (begin > 0) candidate.scratchEnd = std::max(candidate.scratchEnd, rest_.end);
        upTo[end].keepIfCheaper(std::move(candidate));
      }
    }
    return upTo.back();
  }

 private:
  [[nodiscard]] Sweep sweep(std::size_t begin, std::size_t end) const {
    const bool first = begin == 0;
    const bool last = end == transformed_;
    const bool real = kind_ == Kind::RealToComplex ? first : last;
    Sweep sweep{.kind = real ? kind_ : Kind::Complex,
                .source = first ? input_ : rest_.view,
                .sink = last ? output_ : rest_.view,
                .scratchStart = first && last ? 0 : rest_.end};
    std::vector<Axis> axes = real ? axes_ : complexAxes_;
    for (std::size_t i = 0; i < axes.size(); ++i) {
      if (!first) axes[i].in = rest_.strides[i];
      if (!last) axes[i].out = rest_.strides[i];
      (i >= begin && i < end ? sweep.axes : sweep.loops).push_back(axes[i]);
    }
    return sweep;
  }

  Router& router_;
  Kind kind_;
  std::size_t transformed_;
  std::vector<Axis> axes_;  ///< the transformed ones, then the loops
  std::vector<Axis> complexAxes_;
  View input_;
  View output_;
  ScratchArray rest_;
};

Route routeInAnyOrder(Router& router, std::vector<Axis> axes, Rest rest) {
  Route best = Itinerary(router, axes, rest).route();
  // A split axis needs no scratch of its own if it comes first, or last after a rest in scratch.
  const Problem& problem = router.problem();
  const Count unavoidable =
      rest == Rest::Scratch ? 2 * elementCount(axes) * elementCount(problem.loops) : 0;
  for (std::size_t turn = 1; !problem.isReal() && turn < axes.size(); ++turn) {
    if (!best.possible() || best.scratchEnd <= unavoidable) break;
    std::rotate(axes.begin(), axes.begin() + 1, axes.end());
    Route other = Itinerary(router, axes, rest).route();
    if (other.possible() && other.scratchEnd < best.scratchEnd) best = std::move(other);
  }
  return best;
}

Route routeProblem(Router& router) {
  const Problem& problem = router.problem();
  std::vector<Axis> axes = orderedAxes(problem);
  Route route = Route::impossible();
  if (problem.output != Storage::Real && !problem.post) {
    route = routeInAnyOrder(router, axes, Rest::Output);
  } else if (problem.output == Storage::Real && problem.overlap == Overlap::SameStart &&
             !problem.pre && !problem.post && isNested(storedAxes(problem, Side::In), Side::In)) {
    route = routeInAnyOrder(router, axes, Rest::Input);
  }
  if (!route.possible()) route = routeInAnyOrder(router, axes, Rest::Scratch);
  if (!route.possible()) {
    // A lone pass would race. A sweep along an extra axis of length 1 is a copy, and parts the two.
    axes.emplace(problem.output == Storage::Real ? axes.begin() : axes.end());
    route = routeInAnyOrder(router, axes, Rest::Scratch);
  }
  return route;
}

}  // namespace

std::optional<Plan> planProblem(const Problem& problem, const DeviceTraits& device) {
  Router router(problem, device);
  Route route = routeProblem(router);
  if (!route.possible()) return std::nullopt;

  const Kind kind = kindOf(problem);
  std::vector<Step>& first = route.passes.front().steps;
  if (kind == Kind::Complex) first.insert(first.begin(), Orient{});
  if (kind == Kind::ComplexToReal) first.insert(first.begin(), Conjugate{});
  route.passes.back().steps.emplace_back(Scale{.orient = kind == Kind::Complex});
  return Plan{std::move(route.passes), route.scratchEnd * scalarBytes(problem.precision)};
}

}  // namespace clfft
