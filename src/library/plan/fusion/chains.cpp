#include "plan/fusion/chains.hpp"

#include <algorithm>

#include "plan/cost/cost_model.hpp"
#include "plan/fusion/blocks.hpp"
#include "plan/scheduling/cache_use.hpp"
#include "plan/scheduling/validity.hpp"

namespace clfft {
namespace {

/// A kernel has one type of vector.
bool mayShareKernel(std::span<const LaunchPlan> launches) {
  return std::all_of(launches.begin(), launches.end(), [&](const LaunchPlan& launch) {
    return laneCount(launch.passes.front().schedule) ==
               laneCount(launches.front().passes.front().schedule) &&
           launch.tuned == launches.front().tuned;
  });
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
  if (!mayShareKernel(launches) || !mayShareLaunch(passes, demands)) return std::nullopt;
  // A smaller block would not have the lines to fill its vectors.
  constexpr Count kLeastBlockBytes = 32 * kKiB;
  passes = inBlocks(passes, demands.overlap, std::min(kLeastBlockBytes, device.limits.localBytes));
  if (!staysInCache(blockBytes(passes), device) ||
      !std::all_of(passes.begin(), passes.end(), takesSlabs))
    return std::nullopt;

  LaunchPlan chain{.tuned = launches.front().tuned};
  for (std::size_t i = 0; i < passes.size(); ++i) {
    const CpuSchedule schedule =
        withCacheUse(std::get<CpuSchedule>(launches[i].passes.front().schedule), passes[i], device,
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
