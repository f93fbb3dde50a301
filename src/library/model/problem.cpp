#include "model/problem.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace clfft {
namespace {

/// Transforms only go forward, so a backward one is conjugated at both ends. Cosines have no
/// direction, so a mixed transform does that itself, around its Fourier axes.
bool isOrientedAtItsEnds(const Problem& problem) {
  return problem.axes.front().basis == Basis::Fourier && !problem.isMixed();
}

Pointwise entryOf(const Problem& problem) {
  std::vector<Step> steps;
  if (const auto* function = problem.callbackAs<ValueFunction>(Side::In))
    steps.emplace_back(Call{Side::In, *function});
  if (!isOrientedAtItsEnds(problem)) return {steps};
  if (problem.kind() == Kind::Complex) steps.emplace_back(Orient{});
  if (problem.kind() == Kind::ComplexToReal && !problem.conjugatesBins)
    steps.emplace_back(Conjugate{});
  return {steps};
}

Pointwise exitOf(const Problem& problem) {
  std::vector<Step> steps;
  if (isOrientedAtItsEnds(problem) && problem.kind() == Kind::RealToComplex &&
      problem.conjugatesBins)
    steps.emplace_back(Conjugate{});
  steps.emplace_back(
      Scale{.orient = problem.storesWholeSpectrum ||
                      (isOrientedAtItsEnds(problem) && problem.kind() == Kind::Complex)});
  if (problem.form != ResultForm::Plain) {
    steps.emplace_back(Magnitude{.squared = problem.form == ResultForm::Power,
                                 .ofParts = problem.output == Layout::Real});
  }
  if (const auto* function = problem.callbackAs<ValueFunction>(Side::Out))
    steps.emplace_back(Call{Side::Out, *function});
  return {steps};
}

Action workOf(const Problem& problem) {
  std::vector<Along> axes;
  for (const Dimension& axis : problem.axes) axes.push_back({axis, axes.size()});
  if (!problem.axes.front().isFiltered()) {
    return Transform{.kind = problem.kind(),
                     .axes = axes,
                     .keepsReals = problem.input == Layout::Real && problem.output == Layout::Real,
                     .conjugatesBins = problem.conjugatesBins,
                     .addsImages = problem.storesWholeSpectrum};
  }
  Convolution convolution{.axes = axes, .correlates = problem.correlates};
  for (std::size_t i = 0; i < problem.loops.size(); ++i) {
    if (problem.loops[i].filter != 0) convolution.filterIndices.push_back(axes.size() + i);
  }
  return convolution;
}

}  // namespace

Kind Problem::kind() const {
  if ((input == Layout::Real) == (output == Layout::Real)) return Kind::Complex;
  return input == Layout::Real ? Kind::RealToComplex : Kind::ComplexToReal;
}

bool Problem::isMixed() const {
  return (input != Layout::Real || output != Layout::Real) &&
         std::any_of(axes.begin(), axes.end(), std::mem_fn(&Dimension::isCosine));
}

std::vector<Axis> storedAxes(const Problem& problem, Side side) {
  std::vector<Axis> axes;
  for (const Dimension& axis : problem.axes)
    axes.push_back(axis.stored(side, problem.isHalved(side) && axes.empty()));
  axes.insert(axes.end(), problem.loops.begin(), problem.loops.end());
  return axes;
}

Array arrayOf(const Problem& problem, Side side) {
  Array array{{.buffer = side == Side::In ? Buffer::Input : Buffer::Output,
               .format = {problem.layout(side), problem.encoding(side)},
               .mayStartOdd = problem.layout(side) == Layout::Real}};
  if (const auto* accessor = problem.callbackAs<Accessor>(side))
    array.view.format.accessor = *accessor;
  for (const Axis& axis : storedAxes(problem, side))
    array.shape.push_back({axis.length, axis.stride(side)});
  return array;
}

Program programOf(const Problem& problem) {
  Program program{problem.precision, {arrayOf(problem, Side::In), arrayOf(problem, Side::Out)}};
  Count ordinal = 1;
  for (std::size_t i = 0; i < program.indexCount(); ++i) {
    const Axis& axis =
        i < problem.axes.size() ? problem.axes[i] : problem.loops[i - problem.axes.size()];
    // A part of a larger problem has that one's numbering.
    program.ordinals.push_back(axis.ordinal != 0 ? axis.ordinal : ordinal);
    ordinal = saturatingProduct(ordinal, axis.length);
  }
  program.append(entryOf(problem));
  program.append(workOf(problem));
  program.append(exitOf(problem), Program::kOutput);
  return program;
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
  return problem;
}

}  // namespace clfft
