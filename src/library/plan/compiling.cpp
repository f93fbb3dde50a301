#include "plan/compiling.hpp"

#include <algorithm>

#include "plan/cost/fused_work.hpp"
#include "plan/cost/occupancy.hpp"

namespace clfft {
namespace {

/// Code whose registers the cost model cannot count.
bool hasUsersCode(const Pass& pass) {
  return pass.kernel || hasStep<Evaluate>(pass.steps) || userCodeOf(pass, Side::In) != nullptr ||
         userCodeOf(pass, Side::Out) != nullptr;
}

}  // namespace

// Left to itself, the compiler may take a few registers too many for a second group, which costs a
// quarter of the speed. With more groups, a limit gains nothing and may cause spills.
std::optional<Count> registerLimitFor(const LaunchPlan& launch, const DeviceTraits& device) {
  const auto& [pass, schedule] = launch.passes.front();
  if (!device.hasNvidiaCompiler || (!launch.isFused() && hasUsersCode(pass)) ||
      FusedWork(launch.passes, device).residentGroups() != 2)
    return std::nullopt;
  const Count limit = registersWith(2, std::get<GpuSchedule>(schedule), device.unit);
  return limit < device.unit.threadRegisters ? std::optional(limit) : std::nullopt;
}

bool isBoundByHost(const LaunchPlan& launch, const DeviceTraits& device) {
  // As measured on an H100, with its 132 compute units.
  const Count mostBytes = 8 * kKiB * device.computeUnits;
  return device.hasNvidiaCompiler &&
         std::all_of(launch.passes.begin(), launch.passes.end(), [&](const ScheduledPass& each) {
           return accessOf(each.pass, Side::Out).bytes <= mostBytes &&
                  accessOf(each.pass, Side::In).bytes <= mostBytes;
         });
}

}  // namespace clfft
