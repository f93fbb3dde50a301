#include "model/filter.hpp"

#include <algorithm>

namespace clfft {
namespace {

/// Vector loads may run this far past the spectrum's last bin.
constexpr Count kSurplusBins = 16;

void appendSpectrumOfTaps(Program& program, const FilterSpectrum& spectrum) {
  Transform transform{.kind = spectrum.isHalved ? Kind::RealToComplex : Kind::Complex};
  for (const auto& [length, taps] : spectrum.cycles) {
    const Dimension axis{{length}, Basis::Fourier, taps == prefix(length) ? Segments() : taps};
    transform.axes.push_back({axis, transform.axes.size()});
  }
  // Although it only runs forward, these steps let it share kernels with plain transforms.
  if (!spectrum.isHalved) program.append(Pointwise{{Orient{}}});
  program.append(transform);
  program.append(Pointwise{{Scale{.orient = !spectrum.isHalved}}}, Program::kOutput);
}

void appendTapsOfSpectrum(Program& program, const Problem& problem) {
  const bool real = problem.input == Layout::Real;
  Transform inverse{.kind = real ? Kind::ComplexToReal : Kind::Complex};
  for (const Dimension& axis : problem.axes)
    inverse.axes.push_back({{{axis.length}}, inverse.axes.size()});
  Pointwise exit{{Divide{elementCount(problem.axes)}}};
  if (!real) exit.steps.emplace_back(Conjugate{});
  const Array taps = filterOf(problem, FilterForm::Taps);

  program.append(Pointwise{{Conjugate{}}});
  program.append(inverse);
  program.append(exit, program.add({{.format = taps.view.format}, taps.shape, true}));
}

/// Each bin goes to its place, and a real filter's mirror images too if all bins are kept.
void appendCopy(Program& program, const FilterSpectrum& spectrum, bool real) {
  Along axis{{{spectrum.shape.front().length}}};
  if (real && !spectrum.isHalved) {
    View whole;
    fold(whole, axis.length, 1, 1);
    axis.input = whole.maps.front().segments;
  }
  program.append(Copy{{axis}});
  program.append(Pointwise{{Scale{}}}, Program::kOutput);
}

}  // namespace

Count FilterSpectrum::bytes(Precision precision) const {
  return saturatingSum(array().bytes(precision), kSurplusBins * complexBytes(precision));
}

double FilterSpectrum::scale() const {
  double factor = 1;
  for (const CyclicFilter& cycle : cycles) factor /= toDouble(cycle.length);
  return factor;
}

Array filterOf(const Problem& problem, FilterForm form) {
  const bool real = problem.input == Layout::Real;
  std::vector<Count> lengths;
  for (const Dimension& axis : problem.axes) {
    const Count bins = real && lengths.empty() ? hermitianLength(axis.length) : axis.length;
    lengths.push_back(form == FilterForm::Taps ? axis.taps : bins);
  }
  for (const Axis& loop : problem.loops) lengths.push_back(loop.filter != 0 ? loop.length : 1);
  const bool hasReals = real && form == FilterForm::Taps;
  return {{.format = {hasReals ? Layout::Real : Layout::Interleaved}, .mayStartOdd = hasReals},
          packedShape(lengths)};
}

Program preparationOf(const Problem& problem, const FilterSpectrum& spectrum, FilterForm form) {
  Program program{problem.precision,
                  {filterOf(problem, form), {{.buffer = Buffer::Output}, spectrum.shape}}};
  const bool hasUsersBins = std::equal(
      problem.axes.begin(), problem.axes.end(), spectrum.cycles.begin(),
      [](const Dimension& axis, const CyclicFilter& cycle) { return axis.length == cycle.length; });
  if (form == FilterForm::Spectrum && hasUsersBins) {
    appendCopy(program, spectrum, problem.input == Layout::Real);
    return program;
  }
  if (form == FilterForm::Spectrum) appendTapsOfSpectrum(program, problem);
  appendSpectrumOfTaps(program, spectrum);
  return program;
}

}  // namespace clfft
