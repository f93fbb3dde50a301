// A GPU's resident groups overlap their uses of the memory bus, the arithmetic units and local
// memory. So a group's time is a soft maximum of the three, and of the time that it spends waiting.
#include <algorithm>
#include <cmath>

#include "plan/cost/cost_model.hpp"
#include "plan/cost/occupancy.hpp"
#include "plan/scheduling/radices.hpp"

namespace clfft {
namespace {

constexpr Count kCacheLineBytes = 128;
constexpr Count kPageBytes = 128 * kKiB;
constexpr Count kWidestAccessBytes = 256;
constexpr double kCachedInstructions = 8192;
/// A compute unit starts a group no more often than this, as measured on an H100. Only the groups
/// of a pass without butterflies are brief enough to notice.
constexpr double kGroupStartCycles = 150;

double cube(double x) {
  return x * x * x;
}

/// The cycles for which one group keeps each part of a compute unit busy.
struct BusyTimes {
  double memory = 0;
  double compute = 0;
  double local = 0;

  [[nodiscard]] double inTurn() const { return memory + compute + local; }

  /// The cube root of the sum of the cubes, which is a little more than the largest term.
  [[nodiscard]] double atOnce() const {
    return std::cbrt(cube(memory) + cube(compute) + cube(local));
  }
};

struct GpuEstimate {
  const Pass& pass;
  const GpuSchedule& schedule;
  const Workload& work;
  const DeviceTraits& device;
  const GpuCoefficients& costs;
  std::optional<Sharing> sharing;

  /// Every access goes through the cache. Memory moves each element once, unless it is cached.
  [[nodiscard]] double memoryCycles() const {
    const double inWaste = wasteOf(pass, work, Side::In, costs);
    const double outWaste = wasteOf(pass, work, Side::Out, costs);
    const auto sum = [&](Count Traffic::*bytes, double useful, double wasted) {
      return toDouble(work.in.*bytes) * (useful + wasted * inWaste) +
             toDouble(work.out.*bytes) * (useful + wasted * outWaste);
    };
    const Count allBytes = work.groups * work.turns *
                           (work.in.memoryBytes + (pass.inPlace ? 0 : work.out.memoryBytes));
    const double perByte =
        sharing ? 0 : uncachedShare(allBytes, device, costs) / device.unit.memoryBytesPerCycle;
    const double data = std::max(sum(&Traffic::bytes, costs.cachedByte, costs.cachedWaste),
                                 sum(&Traffic::memoryBytes, perByte, perByte));
    const double busShare =
        std::min(1.0, toDouble(work.groups) / toDouble(device.computeUnits) + costs.spareBandwidth);
    const Count tableBytes = work.distantLoads * schedule.threads * complexBytes(pass.precision);
    const double cycles =
        busShare * data + costs.distantLoad * toDouble(tableBytes) * costs.cachedByte;
    if (!sharing) return cycles;
    const double least =
        costs.smallTile * toDouble(2 * device.limits.localBytes) * costs.cachedByte;
    return std::cbrt(cube(cycles) + cube(least));
  }

  [[nodiscard]] double waves() const {
    return toDouble(ceilDiv(schedule.threads, device.unit.waveWidth));
  }

  [[nodiscard]] double exchangeRounds() const { return schedule.splitExchange ? 2 : 1; }

  /// A work-item's instructions other than arithmetic.
  [[nodiscard]] double otherInstructions() const {
    // Both of Rader's permutations set the first element of each line aside.
    const Count lineStarts = std::min(work.permuted, 2 * schedule.lines);
    return toDouble(work.tableLoads + work.tasks) +
           toDouble(work.localAccesses) * exchangeRounds() +
           costs.lineStart * toDouble(lineStarts) +
           costs.mirrorIndexing * toDouble(work.mirrors * std::ssize(pass.tile));
  }

  [[nodiscard]] BusyTimes busyTimes(Count threads) const {
    const ComputeUnit& unit = device.unit;
    const double rate =
        pass.precision == Precision::Single ? unit.singleOpsPerCycle : unit.doubleOpsPerCycle;
    const double accesses = costs.localAccess * toDouble(work.localAccesses) +
                            costs.tableAccess * toDouble(work.tableLoads);
    return {.memory = memoryCycles(),
            .compute = toDouble(threads) * (toDouble(work.arithmetic) / rate +
                                            otherInstructions() / unit.singleOpsPerCycle),
            .local = toDouble(threads) * accesses * toDouble(complexBytes(pass.precision)) /
                     unit.localBytesPerCycle};
  }

  [[nodiscard]] double overlapped(const BusyTimes& busy, double waiting, double resident) const {
    const double serial = costs.serialised * (busy.inTurn() + waiting) / resident;
    return std::cbrt(cube(busy.memory) + cube(busy.compute) + cube(busy.local) + cube(serial));
  }

