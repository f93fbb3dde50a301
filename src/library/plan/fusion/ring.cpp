#include "plan/fusion/ring.hpp"

#include <algorithm>
#include <map>

#include "model/footprint.hpp"
#include "plan/subproblem.hpp"

namespace clfft {
namespace {

bool hasOperandInScratch(const ScheduledPass& scheduled) {
  const std::vector<Operand> operands = operandsOf(scheduled.pass);
  return std::any_of(operands.begin(), operands.end(),
                     [](const Operand& each) { return each.buffer == Buffer::Scratch; });
}

bool usesScratch(const LaunchPlan& launch) {
  return std::any_of(launch.passes.begin(), launch.passes.end(), [](const ScheduledPass& each) {
    return each.pass.source.buffer == Buffer::Scratch || each.pass.sink.buffer == Buffer::Scratch ||
           hasOperandInScratch(each);
  });
}

/// The scalars from one block to the next, if each block keeps within them.
std::optional<Count> slabOf(const Pass& pass, Side side) {
  const View& view = pass.view(side);
  if (pass.blockLoops != 1 || view.isReadAgain || pass.loops.back().isTransformed())
    return std::nullopt;
  std::vector<Axis> inner = tileAxes(pass, side);
  inner.insert(inner.end(), pass.innerLoops().begin(), pass.innerLoops().end());
  const Footprint block = footprintOf(view, side, inner);
  const Count slab = pass.loops.back().stride(side) * scalarsPerStride(view.format.layout);
  const bool keepsWithin = block.lowest() >= view.offset && block.highest() < view.offset + slab;
  return keepsWithin ? std::optional(slab) : std::nullopt;
}

/// A group must wait only for groups with lower numbers, which takes (passes - 1) lags and a block.
/// With one more lag it hardly ever waits.
Count blocksInRing(const LaunchPlan& launch) {
  return ceilDiv(std::ssize(launch.passes) * launch.pace.lag + 1, launch.pace.rounds);
}

}  // namespace

std::optional<Count> useRing(std::span<LaunchPlan> launches) {
  if (std::count_if(launches.begin(), launches.end(), usesScratch) != 1) return std::nullopt;
  LaunchPlan& launch = *std::find_if(launches.begin(), launches.end(), usesScratch);
  const Count ring = blocksInRing(launch);
  if (!launch.streams() || launch.passes.front().pass.blockCount() < 2 * ring) return std::nullopt;

  std::map<Count, Count> slabs;  // of each array, by its offset
  for (const auto& [pass, schedule] : launch.passes) {
    for (const Side side : {Side::In, Side::Out}) {
      if (pass.view(side).buffer != Buffer::Scratch) continue;
      const std::optional<Count> slab = slabOf(pass, side);
      if (!slab || slabs.try_emplace(pass.view(side).offset, *slab).first->second != *slab)
        return std::nullopt;
    }
  }
  std::map<Count, Count> offsets;
  Count end = 0;
  for (const auto& [offset, slab] : slabs) {
    offsets[offset] = roundUp(end, kScratchAlignment);
    end = offsets[offset] + ring * slab;
  }
  for (auto& [pass, schedule] : launch.passes) {
    for (View* view : {&pass.source, &pass.sink}) {
      if (view->buffer != Buffer::Scratch) continue;
      view->offset = offsets.at(view->offset);
      view->ringBlocks = ring;
    }
  }
  return end;
}

}  // namespace clfft
