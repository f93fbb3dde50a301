#include "timings.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

#include "model/text.hpp"
#include "plan/cost/occupancy.hpp"
#include "plan/fusion/fusions.hpp"
#include "plan/scheduling/scheduler.hpp"
#include "shapes.hpp"

namespace clfft::survey {
namespace {

/// Those with the row's schedules. Several of a shape's algorithms may have the same radices.
std::vector<LaunchPlan> launchesFor(const Row& row, const std::vector<Pass>& passes,
                                    const DeviceTraits& device) {
  std::vector<LaunchPlan> launches;
  if (isFused(row.shape)) {
    if (auto launch = Fusions(device, {}).follow(row.choice, passes)) launches.push_back(*launch);
  } else if (row.choice.schedules.size() == 1) {
    const Schedule& schedule = row.choice.schedules.front();
    for (const Pass& pass : passes) {
      if (!faultOf(asRated(pass, device), schedule, device))
        launches.push_back({.passes = {{pass, completed(schedule, pass, device)}}});
    }
  }
  return launches;
}

LaunchPlan launchOf(const Row& row, const std::vector<Pass>& passes, const DeviceTraits& device) {
  const std::vector<LaunchPlan> launches = launchesFor(row, passes, device);
  if (launches.empty())
    throw std::runtime_error(row.shape + " cannot have the schedule " + textOf(row.choice));
  for (const LaunchPlan& launch : launches) {
    if (!row.kernel) return launch;
    if (isCurrent(launch, *row.kernel)) return asTimed(launch, *row.kernel);
  }
  throw std::runtime_error(concat("the row for ", row.shape, " with ", textOf(row.choice),
                                  " is stale, as its kernel has changed; survey it again"));
}

}  // namespace

std::vector<Timing> timingsOf(const DeviceRows& survey) {
  const DeviceTraits device = fastestTraits(survey.device);
  std::map<std::string, std::vector<Pass>> shapes;
  std::vector<Timing> timings;
  for (const Row& row : survey.rows) {
    std::vector<Pass>& passes = shapes[row.shape];
    if (passes.empty())
      passes = isFused(row.shape) ? fusedPassesOf(row.shape, device) : passesOf(row.shape, device);
    timings.push_back({row, launchOf(row, passes, device)});
  }
  return timings;
}

std::optional<double> registerErrorOf(const Row& row, const LaunchPlan& launch,
                                      const DeviceTraits& device) {
  if (!row.kernel || row.kernel->registers == 0 || launch.registerLimit) return std::nullopt;
  double most = 0;
  for (const auto& [pass, any] : launch.passes) {
    const auto& schedule = std::get<GpuSchedule>(any);
    const double likely = likelyRegisters(pass.precision, WorkCounter(pass, any).count(schedule));
    most = std::max(most, std::min(likely, toDouble(availableRegisters(schedule, device.unit))));
  }
  return std::log(most / toDouble(row.kernel->registers));
}

}  // namespace clfft::survey
