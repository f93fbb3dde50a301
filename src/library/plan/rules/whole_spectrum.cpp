#include "plan/rules/whole_spectrum.hpp"

#include "plan/nodes.hpp"
#include "plan/rules/rules.hpp"

namespace clfft {
namespace {

/// A short line gets its mirror images in the tile.
Candidate inOneTile(Planner& planner, const Job& job, const Along& axis) {
  if (axis.length > planner.largestTile()) return Candidate::impossible();
  Subproblem sub = job.along({&axis, 1}, Kind::RealToComplex);
  adopt(sub, 0, axis);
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
  Copy copy{.unfolds = true};
  for (Along& axis : half.axes) {
    const bool isFirst = &axis == &half.axes.front();
    copy.axes.push_back({oneSided(axis, Side::Out), axis.index});
    axis = {oneSided(axis, Side::In), axis.index};
    bins[axis.index].length = isFirst ? hermitianLength(axis.length) : axis.length;
  }
  // Only the halved axis may be padded, because a fold finds the others' indices by division.
  Array spectrum = temporary(bins, Side::Out, planner.spectrumPitch());
  if (spectrum.shape[node.axes.front().index].stride != 1) spectrum = temporary(bins, Side::Out);

  Program program = job.opening();
  half.work = program.add(spectrum);
  program.append(half, half.work);
  program.append(copy);
  return solveAs(planner, job, program);
}

}  // namespace

Candidate solveWholeSpectrum(Planner& planner, const Job& job, const Transform& node) {
  Selector selector({.scratch = planner.avoidsScratch() ? ScratchPreference::None
                                                        : ScratchPreference::Indifferent});
  if (node.axes.size() == 1 && !planner.isQuick())
    selector.offer(inOneTile(planner, job, node.axes.front()));
  selector.offer(throughScratch(planner, job, node));
  return selector.best();
}

}  // namespace clfft
