#include "plan/rules/copy.hpp"

#include "plan/rules/rules.hpp"

namespace clfft {
namespace {

/// Presents the half spectrum in the source as the whole.
void unfold(Subproblem& sub, std::span<const Along> axes) {
  fold(sub.source, sub.length(), 1, sub.axes.front().in);
  IndexMap& map = sub.source.maps.front();
  map.zeroesImaginary = true;
  for (std::size_t i = 1; i < axes.size(); ++i) {
    if (!axes[i].isCosine() && axes[i].length > 2)
      map.mirroredAxes.push_back({axes[i].length, sub.axes[i].in});
  }
}

}  // namespace

Candidate solveCopy(Planner& planner, const Job& job, const Copy& copy) {
  Subproblem sub = job.along(copy.axes);
  for (std::size_t i = 0; i < copy.axes.size(); ++i) adopt(sub, i, copy.axes[i]);
  if (copy.unfolds) unfold(sub, copy.axes);
  if (planner.isQuick()) {
    for (Endpoint* end : {&sub.source, &sub.sink}) {
      for (IndexMap& map : end->maps) map.bound = kUnbounded;
    }
  }
  return planner.rate(copyPass(sub));
}

}  // namespace clfft
