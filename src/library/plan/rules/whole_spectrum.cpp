#include "plan/rules/whole_spectrum.hpp"

#include "plan/nodes.hpp"
#include "plan/rules/rules.hpp"

namespace clfft {
namespace {

/// A short line gets its mirror images in the tile.
Candidate inOneTile(Planner& planner, const Job& job, const Along& axis) {
  if (axis.length > planner.largestTile()) return Candidate::impossible();
  Subproblem sub = job.along({&axis, 1});
  adopt(sub, axis);
  sub.kind = Kind::RealToComplex;
  sub.axes.front().position = 1;
  PassDraft pass = tilePass(planner, sub);
  if (axis.length % 2 == 0) {
    std::get<Mirror>(pass.steps.back()).addsImages = true;
  } else {
    pass.steps.emplace_back(Mirror{0, axis.length, Mirror::Form::Extend});
  }
  return planner.rate(std::move(pass));
}

/// input -> Transform -> half spectrum -> Copy -> output
Candidate throughScratch(Planner& planner, const Job& job, const Transform& node) {
  Transform half = node;
  half.addsImages = false;
  std::vector<Axis> bins = job.to.axes();
  std::vector<std::size_t> mirrored;
  for (Along& axis : half.axes) {
    const bool isFirst = &axis == &half.axes.front();
    axis = {oneSided(axis, Side::In), axis.index};
    bins[axis.index].length = isFirst ? hermitianLength(axis.length) : axis.length;
    if (!isFirst && !axis.isCosine()) mirrored.push_back(axis.index);
  }
  const Along& first = node.axes.front();
  // Only the halved axis may be padded, because a fold finds the others' indices by division.
  Array spectrum = temporary(bins, Side::Out, planner.spectrumPitch());
  if (spectrum.shape[first.index].stride != 1) spectrum = temporary(bins, Side::Out);

  Program program = job.opening();
  half.work = program.add(spectrum);
  program.append(half, half.work);
  program.append(Copy{{oneSided(first, Side::Out), first.index}, mirrored});
  bins[first.index].length = first.stored(Side::Out).length;
  for (const Along& axis : std::span(node.axes).subspan(1)) {
    if (!oneSided(axis, Side::Out).isMapped()) continue;
    program.nodes.back().to = program.add(temporary(bins, Side::Out));
    program.append(Copy{{oneSided(axis, Side::Out), axis.index}});
    bins[axis.index].length = axis.stored(Side::Out).length;
  }
  return solveAs(planner, job, program);
}

}  // namespace

Candidate solveWholeSpectrum(Planner& planner, const Job& job, const Transform& node) {
  Selector selector({.scratch = planner.avoidsScratch() ? ScratchPreference::None
                                                        : ScratchPreference::Indifferent});
  if (node.axes.size() == 1) selector.offer(inOneTile(planner, job, node.axes.front()));
  selector.offer(throughScratch(planner, job, node));
  return selector.best();
}

}  // namespace clfft
