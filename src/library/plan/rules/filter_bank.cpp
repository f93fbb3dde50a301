#include "plan/rules/filter_bank.hpp"

#include <algorithm>
#include <utility>

#include "plan/nodes.hpp"

namespace clfft {
namespace {

/// The signals' spectra have the filter's strides, and their other indices take the room after
/// that. The filters of a bank all find the same one.
Array spectraFor(const Filtering& filtering, std::span<const std::size_t> banks) {
  Array spectra{.shape = filtering.spectrum.shape, .isTemporary = true};
  for (const std::size_t index : filtering.node.filterIndices)
    spectra.shape[index].length = filtering.job.loop(index).length;
  for (const std::size_t index : banks) spectra.shape[index] = {};
  if (filtering.isReal()) {
    spectra.shape[filtering.node.axes.front().index].length =
        hermitianLength(filtering.spectrum.cycles.front().length);
  }
  constexpr Count kAlignment = 16;
  Count size = roundUp(extent(spectra.axes(), Side::In), kAlignment);
  for (std::size_t index = 0; index < spectra.shape.size(); ++index) {
    const auto isOwn = [&](const Along& axis) { return axis.index == index; };
    if (filtering.spectrum.shape[index].stride != 0 ||
        std::any_of(filtering.node.axes.begin(), filtering.node.axes.end(), isOwn))
      continue;
    const Count length = filtering.job.loop(index).length;
    spectra.shape[index] = {length, std::exchange(size, size * length)};
  }
  return spectra;
}

}  // namespace

Candidate solveBank(Planner& planner, const Filtering& filtering) {
  const Job& job = filtering.job;
  std::vector<std::size_t> banks = filtering.node.filterIndices;
  std::erase_if(banks, [&](std::size_t index) { return job.loop(index).in != 0; });
  // Bluestein's padding would look for bins beyond the filter's.
  const auto hasButterflies = [&](std::size_t axis) {
    return planner.hasButterflies(filtering.spectrum.cycles[axis].length);
  };
  // A pre-callback is called for each item.
  if (banks.empty() || job.endpoint(Side::In).hasUserCode() ||
      !std::all_of(filtering.order.begin(), filtering.order.end(), hasButterflies)) {
    return Candidate::impossible();
  }

  Program program = job.opening();
  Transform there = filtering.transform(Side::In, filtering.order);
  Transform back = filtering.transform(Side::Out, filtering.order);
  if (!filtering.isReal()) std::reverse(back.axes.begin(), back.axes.end());
  there.work = program.add(spectraFor(filtering, banks));

  // Between its passes, an axis of the way back holds bins, unless it is the first, and then
  // results, unless it is the last.
  std::vector<Axis> indices = job.to.axes();
  for (const Along& axis : back.axes) {
    const Count bins = program.arrays.back().shape[axis.index].length;
    Count& length = indices[axis.index].length;
    if (&axis != &back.axes.front())
      length = &axis == &back.axes.back() ? bins : std::max(bins, length);
  }
  back.work = program.add(
      temporary(indices, Side::Out, filtering.isReal() ? planner.spectrumPitch() : Pitch::Packed));

  program.append(there, there.work);
  program.append(Pointwise{filtering.product(), program.add(filtering.spectrum.array())});
  program.append(back);
  return solveAs(planner, job, program);
}

}  // namespace clfft
