// Fused passes move all of their data through the cache, and only a part of it through memory. The
// time is a soft maximum of the two.
#include "plan/cost/fused_work.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "model/discards.hpp"
#include "plan/cost/occupancy.hpp"
#include "plan/scheduling/scheduler.hpp"

namespace clfft {
namespace {

/// Of the filter's spectrum and the tables that have an entry for each position.
Count factorBytesOf(const Pass& pass) {
  Count entries = 0;
  for (const Step& step : pass.steps) {
    if (const auto* multiply = std::get_if<Multiply>(&step)) entries += entryCount(multiply->table);
  }
  for (const auto* axes : {&pass.tile, &pass.loops}) {
    for (const Axis& axis : *axes) entries += (axis.length - 1) * axis.filter;
  }
  return entries * complexBytes(pass.precision);
}

}  // namespace

FusedWork::FusedWork(std::span<const ScheduledPass> passes, const DeviceTraits& device)
    : blocks_(passes.front().pass.blockCount()), resident_(std::numeric_limits<double>::max()) {
  const Pass& last = passes.back().pass;
  readBytes_ = accessOf(passes.front().pass, Side::In).bytes;
  writtenBytes_ = accessOf(last, Side::Out).bytes;
  std::set written{std::pair(last.sink.buffer, last.sink.offset)};
  for (const auto& [pass, schedule] : passes) {
    Part& part = parts_.emplace_back(Part{asRated(pass, device), std::get<GpuSchedule>(schedule)});
    part.work = WorkCounter(part.rated, schedule).count(part.schedule);
    part.share = toDouble(pass.lineCount()) / toDouble(part.rated.lineCount());
    resident_ =
        std::min(resident_, expectedGroups(pass.precision, part.schedule, part.work, device.unit));
    operations_ += part.work.arithmetic;
    factorBytes_ += factorBytesOf(pass);
    operandBytes_ += OperandTraffic(pass).memoryBytes();
    if (&pass == &last) continue;
    const Count bytes = accessOf(pass, Side::Out).bytes;
    handedBytes_ += bytes;
    const Pass& reader = passes[parts_.size()].pass;
    if (const auto* step = findStep<Evaluate>(reader.steps); step != nullptr && step->inputs > 1)
      otherMemberBytes_ += std::max<Count>(accessOf(reader, Side::In).bytes - bytes, 0);
    if (!written.emplace(pass.sink.buffer, pass.sink.offset).second) continue;
    leftBytes_ += bytes;
    const ScheduledPass& next = passes[parts_.size()];
    if (blocks_ > 1 && mayDiscardAfter(pass) &&
        discardsAll(next.pass, std::get<GpuSchedule>(next.schedule)))
      discardedBytes_ += bytes;
  }
}

double FusedWork::cachedCycles(const Pace& pace, const DeviceTraits& device,
                               const GpuCoefficients& costs) const {
  double sum = 0;
  for (const auto& [rated, schedule, work, share] : parts_) {
    const bool atEnd = &rated == &parts_.front().rated || &rated == &parts_.back().rated;
    sum += share * estimateCycles(rated, schedule, work, device, costs,
                                  Sharing{.resident = resident_,
                                          .operations = operations_,
                                          .handOffs = atEnd ? 1 : 2});
  }
  const double lacking = std::max(0.0, toDouble(kAmpleSlack - pace.slack) / 100);
  const double idle = blocks_ == 1 ? 0 : costs.shortSlack * lacking * lacking;
  return sum * (1 + idle);
}

double FusedWork::memoryCycles(const Pace& pace, const DeviceTraits& device,
                               const GpuCoefficients& costs) const {
  // The more data waits between the passes, the more of it is written back and read again.
  const double blocksWaiting = toDouble(pace.lag + 1) / toDouble(pace.rounds);
  const double waiting =
      toDouble(handedBytes_ + otherMemberBytes_) *
      std::min(blocksWaiting / toDouble(blocks_), 1 / toDouble(std::ssize(parts_) - 1));
  const double room = costs.usableCache * toDouble(device.fusionCacheBytes);
  const double evicted = std::clamp((waiting + toDouble(factorBytes_)) / room - 1, 0.0, 1.0);
  const auto withWaste = [&](Count useful, const Part& part, Side side) {
    return toDouble(useful) * (1 + costs.wasteAtEnds * wasteOf(part.rated, part.work, side, costs));
  };
  const double ends = withWaste(readBytes_, parts_.front(), Side::In) +
                      withWaste(writtenBytes_, parts_.back(), Side::Out) +
                      toDouble(operandBytes_ + otherMemberBytes_);
  const double left = costs.leftBehind * toDouble(leftBytes_ - discardedBytes_) +
                      costs.discarded * toDouble(discardedBytes_);
  const double bytes = costs.fusedMemory * (ends + left + 2 * evicted * toDouble(handedBytes_));
  return bytes / (device.unit.memoryBytesPerCycle * toDouble(device.computeUnits));
}

double FusedWork::cycles(const Pace& pace, const DeviceTraits& device,
                         const GpuCoefficients& costs) const {
  constexpr double kPower = 5;
  const double overlapped = std::pow(std::pow(cachedCycles(pace, device, costs), kPower) +
                                         std::pow(memoryCycles(pace, device, costs), kPower),
                                     1 / kPower);
  return launchCycles(device, costs) + costs.passHandOff * toDouble(std::ssize(parts_) - 1) +
         overlapped;
}

}  // namespace clfft
