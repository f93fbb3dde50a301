// The choices for a program as a whole: its slices, and whether its work-items may spill.
#include "plan/plan.hpp"

#include <algorithm>

#include "plan/nodes.hpp"
#include "plan/rules/slices.hpp"

namespace clfft {
namespace {

/// The request, with what it demands of the caller's arrays in their views.
Request withDemandedViews(Request request) {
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
  if (std::optional<Plan> plan = planWith(ratings, withDemandedViews(request))) return plan;
  // Rules try only a few ways to split a line. With few registers, none of those may fit.
  Ratings spilling(ratings.device(), Spills::Allowed);
  return planWith(spilling, withDemandedViews(request));
}

std::optional<Plan> planPasses(const Request& request, const DeviceTraits& device) {
  Ratings ratings(device);
  return planPasses(request, ratings);
}

}  // namespace clfft