  [[nodiscard]] double waitingCycles(bool allResident) const {
    const double barriers = toDouble(work.exchanges) * exchangeRounds();
    const double arithmetic = toDouble(work.arithmetic);
    if (allResident) {
      return (costs.barrier + costs.barrierWave * waves()) * barriers +
             costs.instruction * (arithmetic + otherInstructions());
    }
    return costs.busyLoad + costs.busyBarrier * barriers +
           costs.busyTwiddleLoad * toDouble(work.twiddleLoads) + costs.busyOperation * arithmetic +
           (sharing ? costs.tileHandOff * toDouble(sharing->handOffs) : 0);
  }

  /// How badly a kernel overfills the instruction cache. Barriers keep a group's waves together, so
  /// they share what is fetched. Only other groups, elsewhere in the kernel, evict it.
  [[nodiscard]] double codePressure(double resident) const {
    const double code = toDouble(work.arithmetic) / kCachedInstructions;
    const double otherGroups = 1 - 1 / resident;
    return code * code * code * otherGroups * otherGroups;
  }

  [[nodiscard]] double risk(double registers, double resident) const {
    return 1 + costs.longKernel * codePressure(resident) + costs.perRegister * registers +
           (sharing ? costs.fusedOperation * toDouble(sharing->operations) : 0) +
           costs.largeButterfly * toDouble(work.largePhases) +
           (schedule.lines != powerOfTwoFrom(schedule.lines) ? costs.oddLines : 0) +
           (work.wraps ? costs.wrappedLines : 0);
  }
};

}  // namespace

double wasteOf(const Pass& pass, const Workload& work, Side side, const GpuCoefficients& costs) {
  const bool loads = side == Side::In;
  const Traffic& traffic = loads ? work.in : work.out;
  const double inRows = loads ? costs.misalignedRowLoad : costs.misalignedRowStore;
  const double inColumns = loads ? costs.misalignedColumnLoad : costs.misalignedColumnStore;
  // The share of runs that start within a sector.
  const double misaligned = std::max(0.0, 1 - toDouble(traffic.alignment) / kSectorBytes);
  const double run = toDouble(traffic.tileRun);
  const double perAccess = inRows / toDouble(std::min(traffic.accessRun, kWidestAccessBytes));
  if (traffic.stride == 0) return misaligned * perAccess;
  const double perRun = costs.shortColumnRun / run + misaligned * inColumns +
                        (traffic.alignment < kCacheLineBytes ? costs.offCacheLine : 0) +
                        (traffic.stride >= kPageBytes ? costs.distantRun : 0);
  const std::optional<PackedEdges>& edges = pass.view(side).edges;
  const Count rowBytes = edges ? edges->middle * complexBytes(pass.precision) : kUnbounded;
  return misaligned * perAccess + perRun / run + costs.packedEdge / toDouble(rowBytes);
}

double estimateCycles(const Pass& pass, const GpuSchedule& schedule, const Workload& work,
                      const DeviceTraits& device, const GpuCoefficients& costs,
                      const std::optional<Sharing>& sharing) {
  const GpuEstimate estimate{pass, schedule, work, device, costs, sharing};
  const ComputeUnit& unit = device.unit;
  const double groups = toDouble(ceilDiv(work.groups, device.computeUnits));
  const double resident =
      sharing ? sharing->resident : expectedGroups(pass.precision, schedule, work, unit);
  constexpr double kRounding = 1e-9;
  const double together = std::min(resident, groups);
  const BusyTimes busy = estimate.busyTimes(roundUp(schedule.threads, unit.waveWidth));
  const bool allResident = resident + kRounding >= groups;
  const double eachGroup = estimate.overlapped(busy, estimate.waitingCycles(allResident), together);
  // The first groups all load, then all compute, then all store. In a short pass there are no
  // others.
  const double lostAtFirst = costs.inStep * together * (busy.inTurn() - busy.atOnce());
  const double lostAtLast = pass.source.edges ? costs.lastEdges : 0;
  const double registers = likelyRegisters(pass.precision, work) * kRegisterSpread;
  const double spilling = std::max(1.0, registers / toDouble(availableRegisters(schedule, unit)));
  const double starting = work.largestRadix == 1 ? kGroupStartCycles : 0;
  return estimate.risk(registers, together) * spilling *
         (groups * std::max(toDouble(work.turns) * eachGroup, starting) + lostAtFirst + lostAtLast);
}

double leastCycles(const Pass& pass, const GpuSchedule& alone, const Workload& work,
                   const DeviceTraits& device, const GpuCoefficients& costs) {
  // No work-item is idle, and a split exchange has halved the local memory at no cost.
  const GpuEstimate estimate{pass, alone, work, device, costs};
  const Count groups = ceilDiv(work.groups, device.computeUnits);
  const Count resident = std::min(groups, groupsByLocalMemory(work.localBytes / 2, device.unit));
  const double waiting = std::min(costs.barrier, costs.busyBarrier) * toDouble(work.exchanges);
  return toDouble(groups * work.turns) *
         estimate.overlapped(estimate.busyTimes(1), waiting, toDouble(resident));
}

}  // namespace clfft
