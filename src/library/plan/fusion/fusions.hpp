// The schedules and the pace for passes that share a launch.
#pragma once

#include <map>

#include "model/demands.hpp"
#include "model/launch_plan.hpp"
#include "plan/cost/workload.hpp"
#include "plan/scheduling/schedule_text.hpp"
#include "plan/scheduling/scheduler.hpp"

namespace clfft {

struct RatedLaunch {
  LaunchPlan launch;
  double cycles = 0;
};

/// Remembers what it has found for each pass, since several runs of passes include it.
class Fusions {
 public:
  Fusions(const DeviceTraits& device, Demands demands)
      : device_(device), demands_(std::move(demands)) {}

  /// The ways to run the passes in one launch, best first: a few for each size of group and each
  /// number of resident groups.
  std::vector<RatedLaunch> rank(std::span<const Pass> passes);

  /// Nothing unless the choice has a schedule for each pass, and those are valid together.
  [[nodiscard]] std::optional<LaunchPlan> follow(const FusionChoice& choice,
                                                 std::span<const Pass> passes) const;

 private:
  struct Option {
    GpuSchedule schedule;
    Workload work;
    double cycles = 0;  ///< if it had the kernel to itself
  };

  /// The waves in a group, and the groups that a compute unit holds. Fused passes share both.
  using Occupancy = std::pair<Count, Count>;
  using Options = std::map<Occupancy, Option>;

  /// The passes in blocks. Empty if they cannot share a launch, or would gain nothing by the cache.
  [[nodiscard]] std::vector<Pass> blocked(std::span<const Pass> passes) const;

  /// The best schedule for each occupancy at which the pass runs well.
  Options optionsFor(const Pass& pass);

  /// Each pass with its best option for this occupancy. Empty if one has none.
  [[nodiscard]] std::vector<ScheduledPass> combine(std::span<const Pass> passes,
                                                   std::span<const Options> options,
                                                   Occupancy occupancy) const;

  DeviceTraits device_;
  Demands demands_;
  std::vector<std::pair<Pass, Options>> known_;
};

}  // namespace clfft
