#include "plan/fusion/ring.hpp"

#include <algorithm>
#include <map>

#include "model/footprint.hpp"
#include "plan/scheduling/cache_use.hpp"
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

Count blocksInRing(const LaunchPlan& launch, const DeviceTraits& device) {
  // A chain has a group for each place. With two for a core, others can help one that is held up.
  if (!launch.groupsWait()) return std::min(2 * device.computeUnits, kMostCpuGroups);
  // A group must wait only for groups with lower numbers, which takes (passes - 1) lags and a
  // block. With one more lag it hardly ever waits.
  return ceilDiv(std::ssize(launch.passes) * launch.pace.lag + 1, launch.pace.rounds);
}

/// 0 unless each place would serve several blocks.
Count ringFor(const LaunchPlan& launch, const DeviceTraits& device) {
  const Count ring = blocksInRing(launch, device);
  return launch.isFused() && launch.passes.front().pass.blockCount() >= 2 * ring ? ring : 0;
}

void handOverIn(Count ring, ScheduledPass& earlier, ScheduledPass& later) {
  earlier.pass.sink.ringBlocks = later.pass.source.ringBlocks = ring;
  // The block before has left the place in this core's cache.
  if (auto* cpu = std::get_if<CpuSchedule>(&earlier.schedule)) cpu->sinkUse = CacheUse::Plain;
}

/// Whether the later pass reads and replaces all that the earlier one stores in the output.
bool replacesAll(const Pass& later, const Pass& earlier) {
  const auto isPlain = [&](const Pass& pass, Side side) {
    const View& view = pass.view(side);
    return view.buffer == Buffer::Output && view.offset == earlier.sink.offset &&
           view.maps.empty() && pass.blockLoops == 1 &&
           accessOf(pass, side).bytes == accessOf(earlier, Side::Out).bytes;
  };
  return isPlain(earlier, Side::Out) && isPlain(later, Side::In) && isPlain(later, Side::Out);
}

}  // namespace

void useRingInOutput(LaunchPlan& launch, Overlap overlap, const DeviceTraits& device) {
  const Count ring = ringFor(launch, device);
  std::vector<ScheduledPass>& passes = launch.passes;
  auto& last = std::get<CpuSchedule>(passes.back().schedule);
  if (ring == 0 || overlap != Overlap::None || passes.front().pass.source.buffer == Buffer::Output)
    return;
  for (std::size_t i = 1; i < passes.size(); ++i) {
    if (!replacesAll(passes[i].pass, passes[i - 1].pass)) return;
  }
  // With the ring, the last pass stores nearly all blocks elsewhere than it loads them.
  Pass apart = passes.back().pass;
  apart.inPlace = false;
  if (withCacheUse(last, apart, device).sinkUse != CacheUse::Bypassed) return;
  last.sinkUse = CacheUse::Bypassed;
  for (std::size_t i = 1; i < passes.size(); ++i) handOverIn(ring, passes[i - 1], passes[i]);
}

std::optional<Count> useRingInScratch(std::span<LaunchPlan> launches, const DeviceTraits& device) {
  if (std::count_if(launches.begin(), launches.end(), usesScratch) != 1) return std::nullopt;
  LaunchPlan& launch = *std::find_if(launches.begin(), launches.end(), usesScratch);
  const Count ring = ringFor(launch, device);
  if (ring == 0) return std::nullopt;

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
  for (std::size_t i = 1; i < launch.passes.size(); ++i) {
    View& handed = launch.passes[i - 1].pass.sink;
    if (handed.buffer != Buffer::Scratch) continue;
    handed.offset = launch.passes[i].pass.source.offset = offsets.at(handed.offset);
    handOverIn(ring, launch.passes[i - 1], launch.passes[i]);
  }
  return end;
}

}  // namespace clfft
