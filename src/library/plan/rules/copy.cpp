#include "plan/rules/copy.hpp"

#include "plan/rules/rules.hpp"

namespace clfft {
namespace {

/// Presents the half spectrum in the source as the whole.
void unfold(Subproblem& sub, const Job& job, std::span<const std::size_t> mirrored) {
  fold(sub.source, sub.length(), 1, sub.axes.front().in);
  IndexMap& map = sub.source.map.value();
  map.zeroesImaginary = true;
  for (const std::size_t index : mirrored) {
    const auto& [length, stride] = job.from.shape[index];
    if (length > 2) map.mirroredAxes.push_back({length, stride});
  }
}

}  // namespace

Candidate solveCopy(Planner& planner, const Job& job, const Copy& copy) {
  Subproblem sub = job.along({&copy.axis, 1});
  adopt(sub, copy.axis);
  sub.axes.front().position = 1;
  if (copy.mirrored) unfold(sub, job, *copy.mirrored);
  return planner.rate(copyPass(sub));
}

}  // namespace clfft
