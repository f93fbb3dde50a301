#include "plan/fusion/chains.hpp"

#include <algorithm>
#include <set>

#include "plan/cost/cost_model.hpp"
#include "plan/fusion/blocks.hpp"
#include "plan/fusion/ring.hpp"
#include "plan/scheduling/cache_use.hpp"
#include "plan/scheduling/scheduler.hpp"

namespace clfft {
namespace {

/// A kernel has one type of vector, so each pass gets its best schedule with these lanes.
/// Empty if one has none, or if tuned schedules would have to change.
std::vector<CpuSchedule> withLanes(Count lanes, std::span<const LaunchPlan> launches,
                                   const DeviceTraits& device) {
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

/// Empty unless they can be chained.
std::vector<Pass> blocked(std::span<const LaunchPlan> launches, const Demands& demands,
                          const DeviceTraits& device) {
  std::vector<Pass> passes;
  for (const LaunchPlan& launch : launches) passes.push_back(launch.passes.front().pass);
  if (!mayShareLaunch(passes, demands)) return {};
  // A smaller block would not have the lines to fill its vectors.
  constexpr Count kLeastBlockBytes = 32 * kKiB;
  passes = inBlocks(passes, demands.overlap, std::min(kLeastBlockBytes, device.limits.localBytes));
  const bool pays =
      staysInCache(blockBytes(passes), device) && std::ranges::all_of(passes, takesSlabs);
  return pays ? passes : std::vector<Pass>();
}

std::optional<LaunchPlan> chainOf(std::span<const Pass> passes,
                                  std::span<const CpuSchedule> schedules,
                                  const DeviceTraits& device) {
  if (schedules.empty()) return std::nullopt;
  LaunchPlan chain;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    const CpuSchedule schedule =
        withCacheUse(schedules[i], passes[i], device, passes.first(i), i + 1 == passes.size());
    if (faultOf(passes[i], schedule, device)) return std::nullopt;
    chain.passes.push_back({passes[i], schedule});
  }
  const auto fits = [&](const ScheduledPass& each) {
    return WorkCounter(each.pass, each.schedule).localBytes(std::get<CpuSchedule>(each.schedule)) <=
           tileByteLimit(chain.passes, device);
  };
  return std::ranges::all_of(chain.passes, fits) ? std::optional(chain) : std::nullopt;
}

/// Before a launch's work begins, the cores must be woken. After another launch, each also finds
/// most of its share in the caches of the others. The survey times single kernels and sees neither,
/// so these ratios are from series of small transforms on an EPYC with PoCL.
double startCycles(const Pass& pass, bool followsAnother, const DeviceTraits& device) {
  constexpr double kLaunchesToWake = 4.5;
  constexpr double kBytesMovedInLaunch = 5000;
  const Count share =
      std::min(accessOf(pass, Side::In).bytes / device.computeUnits, device.unit.localBytes);
  const Count moved = followsAnother ? share - share / device.computeUnits : 0;
  return cpuCoefficients(device).launch * (kLaunchesToWake + toDouble(moved) / kBytesMovedInLaunch);
}

/// From the start of its work until the busiest core has finished.
double cyclesOf(const LaunchPlan& launch, const DeviceTraits& device) {
  double cycles = 0;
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

/// The best of the chains that keep the lanes of one of the passes.
std::optional<RatedLaunch> bestChainOf(std::span<const LaunchPlan> launches, const Demands& demands,
                                       const DeviceTraits& device) {
  const std::vector<Pass> passes = blocked(launches, demands, device);
  if (passes.empty()) return std::nullopt;
  std::set<Count> widths;
  for (const LaunchPlan& launch : launches)
    widths.insert(laneCount(launch.passes.front().schedule));
  std::optional<RatedLaunch> best;
  for (const Count lanes : widths) {
    std::optional<LaunchPlan> chain = chainOf(passes, withLanes(lanes, launches, device), device);
    if (!chain) continue;
    chain->tuned = launches.front().tuned;
    useRingInOutput(*chain, demands.overlap, device);
    const double cycles = cyclesOf(*chain, device);
    if (!best || cycles < best->cycles) best = {std::move(*chain), cycles};
  }
  return best;
}

}  // namespace

Launches chained(std::span<const LaunchPlan> launches, const Demands& demands,
                 const DeviceTraits& device) {
  const auto rated = [&](std::size_t first, std::size_t count) {
    const LaunchPlan& own = launches[first];
    std::optional<RatedLaunch> launch =
        count == 1 ? RatedLaunch{own, cyclesOf(own, device)}
                   : bestChainOf(launches.subspan(first, count), demands, device);
    if (launch) launch->cycles += startCycles(own.passes.front().pass, first > 0, device);
    return launch;
  };
  return cheapestDivision(launches.size(), kMostFused, rated);
}

}  // namespace clfft
