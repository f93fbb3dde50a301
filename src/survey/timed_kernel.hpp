// Which kernel a row has timed, and what the compiler made of it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/launch_plan.hpp"

namespace clfft::survey {

struct TimedKernel {
  std::string digest;  ///< of its code, without the comments

  // What the planner adds to a schedule. With these, the code depends on the generator alone.
  std::vector<Count> budgets;  ///< each pass's GpuSchedule::localBudget
  Count lag = 0;
  Count limit = 0;  ///< on registers; 0 for none

  Count registers = 0;  ///< of a work-item; 0 if the compiler does not tell
  Count spills = 0;     ///< in bytes
};

/// `log` is that of the kernel's build.
TimedKernel timedKernelOf(const LaunchPlan& launch, std::string_view log);

/// The launch as it was timed, from one with the same passes and schedules.
LaunchPlan asTimed(LaunchPlan launch, const TimedKernel& kernel);

/// Whether the generator still writes the code that was timed.
bool isCurrent(const LaunchPlan& launch, const TimedKernel& kernel);

}  // namespace clfft::survey
