#include "plan/rules/filter_bank.hpp"

#include <algorithm>

#include "plan/rules/filter_spectrum.hpp"
#include "plan/rules/row_column.hpp"

namespace clfft {
namespace {

bool isBank(const Axis& loop) {
  return loop.in == 0 && loop.filter != 0;
}

/// Gives the signals' spectra the filter's strides, and their other loops the room after that.
WorkArray layOutSpectra(RowColumn& there) {
  WorkArray spectra{.endpoint = {{.buffer = Buffer::Scratch}}};
  std::vector<Axis> bins;
  for (std::size_t i = 0; i < there.axes.size(); ++i) {
    there.axes[i].out = there.axes[i].filter;
    bins.push_back(there.stored(i, Side::Out));
  }
  for (Axis& loop : there.loops) {
    loop.out = std::exchange(loop.filter, 0);
    bins.push_back(loop);
  }
  constexpr Count kAlignment = 16;
  Count size = roundUp(extent(bins, Side::Out), kAlignment);
  for (Axis& loop : there.loops) {
    if (loop.out == 0) loop.out = std::exchange(size, size * loop.length);
  }
  for (const Axis& axis : there.workAxes()) spectra.strides.push_back(axis.out);
  spectra.scratchEnd = 2 * size;
  return spectra;
}

}  // namespace

Candidate solveBank(Planner& planner, std::span<const std::size_t> order,
                    const Preparation& preparation) {
  // A pre-callback is called for each item.
  const Problem problem = withFilterOf(planner.problem(), preparation);
  if (problem.pre || std::none_of(problem.loops.begin(), problem.loops.end(), isBank))
    return Candidate::impossible();

  const bool real = problem.input == Storage::Real;
  RowColumn there{.kind = real ? Kind::RealToComplex : Kind::Complex,
                  .source = endpointOf(problem, Side::In)};
  RowColumn back{.kind = real ? Kind::ComplexToReal : Kind::Complex,
                 .sink = endpointOf(problem, Side::Out)};
  for (const std::size_t i : order) {
    const Dimension axis = paddedAxis(problem, preparation, i);
    // Bluestein's padding would look for bins beyond the filter's.
    if (!planner.hasButterflies(axis.length)) return Candidate::impossible();
    there.axes.push_back(oneSided(axis, Side::In));
    back.axes.emplace_back(oneSided(axis, Side::Out)).in = axis.filter;
  }
  if (real) std::reverse(back.axes.begin(), back.axes.end());
  std::copy_if(problem.loops.begin(), problem.loops.end(), std::back_inserter(there.loops),
               [](const Axis& loop) { return !isBank(loop); });
  const WorkArray spectra = layOutSpectra(there);
  there.sink = back.source = spectra.endpoint;
  there.scratchStart = back.scratchStart = spectra.scratchEnd;

  back.source.liesAsFilter = true;
  back.source.steps = {Filter{.conjugated = problem.correlates}, Conjugate{}};
  auto signals = there.loops.begin();
  for (Axis loop : problem.loops) {
    loop.in = isBank(loop) ? 0 : signals++->out;
    loop.filter -= loop.in;
    back.loops.push_back(loop);
  }

  Candidate candidate{.scratchEnd = spectra.scratchEnd};
  candidate += solveByAxes(planner, there, spectra);
  if (!candidate.possible()) return candidate;
  return candidate += solveByAxes(planner, back,
                                  layOutScratch(back.workAxes(), Side::Out, spectra.scratchEnd,
                                                real ? planner.spectrumPitch() : Pitch::Packed));
}

}  // namespace clfft
