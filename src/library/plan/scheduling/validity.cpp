#include "plan/scheduling/validity.hpp"

#include <algorithm>

#include "plan/scheduling/radices.hpp"

namespace clfft {
namespace {

/// The most points in one work-item of a GPU. Only a prime butterfly may have more.
constexpr Count kMostPoints = 40;

/// Some compilers add a little local memory of their own.
constexpr Count kHeadroom = 16;

Fault faultOfOwn(const Pass& pass, const GpuSchedule& schedule, const WorkCounter& counter,
                 const DeviceTraits& device) {
  if (device.kind != DeviceKind::Gpu) return "the device takes serial schedules";
  if (schedule.threads > device.limits.threads) return "the device allows fewer threads";
  if (schedule.threads < fewestThreads(counter.phases(), schedule.lines) ||
      counter.withWorkItems({}, schedule).arithmetic > kMostOperations) {
    return "the threads are too few for the tile";
  }
  if (schedule.alignsLines && pass.innerLoops().size() < 2)
    return "there are no rows to align tiles with";
  if (schedule.splitExchange && schedule.stagedStore && counter.access(Side::Out).scatters)
    return "a scattering store cannot be staged through a split exchange";
  return std::nullopt;
}

Fault faultOfOwn(const Pass& pass, const CpuSchedule& schedule, const WorkCounter& counter,
                 const DeviceTraits& device) {
  if (device.kind != DeviceKind::Cpu) return "the device takes threaded schedules";
  if (std::any_of(pass.steps.begin(), pass.steps.end(), needsGpuSchedule))
    return "the pass has a step that only a threaded schedule can run";
  const Count lanes = schedule.lanes;
  if (lanes != powerOfTwoFrom(lanes) || lanes > (device.vectorBytes == 0 ? 1 : kMostLanes))
    return "the device has no vectors of that many lanes";
  if (schedule.lines % lanes != 0) return "the lanes do not divide the lines";
  if (!schedule.alignsLines) return "serial tiles must be aligned";
  const auto lacksStaging = [&](Side side, bool staged) {
    return lanes > 1 && !staged && !maySkipStaging(pass, counter, side);
  };
  if (lacksStaging(Side::In, schedule.stagedLoad) || lacksStaging(Side::Out, schedule.stagedStore))
    return "vectors of these lines need a staged load or a staged store";
  return std::nullopt;
}

Fault faultOfFixed(const FixedKernel& kernel, Precision precision, const Schedule& schedule,
                   const DeviceTraits& device) {
  if (!std::holds_alternative<GpuSchedule>(schedule) || tilingOf(schedule).lines != 1)
    return "a fixed kernel takes a threaded schedule of one line";
  if (groupSize(schedule) > device.limits.threads) return "the device allows fewer threads";
  if (kernel.localScalars * scalarBytes(precision) > device.limits.localBytes - kHeadroom)
    return "the kernel does not fit in local memory";
  return std::nullopt;
}

}  // namespace

Fault faultOf(const Pass& pass, const Schedule& schedule, const DeviceTraits& device) {
  if (pass.kernel) return faultOfFixed(*pass.kernel, pass.precision, schedule, device);
  const Tiling& tiling = tilingOf(schedule);
  if (!areRadicesOf(pass, tiling.radices)) return "the radices do not make up the transforms";
  if (tiling.twiddleBase < 2) return "the twiddle base is below 2";
  if (tiling.lines < 1 || tiling.lines > (pass.innerLoops().empty() ? 1 : kMostLines))
    return "a tile cannot have that many lines";
  return faultOf(pass, schedule, WorkCounter(pass, schedule), device);
}

Fault faultOf(const Pass& pass, const Schedule& schedule, const WorkCounter& counter,
              const DeviceTraits& device) {
  if (counter.phases().size() == 1 &&
      transposes(counter.access(Side::In), counter.access(Side::Out)))
    return "a transposition needs a staged load or store";
  return std::visit(
      [&](const auto& own) -> Fault {
        if (const Fault fault = faultOfOwn(pass, own, counter, device)) return fault;
        if (counter.localBytes(own) <= tileByteLimit(pass, own, device)) return std::nullopt;
        return "the tile does not fit in local memory";
      },
      schedule);
}

Count widestLanes(Precision precision, const DeviceTraits& device) {
  return std::clamp<Count>(device.vectorBytes / scalarBytes(precision), 1, kMostLanes);
}

Count largestTile(Precision precision, const DeviceTraits& device) {
  const Count localBytes = device.limits.localBytes;
  const Count exchanged =
      device.kind == DeviceKind::Cpu
          ? localBytes / complexBytes(precision)
          : std::min(localBytes / scalarBytes(precision), device.limits.threads * kMostPoints);
  return std::max(exchanged, kLargestButterflyPrime);  // a single butterfly needs no local memory
}

Count tileByteLimit(const Pass& pass, const Tiling& tiling, const DeviceTraits& device) {
  return device.limits.localBytes - kHeadroom - callbackLocalBytes(pass) -
         savedLocalBytes(pass, tiling);
}

Count tileByteLimit(std::span<const ScheduledPass> passes, const DeviceTraits& device) {
  Count ofCallbacks = 0;
  Count saved = 0;
  for (const auto& [pass, schedule] : passes) {
    ofCallbacks = std::max(ofCallbacks, callbackLocalBytes(pass));
    saved = std::max(saved, savedLocalBytes(pass, tilingOf(schedule)));
  }
  return device.limits.localBytes - kHeadroom - ofCallbacks - saved;
}

Count fewestThreads(const std::vector<Phase>& phases, Count lines) {
  Count points = kMostPoints;
  for (const Phase& phase : phases) points = std::max(points, phase.taskSize);
  Count fewest = 1;
  for (const Phase& phase : phases)
    fewest = std::max(fewest, ceilDiv(product(phase.tasks) * lines, points / phase.taskSize));
  return fewest;
}

bool maySkipStaging(const Pass& pass, const WorkCounter& counter, Side side) {
  const Access& access = counter.access(side);
  if (access.throughAccessor || std::abs(access.lineStride) != pass.view(side).elementStride())
    return false;
  // Stores to distant rows hold up that arithmetic, which then takes longer than a pass of its own.
  if (side == Side::Out && endsInLongArithmetic(pass)) return false;
  // The butterflies at that end must find every one of their elements in the view.
  const Phase& phase = side == Side::In ? counter.phases().front() : counter.phases().back();
  const auto* stage = std::get_if<Stage>(side == Side::In ? phase.opening() : phase.closing());
  return stage != nullptr &&
         (side == Side::In ? phase.before : phase.after)[stage->axis] == stage->length;
}

bool transposes(const Access& in, const Access& out) {
  return in.order != out.order;
}

}  // namespace clfft
