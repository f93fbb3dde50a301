#include "plan/fusion/chains.hpp"

#include <algorithm>

#include "plan/cost/cost_model.hpp"
#include "plan/fusion/blocks.hpp"
#include "plan/scheduling/cache_use.hpp"
#include "plan/scheduling/scheduler.hpp"

namespace clfft {
namespace {

/// A kernel has one type of vector, so each pass gets its best schedule with the widest of theirs.
/// Empty if one has none, or if tuned schedules would have to change.
std::vector<CpuSchedule> withCommonLanes(std::span<const LaunchPlan> launches,
                                         const DeviceTraits& device) {
  Count lanes = 0;
  for (const LaunchPlan& launch : launches)
    lanes = std::max(lanes, laneCount(launch.passes.front().schedule));
  std::vector<CpuSchedule> schedules;
  for (const LaunchPlan& launch : launches) {
    const auto& [pass, own] = launch.passes.front();
    if (launch.tuned != launches.front().tuned) return {};
    std::vector<RatedSchedule> ranked{{own}};
    if (laneCount(own) != lanes && !launch.tuned) ranked = rankSchedules(pass, device);
    const auto best = std::ranges::find(
        ranked, lanes, [](const RatedSchedule& each) { return laneCount(each.schedule); });
    if (best == ranked.end()) return {};
    schedules.push_back(std::get<CpuSchedule>(best->schedule));
  }
  return schedules;
}

/// Whether each block is a slab of memory. A few columns of a large array are no such thing: they
/// crowd into a few sets of each cache, and are slower than separate passes.
bool takesSlabs(const Pass& pass) {
  std::vector<Axis> inner = pass.tile;
  inner.insert(inner.end(), pass.innerLoops().begin(), pass.innerLoops().end());
  for (const Axis& block : std::span(pass.loops).last(pass.blockLoops)) {
    const auto isCoarser = [&](const Axis& axis) {
      return axis.length > 1 &&
             ((block.in != 0 && axis.spacing(Side::In) > block.spacing(Side::In)) ||
              axis.spacing(Side::Out) > block.spacing(Side::Out));
    };
    if (std::any_of(inner.begin(), inner.end(), isCoarser)) return false;
  }
  return true;
}

std::optional<LaunchPlan> chainOf(std::span<const LaunchPlan> launches, const Demands& demands,
                                  const DeviceTraits& device) {
  std::vector<Pass> passes;
  for (const LaunchPlan& launch : launches) passes.push_back(launch.passes.front().pass);
  if (!mayShareLaunch(passes, demands)) return std::nullopt;
  // A smaller block would not have the lines to fill its vectors.
  constexpr Count kLeastBlockBytes = 32 * kKiB;
  passes = inBlocks(passes, demands.overlap, std::min(kLeastBlockBytes, device.limits.localBytes));
  if (!staysInCache(blockBytes(passes), device) ||
      !std::all_of(passes.begin(), passes.end(), takesSlabs))
    return std::nullopt;

  const std::vector<CpuSchedule> schedules = withCommonLanes(launches, device);
  if (schedules.empty()) return std::nullopt;
  LaunchPlan chain{.tuned = launches.front().tuned};
  for (std::size_t i = 0; i < passes.size(); ++i) {
    const CpuSchedule schedule = withCacheUse(schedules[i], passes[i], device,
                                              std::span(passes).first(i), i + 1 == passes.size());
    if (faultOf(passes[i], schedule, device)) return std::nullopt;
    chain.passes.push_back({passes[i], schedule});
  }
  const auto fits = [&](const ScheduledPass& each) {
    return WorkCounter(each.pass, each.schedule).localBytes(std::get<CpuSchedule>(each.schedule)) <=
           tileByteLimit(chain.passes, device);
  };
  if (!std::all_of(chain.passes.begin(), chain.passes.end(), fits)) return std::nullopt;
  return chain;
}

/// Until the busiest core has finished.
double cyclesOf(const LaunchPlan& launch, const DeviceTraits& device) {
  double cycles = launchCycles(device);
  if (launch.passes.front().pass.kernel) return cycles;  // the same in every division
  const std::vector<Count> tilesInBlock = tilesInBlockOf(launch.passes);
  for (std::size_t i = 0; i < launch.passes.size(); ++i) {
    const Pass& pass = launch.passes[i].pass;
    const auto& schedule = std::get<CpuSchedule>(launch.passes[i].schedule);
    const Workload work = WorkCounter(pass, schedule).count(schedule);
    const Count tiles = launch.isFused()
                            ? tilesInBlock[i] * ceilDiv(pass.blockCount(), device.computeUnits)
                            : ceilDiv(work.groups, device.computeUnits) * work.turns;
    cycles += toDouble(tiles) * tileCycles(pass, schedule, work, device, cpuCoefficients(device));
  }
  return cycles;
}

}  // namespace

Launches chained(std::span<const LaunchPlan> launches, const Demands& demands,
                 const DeviceTraits& device) {
  const auto rated = [&](std::size_t first, std::size_t count) -> std::optional<RatedLaunch> {
    const std::optional<LaunchPlan> launch =
        count == 1 ? launches[first] : chainOf(launches.subspan(first, count), demands, device);
    if (!launch) return std::nullopt;
    return RatedLaunch{*launch, cyclesOf(*launch, device)};
  };
  return cheapestDivision(launches.size(), kMostFused, rated);
}

}  // namespace clfft
