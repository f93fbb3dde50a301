#include "plan/nodes.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "model/overloaded.hpp"
#include "plan/rules/convolution.hpp"
#include "plan/rules/copy.hpp"
#include "plan/rules/fixed.hpp"
#include "plan/rules/formula.hpp"
#include "plan/rules/transform.hpp"

namespace clfft {
namespace {

void placeTemporaries(std::vector<Array>& arrays, Count start) {
  for (Array& array : arrays) {
    if (!array.isTemporary) continue;
    array.view.buffer = Buffer::Scratch;
    array.view.offset = roundUp(start, kScratchAlignment);
    start = scratchEndOf(array);
  }
}

/// The nodes from one array to the next.
struct Stretch {
  Job job;
  std::vector<const Action*> actions;  ///< those that are not pointwise
  std::vector<Step> between;           ///< the first two of them
};

Stretch stretchOf(std::span<const Node> nodes, const Program& program, Array from) {
  Stretch stretch{{.precision = program.precision,
                   .from = std::move(from),
                   .to = program.arrays.at(nodes.back().to.value()),
                   .ordinals = program.ordinals}};
  Job& job = stretch.job;
  for (const Node& node : nodes) {
    const auto* pointwise = std::get_if<Pointwise>(&node.action);
    if (pointwise == nullptr) {
      (stretch.actions.empty() ? job.before : stretch.between) = std::exchange(job.after, {});
      stretch.actions.push_back(&node.action);
      continue;
    }
    job.after.insert(job.after.end(), pointwise->steps.begin(), pointwise->steps.end());
    if (pointwise->factor) job.factor = program.arrays.at(*pointwise->factor).shape;
  }
  return stretch;
}

Candidate solveStretch(Planner& planner, const Stretch& stretch, const Program& program) {
  const auto& [job, actions, between] = stretch;
  if (actions.empty()) return solveCopy(planner, job, {});
  if (actions.size() > 1) {
    const auto* there = std::get_if<Transform>(actions.front());
    const auto* back = std::get_if<Transform>(actions.back());
    if (actions.size() > 2 || there == nullptr || back == nullptr)
      throw std::logic_error("two nodes of a program need an array between them");
    return solveThereAndBack(planner, job, *there, between, *back);
  }
  const Job& own = job;  // Clang 14 cannot capture a structured binding.
  return std::visit(
      Overloaded{[&](const Transform& node) {
                   return node.work ? solveInOrder(planner, own, node, program.arrays[*node.work])
                                    : solveTransform(planner, own, node);
                 },
                 [&](const Convolution& node) { return solveConvolution(planner, own, node); },
                 [&](const Copy& node) { return solveCopy(planner, own, node); },
                 [&](const Fixed& node) { return solveFixed(planner, own, node); },
                 [&](const Formula& node) { return solveFormula(planner, node); },
                 [](const Pointwise&) { return Candidate::impossible(); }},
      *actions.front());
}

/// The array that a stretch stores to, with the lengths that it then holds.
Array resultOf(const Stretch& stretch) {
  Array result = stretch.job.to;
  for (std::size_t i = 0; i < result.shape.size(); ++i)
    result.shape[i].length = stretch.job.from.shape[i].length;
  for (const Action* action : stretch.actions) {
    const auto* transform = std::get_if<Transform>(action);
    bool halves =
        transform != nullptr && transform->kind == Kind::RealToComplex && !transform->addsImages;
    for (const Along& axis : axesOf(*action))
      result.shape[axis.index].length = axis.stored(Side::Out, std::exchange(halves, false)).length;
  }
  return result;
}

/// Whether one of the later nodes reads what these read.
bool isReadAgain(std::span<const Node> nodes, std::span<const Node> later) {
  const std::optional<ArrayId> source = nodes.front().from;
  const auto next = std::find_if(later.begin(), later.end(), [&](const Node& node) {
    return node.from == source || node.to == source;
  });
  return nodes.back().to != source && next != later.end() && next->from == source;
}

}  // namespace

Candidate solveProgram(Planner& planner, Program program, Count scratchStart) {
  placeTemporaries(program.arrays, scratchStart);
  std::vector<Array> held = program.arrays;
  Candidate candidate;
  for (std::span<const Node> rest = program.nodes; !rest.empty() && candidate.possible();) {
    const auto last = std::find_if(rest.begin(), rest.end(),
                                   [](const Node& node) { return node.to.has_value(); });
    const std::span nodes = rest.first(static_cast<std::size_t>(last - rest.begin()) + 1);
    rest = rest.subspan(nodes.size());

    Stretch stretch = stretchOf(nodes, program, held.at(nodes.front().from.value()));
    stretch.job.from.view.isReadAgain |= isReadAgain(nodes, rest);
    candidate.scratchEnd = std::max(candidate.scratchEnd, scratchEndOf(stretch.job.to));
    stretch.job.scratchStart = scratchStart = std::max(scratchStart, scratchEndOf(stretch.job.to));
    candidate += solveStretch(planner, stretch, program);
    held.at(nodes.back().to.value()) = resultOf(stretch);
  }
  return candidate;
}

Candidate solveAs(Planner& planner, const Job& job, Program program) {
  program.append(Pointwise{job.after}, Program::kOutput);
  return solveProgram(planner, std::move(program), job.scratchStart);
}

}  // namespace clfft
