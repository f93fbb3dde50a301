#include "model/calibration.hpp"

#include <algorithm>
#include <iterator>
#include <vector>

#include "model/gpu_families.hpp"

namespace clfft {
namespace {

/// No GPU is further from its family's estimate than this factor. Beyond it, one term of the cost
/// model would drown the others that decide between schedules.
constexpr double kMostSurprise = 64;

constexpr double kLeastLaunchCycles = 500;
constexpr double kMostLaunchCycles = 1e6;

void replaceEstimate(double& estimate, double measured) {
  estimate = std::clamp(measured, estimate / kMostSurprise, estimate * kMostSurprise);
}

/// Drivers' reports of their clocks are unreliable, and the cost model needs only ratios. So a
/// cycle is the time in which a compute unit does its `singleOpsPerCycle`.
void takeRates(DeviceTraits& traits, const Calibration& calibration) {
  ComputeUnit& unit = traits.unit;
  const double kiloCycles = toDouble(calibration.singleKiloOpsPerSecond) / unit.singleOpsPerCycle;
  replaceEstimate(unit.memoryBytesPerCycle,
                  toDouble(calibration.memoryKilobytesPerSecond) / kiloCycles);
  if (calibration.doubleKiloOpsPerSecond > 0)
    replaceEstimate(unit.doubleOpsPerCycle,
                    toDouble(calibration.doubleKiloOpsPerSecond) / kiloCycles);
  const double gigahertz = kiloCycles / toDouble(traits.computeUnits) * 1e-6;
  traits.launchCycles = std::clamp(toDouble(calibration.launchNanoseconds) * gigahertz,
                                   kLeastLaunchCycles, kMostLaunchCycles);
}

void takeLocalMemory(DeviceTraits& traits, Count bytes, const DeviceFacts& facts,
                     KernelStyle style) {
  if (bytes == 0) return;
  Count& limit = traits.limits.localBytes;
  if (bytes > facts.limits.localBytes) {
    if (style == KernelStyle::Fastest) limit = bytes;
    // NVIDIA's compute units have at most this much more than one group gets.
    bytes += 4 * kKiB;
  } else if (bytes < portableTraits(facts).limits.localBytes) {
    limit = bytes;
  }
  traits.unit.localBytes = std::max(traits.unit.localBytes, bytes);
}

DeviceTraits calibrated(DeviceTraits traits, const Calibration& calibration,
                        const DeviceFacts& facts, KernelStyle style) {
  // A CPU's rates are in its family's fitted coefficients, and its system knows its caches better.
  if (facts.isCpu) {
    if (facts.cacheBytes > 0) return traits;
    DeviceFacts completed = facts;
    completed.cacheBytes = calibration.cacheBytes;
    return portableTraits(completed);
  }
  if (gpuModel(facts).wasTimed || traits.kind != DeviceKind::Gpu) return traits;
  takeRates(traits, calibration);
  takeLocalMemory(traits, calibration.localBytes, facts, style);
  if (calibration.cacheBytes > 0) {
    traits.cacheBytes = calibration.cacheBytes;
    if (traits.mayFuse()) traits.fusionCacheBytes = calibration.cacheBytes;
  }
  return traits;
}

}  // namespace

std::optional<std::string_view> absurdityOf(const Calibration& calibration,
                                            const DeviceFacts& facts) {
  const auto outside = [](Count value, Count least, Count most) {
    return value < least || value > most;
  };
  const auto& [memory, single, doubles, launch, cache, local] = calibration;
  // The lower bounds leave room for a simulator.
  if (outside(single, 1, 10'000'000'000'000)) return "its rate of single precision is out of range";
  if (outside(memory, std::max<Count>(single / 10'000, 1), 1000 * single))
    return "its rate of memory is out of all proportion to that of arithmetic";
  if (doubles != 0 && outside(doubles, single / 10'000, 10 * single))
    return "its rate of double precision is out of all proportion to that of single";
  if (outside(launch, 10, 1'000'000'000)) return "its launch is not between 10 ns and 1 s";
  if (cache != 0 && outside(cache, 16 * kKiB, std::min(facts.memoryBytes, Count{1} << 30)))
    return "its cache is under 16 KiB, over 1 GiB, or larger than the memory";
  const Count mostLocal = mayHaveUnreportedLimits(facts)
                              ? std::max(kMostCalibratedLocalBytes, facts.limits.localBytes)
                              : facts.limits.localBytes;
  if (local != 0 && outside(local, portableTraits(facts).limits.localBytes / 2, mostLocal))
    return "its local memory is too far from what the device reports";
  return std::nullopt;
}

DeviceTraits traitsFor(const DeviceFacts& facts, KernelStyle style,
                       const std::optional<Calibration>& calibration) {
  if (style == KernelStyle::Plain) return plainTraits(portableTraits(facts));
  const DeviceTraits traits =
      style == KernelStyle::Fastest ? fastestTraits(facts) : portableTraits(facts);
  return calibration ? calibrated(traits, *calibration, facts, style) : traits;
}

Count cacheShownBy(std::span<const ReadTime> times) {
  // Other work only ever slows reads, and a longer stretch is never truly faster.
  std::vector<ReadTime> clean(times.begin(), times.end());
  for (std::size_t i = clean.size(); i-- > 1;)
    clean[i - 1].seconds = std::min(clean[i - 1].seconds, clean[i].seconds);

  // The last cache ends in the last steep rise. Slow rises come from the tables of pages.
  constexpr double kSteep = 1.4;
  const auto doubled = [&](const ReadTime& from) {
    return std::find_if(clean.begin(), clean.end(),
                        [&](const ReadTime& each) { return each.bytes >= 2 * from.bytes; });
  };
  const auto riseFrom = [&](const ReadTime& from) {
    const auto to = doubled(from);
    return to == clean.end() ? 0 : to->seconds / from.seconds;
  };
  auto foot = std::find_if(clean.rbegin(), clean.rend(),
                           [&](const ReadTime& each) { return riseFrom(each) >= kSteep; });
  if (foot == clean.rend()) return 0;
  while (std::next(foot) != clean.rend() && riseFrom(*std::next(foot)) > riseFrom(*foot)) ++foot;

  // Where half of the reads miss.
  const double halfway = (foot->seconds + doubled(*foot)->seconds) / 2;
  const auto above = std::find_if(clean.begin(), clean.end(),
                                  [&](const ReadTime& each) { return each.seconds >= halfway; });
  const auto below = std::prev(above);
  const double share = (halfway - below->seconds) / (above->seconds - below->seconds);
  return below->bytes + static_cast<Count>(share * toDouble(above->bytes - below->bytes));
}

}  // namespace clfft
