// A pass as a rule writes it down, and what the planner makes of that.
#pragma once

#include "model/fixed_kernel.hpp"
#include "plan/subproblem.hpp"

namespace clfft {

struct PassDraft {
  std::vector<Axis> tile;
  std::vector<Axis> loops;  ///< in any order
  Endpoint source;
  Endpoint sink;
  std::vector<Step> steps;
  std::optional<FixedKernel> kernel;
  std::vector<Axis> turns;  ///< further loops; see Pass::takesTurns
};

/// Adds the endpoints' steps, and brings the pass to a normal form, so that equal work gives equal
/// kernels. That form has no loop of length 1 and no weight that nothing uses. Its first loop is
/// the one along which accesses coalesce, and loops that continue one another are merged.
Pass passOf(PassDraft draft, Precision precision, Overlap overlap);

/// Whether so many interleaved lines, such as the two of a stereo signal, waste a CPU's vectors.
/// Half of the lanes make a narrower vector, which does as well as shuffling would.
constexpr bool areFewLines(Count lines, Count lanes) {
  return lines > 1 && lines < lanes && 2 * lines != lanes;
}

/// The same work, with a loop over a few interleaved lines as one more axis of the tile, so that
/// the lanes follow another loop. Nothing if there is no such loop.
std::optional<Pass> withInterleavedInTile(const Pass& pass, Count lanes);

/// Makes one loop of each run in which a loop continues where the one before it ends.
std::vector<Axis> mergedLoops(std::span<const Axis> loops);

}  // namespace clfft
