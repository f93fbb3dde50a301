#include "plan/rules/fixed.hpp"

#include "plan/aliasing.hpp"
#include "plan/nodes.hpp"
#include "plan/rules/rules.hpp"

namespace clfft {
namespace {

bool isPlain(const Array& array, std::span<const Step> steps) {
  const ElementFormat& format = array.view.format;
  return steps.empty() && !format.accessor && format.encoding == Encoding::Native &&
         format.layout != Layout::Planar;
}

Array plainCopyOf(const Array& array) {
  const bool isReal = array.view.format.layout == Layout::Real;
  return temporary(array.axes(), Side::In, Pitch::Packed,
                   isReal ? Layout::Real : Layout::Interleaved);
}

}  // namespace

Candidate solveFixed(Planner& planner, const Job& job, const Fixed& node) {
  const bool overlaps = overlapOf(job.from.view, job.to.view, planner.overlap()) != Overlap::None;
  const bool copiesBefore = overlaps || !isPlain(job.from, job.before);
  const bool copiesAfter = !isPlain(job.to, job.after);
  if (copiesBefore || copiesAfter) {
    Program program = job.opening();
    if (copiesBefore) program.append(Copy{}, program.add(plainCopyOf(job.from)));
    program.append(node,
                   copiesAfter ? std::optional(program.add(plainCopyOf(job.to))) : std::nullopt);
    return solveAs(planner, job, std::move(program));
  }

  Subproblem sub = job.along(node.axes);
  for (std::size_t i = 0; i < node.axes.size(); ++i) adopt(sub, i, node.axes[i]);
  return planner.rate({.tile = sub.axes,
                       .loops = sub.loops,
                       .source = sub.source,
                       .sink = sub.sink,
                       .kernel = node.kernel});
}

}  // namespace clfft
