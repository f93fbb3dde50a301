#include "plan/rules/filter_spectrum.hpp"

#include <algorithm>

#include "model/access.hpp"
#include "plan/subproblem.hpp"

namespace clfft {
namespace {

/// Vector loads may run this far past the spectrum's last bin.
constexpr Count kSurplusBins = 16;

Axis& axisAt(Problem& problem, std::size_t i) {
  return i < problem.axes.size() ? problem.axes[i] : problem.loops[i - problem.axes.size()];
}

/// Sets the output strides of the filter's problem, and gives the spectrum's size in bins. The axes
/// go in the order of the data's, so that both are read alike.
Count layOutSpectrum(Problem& filter, const Problem& problem) {
  std::vector<Axis> data(problem.axes.begin(), problem.axes.end());
  for (Axis loop : problem.loops) {
    loop.in = loopSpacing(loop.in);
    if (loop.filter != 0) data.push_back(loop);
  }
  std::vector<Axis> bins = storedAxes(filter, Side::Out);
  for (std::size_t i = 0; i < bins.size(); ++i) bins[i].in = data[i].in;
  const WorkArray array = layOutScratch(
      bins, Side::In, 0, problem.input == Storage::Real ? Pitch::Aligned : Pitch::Packed);
  for (std::size_t i = 0; i < bins.size(); ++i)
    axisAt(filter, i).out = problem.hasFixedSpectrum() ? data[i].filter : array.strides[i];
  return extent(storedAxes(filter, Side::Out), Side::Out);
}

/// Copies each bin to its place, and a real filter's mirror images too if all bins are kept.
Preparation copyOf(const std::vector<Axis>& given, Preparation copy) {
  Problem& problem = copy.problem;
  Dimension first{{problem.axes.front().length, given.front().in, problem.axes.front().out},
                  Basis::Identity};
  if (problem.takesRealAsComplex) {
    View whole;
    fold(whole, first.length, 1, 1);
    first.input = whole.map.value().segments;
  } else {
    first.length = given.front().length;
  }
  std::vector<Axis> loops;
  for (std::size_t i = 1; i < given.size(); ++i)
    loops.push_back({given[i].length, given[i].in, axisAt(problem, i).out});
  problem = {.precision = problem.precision,
             .axes = {first},
             .loops = loops,
             .scratchLimit = problem.scratchLimit};
  return copy;
}

/// From the spectrum to the taps.
Preparation inverseOf(const std::vector<Axis>& given, const Problem& problem, Problem filter) {
  const std::vector<Axis> taps = filterAxes(problem, FilterForm::Taps);
  filter.output = std::exchange(filter.input, Storage::Interleaved);
  filter.takesRealAsComplex = false;
  for (Dimension& axis : filter.axes) axis = {};
  for (std::size_t i = 0; i < given.size(); ++i)
    axisAt(filter, i) = {taps[i].length, given[i].in, taps[i].in};
  return {.problem = filter,
          .scale = 1 / static_cast<double>(elementCount(problem.axes)),
          .bytes = bufferBytes(filter, Side::Out),
          .isBackward = true};
}

}  // namespace

Preparation preparationFor(const Problem& problem, std::span<const CyclicFilter> cycles,
                           bool takesRealAsComplex) {
  const bool real = problem.input == Storage::Real;
  Preparation preparation{.problem = {.precision = problem.precision,
                                      .input = real ? Storage::Real : Storage::Interleaved,
                                      .takesRealAsComplex = takesRealAsComplex}};
  Problem& filter = preparation.problem;
  const std::vector<Axis> taps = filterAxes(problem, FilterForm::Taps);
  for (const auto& [length, delays] : cycles) {
    filter.axes.push_back({{length, taps[filter.axes.size()].in},
                           Basis::Fourier,
                           delays == prefix(length) ? Segments() : delays});
    preparation.scale /= static_cast<double>(length);
  }
  filter.loops.assign(taps.begin() + std::ssize(cycles), taps.end());
  preparation.bytes = saturatingProduct(layOutSpectrum(filter, problem) + kSurplusBins,
                                        complexBytes(problem.precision));
  return preparation;
}

std::vector<Preparation> spectrumImport(const Problem& problem, const Preparation& preparation) {
  const std::vector<Axis> given = filterAxes(problem, FilterForm::Spectrum);
  if (elementCount(problem.axes) == elementCount(preparation.problem.axes))
    return {copyOf(given, preparation)};
  // An axis was stretched, so its bins are not the user's.
  return {inverseOf(given, problem, preparation.problem), preparation};
}

Dimension paddedAxis(const Problem& problem, const Preparation& preparation, std::size_t axis) {
  const Dimension& spectrum = preparation.problem.axes[axis];
  Dimension padded = problem.axes[axis];
  for (Segments* segments : {&padded.input, &padded.output}) {
    if (segments->empty()) *segments = prefix(padded.length);
    if (*segments == prefix(spectrum.length)) segments->clear();
  }
  padded.length = spectrum.length;
  padded.filter = spectrum.out;
  padded.basis = Basis::Fourier;
  return padded;
}

Dimension oneSided(Dimension axis, Side side) {
  (side == Side::In ? axis.output : axis.input).clear();
  (side == Side::In ? axis.outWeights : axis.inWeights).reset();
  return axis;
}

}  // namespace clfft
