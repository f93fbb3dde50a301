// A core works through its tiles one after another, so a tile's time is a sum over its work.
#include <algorithm>
#include <numeric>

#include "plan/cost/cost_model.hpp"

namespace clfft {
namespace {

constexpr Count kFirstCacheBytes = 32 * kKiB;

/// About as many pages as a core remembers the addresses of.
constexpr double kKnownPages = 2048;

double shareOf(double part, double whole) {
  return std::min(1.0, part / whole);
}

double computeCycles(const Workload& work, const ComputeUnit& unit, const CpuCoefficients& costs) {
  const double operations = toDouble(work.arithmetic) + costs.spill * toDouble(work.spills) +
                            costs.longButterfly * toDouble(work.longArithmetic);
  const double tileBytes = toDouble(work.localBytes);
  const double perAccess = costs.localAccess +
                           costs.firstCacheMiss * shareOf(tileBytes, 2 * kFirstCacheBytes) +
                           costs.secondCacheMiss * tileBytes / toDouble(unit.localBytes);
  return costs.tile + costs.task * toDouble(work.tasks) + costs.operation * operations +
         costs.tableLoad * toDouble(work.tableLoads) +
         costs.twiddleLoad * toDouble(work.twiddleLoads) +
         perAccess * toDouble(work.localAccesses) +
         costs.collision * toDouble(work.collidingAccesses);
}

/// Getting one side's bytes to or from the core. A block's are prefetched in the order of memory.
double trafficCycles(const Traffic& traffic, CacheUse use, bool inBlock, const ComputeUnit& unit,
                     const CpuCoefficients& costs) {
  const bool cached = use == CacheUse::Plain;
  const double bytes = toDouble(traffic.bytes);
  const double perByte =
      cached ? 0 : (use == CacheUse::Bypassed ? costs.streamedByte : costs.memoryByte);
  const double cycles = bytes * (1 / unit.memoryBytesPerCycle + perByte);
  if (traffic.stride == 0) return cycles;

  // Runs that start at the same place in each page share a few sets of a cache. So they crowd it as
  // if each were as long as the period of those places.
  const double runs = bytes / toDouble(traffic.tileRun);
  const Count period = std::gcd(traffic.stride, kCpuPageBytes);
  const double crowding = shareOf(runs * toDouble(std::max<Count>(period - traffic.tileRun, 0)),
                                  4 * toDouble(unit.localBytes));
  const double pages = runs * shareOf(toDouble(traffic.stride), kCpuPageBytes);
  const double splitLines = traffic.alignment < kCpuCacheLineBytes ? costs.splitLine : 0;
  return cycles + bytes * crowding * costs.crowdedByte +
         runs * ((cached || inBlock ? costs.cachedRun : costs.memoryRun) +
                 crowding * costs.crowdedRun + shareOf(pages, kKnownPages) * costs.distantRun +
                 splitLines);
}

/// Moving one side's elements between memory and the lanes.
double moveCycles(const Pass& pass, const CpuSchedule& schedule, const Workload& work, Side side,
                  const CpuCoefficients& costs) {
  const bool loads = side == Side::In;
  const Traffic& traffic = loads ? work.in : work.out;
  const double vectors =
      toDouble(traffic.bytes) / toDouble(complexBytes(pass.precision) * schedule.lanes);
  // In Rader's order each lane also looks up its place, and finds it in another cache line.
  const double scattered = pass.view(side).isPermuted() ? costs.tableLoad + costs.collision : 0;
  const double allLanes = (costs.laneMove + scattered) * toDouble(schedule.lanes);
  // A row that is shorter than a vector moves one lane at a time.
  if (traffic.rowRun < schedule.lanes * std::min(work.in.scalarBytes, work.out.scalarBytes))
    return vectors * allLanes;
  // So does a partial vector. Only staging spends time on its empty lanes.
  const bool staged = loads ? schedule.stagedLoad : schedule.stagedStore;
  const double byLane = staged ? work.partialVectors : work.linesInPartialVectors;
  return vectors * (costs.vectorMove + byLane * allLanes);
}

}  // namespace

double tileCycles(const Pass& pass, const CpuSchedule& schedule, const Workload& work,
                  const DeviceTraits& device, const CpuCoefficients& costs) {
  double cycles = computeCycles(work, device.unit, costs);
  for (const Side side : {Side::In, Side::Out}) {
    cycles += trafficCycles(side == Side::In ? work.in : work.out, schedule.use(side),
                            pass.blockLoops > 0, device.unit, costs) +
              moveCycles(pass, schedule, work, side, costs);
  }
  return cycles;
}

double estimateCycles(const Pass& pass, const CpuSchedule& schedule, const Workload& work,
                      const DeviceTraits& device, const CpuCoefficients& costs) {
  return tileCycles(pass, schedule, work, device, costs) *
         toDouble(ceilDiv(work.groups, device.computeUnits) * work.turns);
}

}  // namespace clfft
