#include "plan/fusion/fusions.hpp"

#include <algorithm>
#include <limits>

#include "plan/cost/fused_work.hpp"
#include "plan/cost/occupancy.hpp"
#include "plan/fusion/blocks.hpp"

namespace clfft {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr std::array<Count, 3> kSlacks{kAmpleSlack, 110, 60};

/// Valid schedules for passes in blocks, completed for one kernel. Empty if they do not fit one.
std::vector<ScheduledPass> inOneKernel(std::vector<ScheduledPass> passes,
                                       const DeviceTraits& device) {
  Count threads = 0;
  for (const auto& [pass, schedule] : passes) threads = std::max(threads, groupSize(schedule));
  const Count byteLimit = tileByteLimit(passes, device);
  for (auto& [pass, schedule] : passes) {
    std::get<GpuSchedule>(schedule).threads = threads;
    schedule = completed(schedule, pass, device);
    // One pass's tile must leave room for what another keeps beside its own.
    auto& gpu = std::get<GpuSchedule>(schedule);
    gpu.localBudget = std::min(gpu.localBudget, byteLimit / 16 * 16);
    if (WorkCounter(pass, schedule).localBytes(gpu) > byteLimit) return {};
  }
  return passes;
}

Pace paceFor(std::span<const ScheduledPass> passes, Count resident, Count slack,
             const DeviceTraits& device) {
  const Count blocks = passes.front().pass.blockCount();
  if (blocks == 1) return {};
  const std::vector<Count> tiles = tilesInBlockOf(passes);
  // A pass's share of a round is rounded up, which leaves few groups idle if it is this large.
  constexpr Count kLeastShare = 16;
  const Count fewest = *std::min_element(tiles.begin(), tiles.end());
  Pace pace{.rounds = std::max<Count>(fewest / kLeastShare, 1), .slack = slack};
  const Count groups = resident * device.computeUnits * slack / 100;
  pace.lag = pace.rounds - 1 + ceilDiv(groups, TileOrder(tiles, blocks, pace).groupsInRound());
  return pace;
}

}  // namespace

std::vector<Pass> Fusions::blocked(std::span<const Pass> passes) const {
  if (!device_.mayFuse() || !mayShareLaunch(passes, demands_)) return {};
  // A smaller block would hold less than a few tiles.
  const Count least =
      device_.fusesOnlyLoneBlocks() ? device_.fusionCacheBytes : device_.limits.localBytes / 2;
  std::vector<Pass> cut = inBlocks(passes, demands_.overlap, least);
  return blockBytes(cut) > device_.fusionCacheBytes / 3 ? std::vector<Pass>() : cut;
}

Fusions::Options Fusions::optionsFor(const Pass& whole) {
  const Pass pass = asRated(whole, device_);
  for (const auto& [known, options] : known_) {
    if (known == pass) return options;
  }
  // Another pass may gain more from an occupancy than this one loses.
  constexpr double kTolerated = 1.5;
  Options options;
  double best = kNever;
  const auto keep = [&](const Schedule& schedule, const Workload& work, double cycles) {
    const auto& gpu = std::get<GpuSchedule>(schedule);
    const Occupancy occupancy(ceilDiv(gpu.threads, device_.unit.waveWidth),
                              residentGroups(pass.precision, gpu, work, device_.unit));
    const auto rival = options.find(occupancy);
    if (rival == options.end() || cycles < rival->second.cycles) {
      options[occupancy] = {gpu, work, cycles};
      best = std::min(best, cycles);
    }
    return kTolerated * best + launchCycles(device_) / 4;
  };
  enumerateForGpu(pass, device_, Spills::Refused, keep);
  return known_.emplace_back(pass, std::move(options)).second;
}

std::vector<ScheduledPass> Fusions::combine(std::span<const Pass> passes,
                                            std::span<const Options> options,
                                            Occupancy occupancy) const {
  const auto [waves, resident] = occupancy;
  const GpuCoefficients& costs = gpuCoefficients(device_);
  std::vector<ScheduledPass> scheduled;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    const Pass rated = asRated(passes[i], device_);
    const Option* best = nullptr;
    std::pair least(waves, kNever);
    for (const auto& [own, option] : options[i]) {
      if (own.first > waves || own.second < resident) continue;
      const Sharing sharing{.resident = toDouble(resident),
                            .operations = option.work.arithmetic * std::ssize(passes),
                            .handOffs = 1};
      const double cycles =
          estimateCycles(rated, option.schedule, option.work, device_, costs, sharing);
      // A smaller group leaves waves idle, so it is the last resort.
      const std::pair cost(waves - own.first, cycles);
      if (cost < least) std::tie(best, least) = std::pair(&option, cost);
    }
    if (best == nullptr) return {};
    scheduled.push_back({passes[i], best->schedule});
  }
  return scheduled;
}

std::vector<RatedLaunch> Fusions::rank(std::span<const Pass> passes) {
  const std::vector<Pass> cut = blocked(passes);
  std::vector<Options> options;
  Options all;
  for (const Pass& pass : cut) {
    const Options& own = options.emplace_back(optionsFor(pass));
    all.insert(own.begin(), own.end());
  }
  std::vector<std::vector<ScheduledPass>> tried;
  std::vector<RatedLaunch> ranked;
  for (const auto& [occupancy, option] : all) {
    // The same schedules may be the best for several numbers of groups.
    std::vector<ScheduledPass> scheduled = combine(cut, options, occupancy);
    if (std::find(tried.begin(), tried.end(), scheduled) != tried.end()) continue;
    scheduled = inOneKernel(tried.emplace_back(std::move(scheduled)), device_);
    if (scheduled.empty()) continue;
    const FusedWork work(scheduled, device_);
    for (const Count slack : kSlacks) {
      const LaunchPlan launch{scheduled, paceFor(scheduled, work.residentGroups(), slack, device_)};
      ranked.push_back({launch, work.cycles(launch.pace, device_, gpuCoefficients(device_))});
      if (launch.pace.slack != slack) break;  // there is only one block
    }
  }
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const RatedLaunch& a, const RatedLaunch& b) { return a.cycles < b.cycles; });
  return ranked;
}

std::optional<LaunchPlan> Fusions::follow(const FusionChoice& choice,
                                          std::span<const Pass> passes) const {
  if (choice.schedules.size() != passes.size()) return std::nullopt;
  std::vector<ScheduledPass> scheduled;
  for (const Pass& pass : blocked(passes)) {
    const Schedule& schedule = choice.schedules.at(scheduled.size());
    if (faultOf(pass, schedule, device_)) return std::nullopt;
    scheduled.push_back({pass, schedule});
  }
  scheduled = inOneKernel(std::move(scheduled), device_);
  if (scheduled.empty()) return std::nullopt;
  const Count resident = FusedWork(scheduled, device_).residentGroups();
  return LaunchPlan{scheduled, paceFor(scheduled, resident, choice.slack, device_)};
}

}  // namespace clfft
