#include "plan/cost_model.hpp"

#include <algorithm>
#include <cmath>

namespace clfft {
namespace {

double real(Count count) {
  return static_cast<double>(count);
}

double trafficCycles(const Traffic& traffic, const ComputeUnit& unit) {
  const double run = real(traffic.tileRun);
  const double sectors = traffic.alignment >= 32 || traffic.stride == 0 ? 1 : (run + 24) / run;
  const double shortRuns = traffic.stride == 0 ? 1 : 1 + 16 / run;
  const double partial = traffic.accessRun < 32 ? 1 + 8 / real(traffic.accessRun) : 1;
  return real(traffic.bytes) / unit.memoryBytesPerCycle * sectors * shortRuns * partial;
}

double threadedCycles(const Pass& pass, const Schedule& schedule, const Workload& work,
                      const DeviceTraits& device) {
  const ComputeUnit& unit = device.unit;
  const double threads = real(roundUp(schedule.threads, unit.waveWidth));
  const double rate =
      pass.precision == Precision::Single ? unit.singleOpsPerCycle : unit.doubleOpsPerCycle;
  const double rounds = schedule.splitExchange ? 2 : 1;
  const double other = real(work.tableLoads + 8 * work.units) + real(work.localAccesses) * rounds;
  const double compute = threads * (real(work.arithmetic) / rate + other / unit.singleOpsPerCycle);
  const double local =
      threads * real((work.localAccesses + work.tableLoads) * complexBytes(pass.precision)) / 128;
  const double memory = trafficCycles(work.in, unit) + trafficCycles(work.out, unit);
  const double latency =
      800 + 60 * real(work.exchanges) * rounds + 2 * (real(work.arithmetic) + other);

  const double perUnit = real(ceilDiv(work.groups, device.computeUnits));
  const double resident =
      std::min(perUnit, real(residentGroups(pass.precision, schedule, work, unit)));
  const double share = std::min(1.0, real(work.groups) / real(device.computeUnits) + 0.2);
  const double serial = (memory * share + compute + local + latency) / resident;
  const auto fourth = [](double x) { return x * x * x * x; };
  return perUnit * std::sqrt(std::sqrt(fourth(memory * share) + fourth(compute) + fourth(local) +
                                       fourth(0.7 * serial)));
}

double serialCycles(const Pass& pass, const Schedule& schedule, const Workload& work,
                    const DeviceTraits& device) {
  const ComputeUnit& unit = device.unit;
  const double spills = work.largestUnit > 8 ? real(work.arithmetic) * 0.15 : 0;
  const double footprint = real(work.localBytes) / real(unit.localBytes);
  const double perAccess = work.localBytes <= 32 * 1024 ? 1.2 : 2 + 3 * footprint;
  double cycles = 100 + real(work.arithmetic) / 2.5 + spills + real(work.tableLoads + work.units) +
                  real(work.localAccesses) * perAccess;
  for (const Traffic& traffic : {work.in, work.out}) {
    const double elements = real(traffic.bytes / complexBytes(pass.precision));
    const double run = real(traffic.tileRun);
    cycles +=
        real(traffic.bytes) / unit.memoryBytesPerCycle * (traffic.stride == 0 ? 1 : 1 + 192 / run);
    cycles += 2 * elements / real(schedule.lanes);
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
  return std::clamp<Count>(std::min({unit.registers / (threads * roundUp(needed + 8, 8)),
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
