#include "model/problem.hpp"

#include <algorithm>
#include <functional>

namespace clfft {

Axis Dimension::stored(Side side, bool halved) const {
  Axis axis{.length = halved ? hermitianLength(length) : length,
            .in = in,
            .out = out,
            .ordinal = ordinal};
  if (!segments(side).empty()) axis.length = storedLength(segments(side));
  return axis;
}

Kind Problem::kind() const {
  if ((input == Storage::Real) == (output == Storage::Real) || takesRealAsComplex)
    return Kind::Complex;
  return input == Storage::Real ? Kind::RealToComplex : Kind::ComplexToReal;
}

bool Problem::isMixed() const {
  return (input != Storage::Real || output != Storage::Real) &&
         std::any_of(axes.begin(), axes.end(), std::mem_fn(&Dimension::isCosine));
}

// It leaves out the flags, of which there are few combinations.
std::size_t ProblemHash::operator()(const Problem& problem) const noexcept {
  std::size_t hash = 0;
  const auto mix = [&](auto... numbers) {
    ((hash = hash * 1000003 + static_cast<std::size_t>(numbers)), ...);
  };
  for (const Dimension& axis : problem.axes) {
    mix(axis.length, axis.in, axis.out, axis.taps, axis.origin, storedLength(axis.input),
        storedLength(axis.output));
  }
  for (const Axis& loop : problem.loops) mix(loop.length, loop.in, loop.out);
  for (const Side side : {Side::In, Side::Out}) {
    if (const auto& callback = problem.callback(side))
      mix(std::hash<std::string>()(callback->source));
  }
  return hash;
}

std::vector<Axis> storedAxes(const Problem& problem, Side side) {
  std::vector<Axis> axes;
  for (const Dimension& axis : problem.axes)
    axes.push_back(axis.stored(side, problem.isHalved(side) && axes.empty()));
  axes.insert(axes.end(), problem.loops.begin(), problem.loops.end());
  return axes;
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

std::vector<Axis> filterAxes(const Problem& problem, FilterForm form) {
  std::vector<Axis> axes;
  const auto add = [&](Count length) { axes.push_back({length, elementCount(axes)}); };
  for (const Dimension& axis : problem.axes) {
    const bool halved = problem.input == Storage::Real && axes.empty();
    add(form == FilterForm::Taps ? axis.taps : halved ? hermitianLength(axis.length) : axis.length);
  }
  for (const Axis& loop : problem.loops) {
    if (loop.filter != 0) add(loop.length);
  }
  return axes;
}

Problem adjointOf(Problem problem) {
  std::swap(problem.input, problem.output);
  std::swap(problem.inputEncoding, problem.outputEncoding);
  for (Dimension& axis : problem.axes) {
    std::swap(axis.in, axis.out);
    std::swap(axis.input, axis.output);
    std::swap(axis.inWeights, axis.outWeights);
  }
  for (Axis& loop : problem.loops) std::swap(loop.in, loop.out);
  problem.correlates = !problem.correlates;
  problem.isAdjoint = !problem.isAdjoint;
  return problem;
}

Count bufferBytes(const Problem& problem, Side side) {
  return saturatingProduct(extent(storedAxes(problem, side), side),
                           scalarsPerStride(problem.storage(side)) * problem.storedBytes(side));
}

bool isNested(std::span<const Axis> axes, Side side, Count blockSize) {
  std::vector<Axis> sorted(axes.begin(), axes.end());
  std::sort(sorted.begin(), sorted.end(),
            [&](const Axis& a, const Axis& b) { return a.spacing(side) < b.spacing(side); });
  Count covered = blockSize;
  for (const Axis& axis : sorted) {
    if (axis.length > 1 && axis.spacing(side) < covered) return false;
    covered += (axis.length - 1) * axis.spacing(side);
  }
  return true;
}

}  // namespace clfft
