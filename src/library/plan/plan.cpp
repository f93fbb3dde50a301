// The choices for a program as a whole: its slices, and whether its work-items may spill.
#include "plan/plan.hpp"

#include <algorithm>

#include "model/overloaded.hpp"
#include "plan/nodes.hpp"
#include "plan/rules/slices.hpp"

namespace clfft {
namespace {

/// A kernel with open bounds computes with all the zeros of padding and all the cropped results,
/// and it divides to find the section of an item. Only where the run is short does that not matter.
bool boundsCostLittle(const Along& axis, Count items) {
  constexpr Count kFewPoints = Count{1} << 20;
  if (saturatingProduct(axis.length, items) <= kFewPoints) return true;
  if (axis.isFiltered()) return items == 1;
  const auto fillsHalf = [&](Side side) { return 2 * axis.storedEnd(side) > axis.length; };
  return fillsHalf(Side::In) && fillsHalf(Side::Out);
}

/// Stored lengths also give the loops of other axes their lengths. So unless those are open too,
/// only a lone axis gains by opening its bounds.
void chooseOpenBounds(Action& action, Count items, Effort effort) {
  const auto choose = [&](auto& node) {
    for (Along& axis : node.axes) {
      axis.opensBounds =
          effort == Effort::Quick || (node.axes.size() == 1 && boundsCostLittle(axis, items));
    }
  };
  std::visit(Overloaded{[](Pointwise&) {}, [](Fixed&) {}, [](Formula&) {}, choose}, action);
}

/// The request, with what it demands in its program.
Request withDemandsApplied(Request request) {
  const Count items = itemCount(request.program);
  for (Node& node : request.program.nodes)
    chooseOpenBounds(node.action, items, request.demands.effort);
  for (const ArrayId id : {Program::kInput, Program::kOutput}) {
    View& view = request.program.arrays[id].view;
    view.mayStartOdd = view.mayStartOdd || request.demands.mayStartOdd;
    if (auto& accessor = view.format.accessor)
      accessor->hasOwnData = !request.demands.callbacksShareMemory;
    view.writeOnly = id == Program::kOutput && request.demands.writeOnlyOutput;
  }
  return request;
}

Candidate solveWhole(const Request& request, Ratings& ratings, Count scratchLimit = kUnbounded) {
  Planner planner(request.program, request.demands, ratings, scratchLimit);
  return solveProgram(planner, request.program);
}

/// The whole program as one line for each item of its batch.
LineAccesses itemsOf(const Request& request, std::span<const std::size_t> batch) {
  const Program& program = request.program;
  Job job{.from = program.array(Side::In),
          .to = program.array(Side::Out),
          .ordinals = program.ordinals};
  if (request.demands.spectrum) job.factor = request.demands.spectrum->shape;
  for (const Node& node : program.nodes) {
    const auto* pointwise = std::get_if<Pointwise>(&node.action);
    if (pointwise != nullptr && pointwise->factor)
      job.factor = program.arrays[*pointwise->factor].shape;
  }
  LineAccesses items{job.from.view, job.to.view};
  for (std::size_t index = 0; index < program.indexCount(); ++index) {
    if (std::find(batch.begin(), batch.end(), index) != batch.end()) {
      items.loops.push_back(job.loop(index));
    } else {
      items.read.push_back(job.from.axes()[index]);
      items.written.push_back(job.to.axes()[index]);
    }
  }
  return items;
}

/// Slices of the batch, which cost next to nothing. Where those are not small enough, slower rules.
Candidate solveWithin(Count scratchLimit, const Request& whole, Ratings& ratings) {
  const std::vector<std::size_t> batch = batchIndices(whole.program);
  const Overlap overlap = whole.demands.overlap;
  const auto solveSlice = [&](const LineAccesses& slice) {
    Request request = whole;
    for (Array& array : request.program.arrays) {
      for (std::size_t i = 0; i < batch.size(); ++i) {
        Count& length = array.shape[batch[i]].length;
        length = std::min(length, slice.loops[i].length);
      }
    }
    Candidate usual = solveWhole(request, ratings);
    if (usual.scratchEnd <= scratchLimit || loopToSlice(slice, overlap)) return usual;
    Candidate slower = solveWhole(request, ratings, scratchLimit);
    return slower.possible() ? slower : usual;
  };
  return solveInSlices(itemsOf(whole, batch), overlap, {.limit = scratchLimit}, solveSlice);
}

std::optional<Plan> planWith(Ratings& ratings, Request request) {
  Candidate best = solveWhole(request, ratings);
  const Count scalar = scalarBytes(request.program.precision);
  if (const Count limit = request.demands.scratchLimit / scalar; best.scratchEnd > limit) {
    request.demands.spectrum = best.spectrum;
    best = solveWithin(limit, request, ratings);
  }
  if (!best.possible()) return std::nullopt;
  return Plan{std::move(best.passes), saturatingProduct(best.scratchEnd, scalar),
              std::move(best.spectrum)};
}

}  // namespace

std::optional<Plan> planPasses(const Request& request, Ratings& ratings) {
  if (std::optional<Plan> plan = planWith(ratings, withDemandsApplied(request))) return plan;
  // Rules try only a few ways to split a line. With few registers, none of those may fit.
  Ratings spilling(ratings.device(), Spills::Allowed);
  return planWith(spilling, withDemandsApplied(request));
}

std::optional<Plan> planPasses(const Request& request, const DeviceTraits& device) {
  Ratings ratings(device);
  return planPasses(request, ratings);
}

}  // namespace clfft
