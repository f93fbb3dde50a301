// Problem -> launches. The rules rate each pass by itself, and so favour few passes with large
// tiles. Fused passes may do better with more and smaller ones, so a problem is cut in several
// ways.
#pragma once

#include "plan/fusion/launches.hpp"
#include "plan/plan.hpp"
#include "plan/scheduling/tuning_table.hpp"

namespace clfft {

/// Cut n is the plan that the rules make if tiles may take only 1 / n of local memory.
struct Cut {
  Count number = 1;
  Plan plan;
};

/// Cut 1, and then those others that differ and need no more scratch. Empty if there is no plan.
std::vector<Cut> cutsOf(const Request& request, const DeviceTraits& device);

struct ScheduledPlan {
  Cut cut;
  std::vector<LaunchPlan> launches;
};

/// What the table has for the problem or its passes, and for the rest what the cost model prefers.
std::optional<ScheduledPlan> schedulePlan(const Request& request, const DeviceTraits& device,
                                          TuningTable& tuning);

}  // namespace clfft
