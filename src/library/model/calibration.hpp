// What was measured of a device, and what planning makes of it.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "model/device_facts.hpp"

namespace clfft {

/// Whole numbers in physical units, so that a stored one outlasts changes to the cost model.
struct Calibration {
  Count memoryKilobytesPerSecond = 0;  ///< read and written, in a large copy
  Count singleKiloOpsPerSecond = 0;    ///< a multiply-add is one operation
  Count doubleKiloOpsPerSecond = 0;    ///< 0 without double precision
  Count launchNanoseconds = 0;
  Count cacheBytes = 0;  ///< of the last level; 0 if none showed
  Count localBytes = 0;  ///< the most for one group; 0 if it was not tried

  bool operator==(const Calibration&) const = default;
};

/// No more local memory is tried, or believed.
inline constexpr Count kMostCalibratedLocalBytes = 384 * kKiB;

/// Why these numbers cannot be those of the device, if they cannot.
std::optional<std::string_view> absurdityOf(const Calibration& calibration,
                                            const DeviceFacts& facts);

/// The traits for a style of kernels. A calibration, which must not be absurd, replaces the
/// estimates among them. It never lets a device fuse passes that otherwise would not.
DeviceTraits traitsFor(const DeviceFacts& facts, KernelStyle style,
                       const std::optional<Calibration>& calibration = std::nullopt);

/// The time of scattered reads within a stretch of memory.
struct ReadTime {
  Count bytes = 0;
  double seconds = 0;  ///< for each read
};

/// The size of the last cache, from the times for ever longer stretches. 0 if they show none.
Count cacheShownBy(std::span<const ReadTime> times);

}  // namespace clfft
