#include "plan/cost/occupancy.hpp"

#include <algorithm>
#include <cmath>

namespace clfft {
namespace {

/// A compute unit deals whole waves to its four quarters, each with its own registers.
constexpr Count kQuarters = 4;

/// A work-item gets a multiple of this many registers.
constexpr Count kRegisterGranule = 8;

/// What a work-item cannot do without: its points, a quarter of a butterfly's more, and addresses.
Count fewestRegisters(Precision precision, const Workload& work) {
  constexpr Count kAddresses = 16;
  return (4 * work.points + work.largestTask) * complexBytes(precision) / 16 + kAddresses;
}

/// What AMD's and Intel's compilers must have, or they spill: two copies of each value, a third
/// for packed edges, and the addresses that permutations look up. The platform targets amd-offline
/// and intel-offline check it.
Count sideBySideRegisters(Precision precision, const Workload& work) {
  const Count addresses = work.permuted > 0 ? work.tasks * (work.in.stride == 0 ? 2 : 4) : 0;
  const Count copies = work.loadsEdges ? 3 : 2;
  return (copies * work.points + 6) * complexBytes(precision) / 4 + addresses;
}

/// How many groups a compute unit has the local memory for, if each asks for `bytes`.
Count groupsFitting(Count bytes, const ComputeUnit& unit) {
  return std::max<Count>(unit.localBytes / unit.allocation.taken(bytes), 1);
}

/// How many groups a compute unit has the work-items and the registers for.
Count groupsByRegisters(Count registers, const GpuSchedule& schedule, const ComputeUnit& unit) {
  const Count wholeWaves = kQuarters * unit.waveWidth;
  const Count threads = unit.registers / (wholeWaves * registers) * wholeWaves;
  return std::min(threads, unit.threads) / roundUp(schedule.threads, unit.waveWidth);
}

Count groupsWith(double registers, const GpuSchedule& schedule, const Workload& work,
                 const ComputeUnit& unit) {
  const Count given = std::min(roundUp(static_cast<Count>(std::ceil(registers)), kRegisterGranule),
                               availableRegisters(schedule, unit));
  return std::clamp<Count>(groupsByRegisters(given, schedule, unit), 1,
                           groupsByLocalMemory(work.localBytes, unit));
}

}  // namespace

// A regression over what NVIDIA's compiler allocates. The fitter checks it against the survey.
double likelyRegisters(Precision precision, const Workload& work) {
  const double held = toDouble(work.points) * (work.twiddleLoads > 0 ? 1.07 : 1) +
                      0.1 * toDouble(work.tableLoads) + 3;
  return held * toDouble(complexBytes(precision)) / 4 + 0.13 * toDouble(work.tasks) + 8;
}

Count availableRegisters(const GpuSchedule& schedule, const ComputeUnit& unit) {
  return std::min(unit.threadRegisters,
                  unit.registers / roundUp(schedule.threads, kQuarters * unit.waveWidth));
}

Count registersWith(Count groups, const GpuSchedule& schedule, const ComputeUnit& unit) {
  const Count threads =
      roundUp(groups * roundUp(schedule.threads, unit.waveWidth), kQuarters * unit.waveWidth);
  return std::min(unit.threadRegisters,
                  unit.registers / threads / kRegisterGranule * kRegisterGranule);
}

bool spillsNeedlessly(Precision precision, const GpuSchedule& schedule, const Workload& work,
                      const ComputeUnit& unit) {
  const bool sideBySide = unit.registerUse == RegisterUse::SideBySide;
  // A split exchange has two rounds, and keeps an address in a register for the second.
  const Count forSecondRounds = schedule.splitExchange ? work.exchanges : 0;
  const Count needed = sideBySide ? sideBySideRegisters(precision, work) + forSecondRounds
                                  : fewestRegisters(precision, work);
  if (needed <= availableRegisters(schedule, unit)) return false;
  // A prime butterfly cannot be made smaller, so it is allowed to spill. Where spills are slow,
  // Bluestein's algorithm is better than Rader's with such a butterfly.
  const bool onePrime =
      work.points == work.largestTask && work.points == largestPrimeFactor(work.points);
  return !onePrime || schedule.threads > unit.waveWidth || (work.permuted > 0 && sideBySide);
}

bool butterflyFits(Precision precision, Count prime, const ComputeUnit& unit) {
  constexpr Count kForStaging = 16;  // sideBySideRegisters() includes them
  const Workload work{.points = prime, .largestTask = prime};
  return unit.threadRegisters >= (unit.registerUse == RegisterUse::SideBySide
                                      ? sideBySideRegisters(precision, work)
                                      : fewestRegisters(precision, work) + kForStaging);
}

Count groupsByLocalMemory(Count tileBytes, const ComputeUnit& unit) {
  // A tile is expected to grow by a sixteenth with padding, unless that halves the groups.
  const Count bare = groupsFitting(tileBytes, unit);
  const Count padded = groupsFitting(tileBytes * 17 / 16, unit);
  return std::min(2 * padded > bare ? padded : bare, unit.groups);
}

Count residentGroups(Precision precision, const GpuSchedule& schedule, const Workload& work,
                     const ComputeUnit& unit) {
  if (spillsNeedlessly(precision, schedule, work, unit)) return 1;
  return groupsWith(likelyRegisters(precision, work) * kRegisterSpread, schedule, work, unit);
}

double expectedGroups(Precision precision, const GpuSchedule& schedule, const Workload& work,
                      const ComputeUnit& unit) {
  if (spillsNeedlessly(precision, schedule, work, unit)) return 1;
  const double likely = likelyRegisters(precision, work);
  // Most estimates are nearer than their spread, and this chooses better in the survey.
  constexpr double kUsualError = 1.1;
  double sum = 0;
  for (const double registers : {likely / kUsualError, likely, likely * kUsualError})
    sum += 1 / toDouble(groupsWith(registers, schedule, work, unit));
  return 3 / sum;
}

Count paddedBytes(Precision precision, const GpuSchedule& schedule, const Workload& work,
                  Count otherBytes, const ComputeUnit& unit) {
  // Where local memory comes in powers of two, one byte too many halves the groups. So allow there
  // for a compiler that needs even fewer registers than we think it must have.
  const double margin = unit.allocation.powersOfTwo ? kRegisterSpread : 1;
  const auto fewest = static_cast<Count>(toDouble(fewestRegisters(precision, work)) / margin);
  const Count atBest = std::min(groupsByRegisters(fewest, schedule, unit),
                                groupsFitting(work.localBytes + otherBytes, unit));

  // Padding leaves room for the groups that are expected. In case the compiler does better than
  // that, it may also cost less than half of the groups that would fit at best,
  const Count overHalfOfTheGroups = atBest / 2 + 1;
  // and less than half of their waves in the busiest quarter. For 7 groups of 3 waves, that quarter
  // has 6 waves. It has more than 3 from 13 waves on, which takes 5 groups.
  const Count waves = ceilDiv(schedule.threads, unit.waveWidth);
  const Count inBusiestQuarter = ceilDiv(atBest * waves, kQuarters);
  const Count overHalfOfTheWaves = inBusiestQuarter / 2 * kQuarters / waves + 1;
  const Count groups = std::max(
      {residentGroups(precision, schedule, work, unit), overHalfOfTheGroups, overHalfOfTheWaves});
  // Take little even where there is room: on many GPUs, what local memory leaves is the cache.
  return std::min(unit.allocation.mostWithin(unit.localBytes / groups) - otherBytes,
                  work.localBytes * 5 / 4 + 256);
}

}  // namespace clfft
