#include "plan/cost_model.hpp"

#include <algorithm>
#include <cmath>

namespace clfft {
namespace {

double real(Count count) {
  return static_cast<double>(count);
}

double trafficCycles(const Traffic& traffic, double misalignedBytes, const ComputeUnit& unit) {
  double wasted = traffic.alignment < 32 ? misalignedBytes / real(traffic.accessRun) : 0;
  if (traffic.stride != 0) wasted += (traffic.alignment < 128 ? 12 : 0) / real(traffic.tileRun);
  if (traffic.stride != 0) wasted += 256 / (real(traffic.tileRun) * real(traffic.tileRun));
  if (traffic.stride >= 1 << 17) wasted += 12 / real(traffic.tileRun);
  return real(traffic.bytes) / unit.memoryBytesPerCycle * (1 + wasted);
}

double threadedCycles(const Pass& pass, const Schedule& schedule, const Workload& work,
                      const DeviceTraits& device) {
  const ComputeUnit& unit = device.unit;
  const double threads = real(roundUp(schedule.threads, unit.waveWidth));
  const double rate =
      pass.precision == Precision::Single ? unit.singleOpsPerCycle : unit.doubleOpsPerCycle;
  const double rounds = schedule.splitExchange ? 2 : 1;
  const double other = real(work.tableLoads + 4 * work.units) + real(work.localAccesses) * rounds;
  const double compute =
      1.2 * threads * (real(work.arithmetic) / rate + other / unit.singleOpsPerCycle);
  const double local = 1.1 * threads *
                       real((work.localAccesses + work.tableLoads) * complexBytes(pass.precision)) /
                       128;
  const double memory =
      trafficCycles(work.in, 16, unit) + trafficCycles(work.out, work.rewrites ? 24 : 56, unit);
  const double latency =
      400 * real(work.exchanges) * rounds + 50 * real(work.tableLoads) + real(work.arithmetic);

  const double perUnit = real(ceilDiv(work.groups, device.computeUnits));
  const double resident =
      std::min(perUnit, real(residentGroups(pass.precision, schedule, work, unit)));
  const double share = std::min(1.0, real(work.groups) / real(device.computeUnits) + 0.2);
  const double serial = (memory * share + compute + local + latency) / resident;
  const auto fourth = [](double x) { return x * x * x * x; };
  return perUnit * std::sqrt(std::sqrt(fourth(memory * share) + fourth(compute) + fourth(local) +
                                       fourth(0.5 * serial)));
}

double serialCycles(const Pass& pass, const Schedule& schedule, const Workload& work,
                    const DeviceTraits& device) {
  // A butterfly of more than 8 points overflows 16 vector registers.
  const ComputeUnit& unit = device.unit;
  const double perOperation = 0.4 + 0.03 * real(std::clamp<Count>(work.largestUnit - 8, 0, 8));
  const double inFirstCache = std::min(1.0, real(work.localBytes) / (32 * 1024));
  const double perAccess =
      0.8 + 0.6 * inFirstCache + 2 * real(work.localBytes) / real(unit.localBytes);
  double cycles = 20 + real(work.arithmetic) * perOperation + real(work.tableLoads + work.units) +
                  real(work.localAccesses) * perAccess;
  for (const Traffic& traffic : {work.in, work.out}) {
    // The prefetcher needs long runs.
    const double shortRuns = traffic.stride == 0 ? 1 : 1 + 384 / real(traffic.tileRun);
    const double vectors =
        real(traffic.bytes) / real(complexBytes(pass.precision) * schedule.lanes);
    cycles += real(traffic.bytes) / unit.memoryBytesPerCycle * shortRuns + 2 * vectors;
  }
  return cycles * real(ceilDiv(work.groups, device.computeUnits));
}

}  // namespace

Count residentGroups(Precision precision, const Schedule& schedule, const Workload& work,
                     const ComputeUnit& unit) {
  const Count words = complexBytes(precision) / 4;
  const Count needed = work.points * words + work.largestUnit * words / 4 + 16;
  const Count threads = roundUp(schedule.threads, unit.waveWidth);
  // A prime butterfly cannot be made smaller, so it is allowed to spill.
  const bool unavoidable =
      work.points == largestPrimeFactor(work.points) && threads == unit.waveWidth;
  if (needed > std::min(unit.threadRegisters, unit.registers / threads) && !unavoidable) return 0;
  const Count byLocal = unit.localBytes / (work.localBytes * 17 / 16 + 1024);
  return std::clamp<Count>(
      std::min({unit.registers / (threads * (work.points * words * 3 / 2 + 16)),
                unit.threads / threads, byLocal}),
      1, 32);
}

double launchCycles(const DeviceTraits& device) {
  return device.execution == Execution::Threaded ? 4000 : 40000;
}

double memoryCycles(Count bytes, const DeviceTraits& device) {
  return real(bytes) / (device.unit.memoryBytesPerCycle * real(device.computeUnits));
}

double estimateCycles(const Pass& pass, const Schedule& schedule, const Workload& work,
                      const DeviceTraits& device) {
  return schedule.execution == Execution::Threaded ? threadedCycles(pass, schedule, work, device)
                                                   : serialCycles(pass, schedule, work, device);
}

}  // namespace clfft
