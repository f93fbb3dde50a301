#include "plan/scheduling/scheduler.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "model/footprint.hpp"
#include "model/outline.hpp"
#include "plan/cost/cost_model.hpp"
#include "plan/cost/occupancy.hpp"
#include "plan/scheduling/cache_use.hpp"
#include "plan/scheduling/radices.hpp"

namespace clfft {
namespace {

/// More than any index along an axis of the subproblem, if a pair of samples counts as one.
Count positionCount(const Pass& pass, std::size_t along) {
  Count count = 1;
  for (const Side side : {Side::In, Side::Out}) {
    if (const IndexMap* map = pass.view(side).mapAlong(along))
      count = std::max(count, storedLength(map->segments));
    Count own = 1;
    for (const std::vector<Axis>& axes : {tileAxes(pass, side), pass.loops}) {
      for (const Axis& axis : axes) own += axis.along == along ? axis.length * axis.position : 0;
    }
    count = std::max(count, own);
  }
  return count;
}

bool needsWideIndices(const Pass& pass) {
  // Surplus lines of the last group compute addresses too, though they never use them.
  std::vector<Axis> loops = pass.loops;
  if (!loops.empty()) loops.front().length += kMostLines;
  Count largest = elementCount(loops);
  Count ordinals = 0;
  for (const Side side : {Side::In, Side::Out}) {
    const View& view = pass.view(side);
    const std::vector<Axis> tile = tileAxes(pass, side);
    Count scalars = saturatingProduct(saturatingSum(extent(tile, side), extent(loops, side)),
                                      scalarsPerStride(view.format.layout));
    // A map adds the way from there to the stored element.
    if (!view.maps.empty()) {
      const Footprint stored = footprintOf(view, side, {});
      scalars = saturatingSum(scalars, stored.highest() - stored.lowest());
    }
    largest = std::max(largest, scalars);
  }
  if (const auto* call = findStep<Call>(pass.steps)) {
    for (std::size_t along = 0; along < call->ordinals.size(); ++along)
      ordinals += call->ordinals[along] * 2 * positionCount(pass, along);
  }
  for (const Operand& operand : operandsOf(pass))
    largest = std::max(largest, saturatingProduct(operand.extent, 4));
  Count filterBins = 1;
  for (const auto* axes : {&pass.tile, &pass.loops}) {
    for (const Axis& axis : *axes) {
      filterBins = std::max(filterBins, axis.length * std::abs(axis.filter));
      ordinals += axis.length * axis.ordinal;
    }
  }
  return std::max({largest, 4 * filterBins, ordinals}) >= Count{1} << 31;
}

bool outgrowsEveryTile(const Pass& pass, const DeviceTraits& device) {
  Extents extents = tileExtents(pass, Side::In);
  return std::any_of(pass.steps.begin(), pass.steps.end(), [&](const Step& step) {
    advance(extents, step);
    return product(extents) > largestTile(pass.precision, device);
  });
}

/// A fixed kernel has one schedule. It is taken to run at the speed of memory.
std::vector<RatedSchedule> scheduleOfFixed(const Pass& pass, const DeviceTraits& device) {
  GpuSchedule schedule;
  schedule.threads = std::min(pass.kernel.value().threads, device.limits.threads);
  if (faultOf(pass, schedule, device)) return {};
  const Count bytes = accessOf(pass, Side::In).bytes + accessOf(pass, Side::Out).bytes;
  return {{schedule, leastPassCycles(bytes, device) - launchCycles(device)}};
}

/// So many points fill any device many times.
constexpr Count kPlenty = Count{1} << 24;

enum class Keep { Best, All };

/// Valid schedules for a pass asRated(), in the order of their enumeration. They spill only if all
/// must. Their cycles leave out the launch.
std::vector<RatedSchedule> search(const Pass& pass, const DeviceTraits& device, Spills spills,
                                  Keep keep) {
  if (pass.kernel) return scheduleOfFixed(pass, device);
  if (outgrowsEveryTile(pass, device)) return {};
  std::vector<RatedSchedule> kept;
  double ceiling = std::numeric_limits<double>::infinity();
  const ScheduleSink sink = [&](const Schedule& schedule, const Workload&, double cycles) {
    if (cycles >= ceiling) return ceiling;
    if (keep == Keep::Best) {
      kept.clear();
      ceiling = cycles;
    }
    kept.push_back({schedule, cycles});
    return ceiling;
  };
  if (device.kind == DeviceKind::Cpu) {
    enumerateForCpu(pass, device, sink);
  } else {
    enumerateForGpu(pass, device, Spills::Refused, sink);
    if (kept.empty() && spills == Spills::Allowed) enumerateForGpu(pass, device, spills, sink);
  }
  return kept;
}

/// From the cycles of the pass as it was rated to those of the whole launch.
double cyclesOfWhole(double cycles, const Pass& whole, const Pass& rated,
                     const DeviceTraits& device) {
  return launchCycles(device) +
         cycles * (toDouble(whole.lineCount()) / toDouble(rated.lineCount()));
}

}  // namespace

Pass representative(Pass pass) {
  if (pass.loops.empty() || pass.loops.back().isPartOfLine()) return pass;
  Count& length = pass.loops.back().length;
  const Count each = std::max<Count>(elementCount(pass.tile) * pass.lineCount() / length, 1);
  length = powerOfTwoFrom(std::min(length, std::max<Count>(kPlenty / each, 256)));
  return pass;
}

Pass asRated(const Pass& whole, const DeviceTraits& device) {
  Pass pass = outlineOf(whole);
  constexpr Count kFewLines = 8 * kMostLanes;
  const bool exact =
      device.vectorBytes > 0 && pass.loops.size() == 1 && pass.lineCount() < kFewLines;
  const Count items = std::exchange(pass.items, 0);
  if (exact || pass.isQuick || pass.loops.empty()) return pass;
  // Where the groups are few, their number matters. So only the batch is rounded.
  Count& last = pass.loops.back().length;
  if (items == 0 || last % items != 0 || pass.loops.back().isPartOfLine() ||
      elementCount(pass.tile) * pass.lineCount() / items * powerOfTwoFrom(items) >= kPlenty)
    return representative(std::move(pass));
  last = last / items * powerOfTwoFrom(items);
  return pass;
}

Schedule completed(Schedule schedule, const Pass& pass, const DeviceTraits& device) {
  tilingOf(schedule).wideIndices = needsWideIndices(pass);
  if (pass.kernel) return schedule;
  if (auto* cpu = std::get_if<CpuSchedule>(&schedule)) return withCacheUse(*cpu, pass, device);
  auto& gpu = std::get<GpuSchedule>(schedule);
  const Pass rated = asRated(pass, device);
  const Workload work = WorkCounter(rated, schedule).count(gpu);
  gpu.localBudget =
      std::clamp(paddedBytes(pass.precision, gpu, work, savedLocalBytes(pass, gpu), device.unit),
                 work.localBytes, tileByteLimit(pass, gpu, device));
  return schedule;
}

std::vector<RatedSchedule> rankSchedules(const Pass& pass, const DeviceTraits& device) {
  const Pass rated = asRated(pass, device);
  std::vector<RatedSchedule> ranked = search(rated, device, Spills::Allowed, Keep::All);
  for (RatedSchedule& each : ranked)
    each = {completed(each.schedule, pass, device),
            cyclesOfWhole(each.cycles, pass, rated, device)};
  std::stable_sort(
      ranked.begin(), ranked.end(),
      [](const RatedSchedule& a, const RatedSchedule& b) { return a.cycles < b.cycles; });
  return ranked;
}

std::optional<RatedSchedule> bestSchedule(const Pass& pass, const DeviceTraits& device) {
  const Pass rated = asRated(pass, device);
  const std::vector<RatedSchedule> best = search(rated, device, Spills::Allowed, Keep::Best);
  if (best.empty()) return std::nullopt;
  return RatedSchedule{completed(best.front().schedule, pass, device),
                       cyclesOfWhole(best.front().cycles, pass, rated, device)};
}

std::optional<RatedSchedule> Ratings::searched(const Pass& whole) {
  const Pass pass = asRated(whole, device_);
  auto& alike = byTile_[tileExtents(pass, Side::In)];
  auto known = std::find_if(alike.begin(), alike.end(),
                            [&](const auto& entry) { return entry.first == pass; });
  if (known == alike.end()) {
    const std::vector<RatedSchedule> best = search(pass, device_, spills_, Keep::Best);
    known = alike.emplace(known, pass, best.empty() ? std::nullopt : std::optional(best.front()));
    ++size_;
  }
  std::optional<RatedSchedule> best = known->second;
  if (best) best->cycles = cyclesOfWhole(best->cycles, whole, pass, device_);
  return best;
}

std::optional<double> Ratings::cyclesOf(const Pass& pass) {
  const std::optional<RatedSchedule> best = searched(pass);
  if (!best) return std::nullopt;
  constexpr double kDisfavour = 1000;
  // On a GPU, the rest of a schedule may fit only once the pass is cut into blocks.
  const auto fits = [&](const Schedule& schedule) {
    return device_.kind == DeviceKind::Gpu ? areRadicesOf(pass, tilingOf(schedule).radices)
                                           : !faultOf(pass, schedule, device_);
  };
  const bool isFavoured =
      favoured_.empty() || std::any_of(favoured_.begin(), favoured_.end(), fits);
  return best->cycles * (isFavoured ? 1 : kDisfavour);
}

std::optional<RatedSchedule> Ratings::bestOf(const Pass& pass) {
  const std::optional<RatedSchedule> best = searched(pass);
  if (!best) return bestSchedule(pass, device_);  // which may spill
  return RatedSchedule{completed(best->schedule, pass, device_), best->cycles};
}

}  // namespace clfft
