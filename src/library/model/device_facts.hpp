// From what a driver reports to what planning assumes. GPUs are in gpu_families.hpp.
#pragma once

#include <cstdint>
#include <string>

#include "model/device_traits.hpp"

namespace clfft {

struct DeviceFacts {
  std::string name;
  std::string vendor;
  std::string identity;  ///< device, driver and platform: whatever a binary may depend on
  bool isCpu = false;
  bool hasDouble = false;
  Count computeUnits = 1;
  Count vectorBytes = 0;
  Count cacheBytes = 0;      ///< of a CPU's last level
  Count coreCacheBytes = 0;  ///< of its second level
  Count memoryBytes = 0;
  Count largestBuffer = 0;  ///< in bytes, as reported; some drivers grant more
  GroupLimits limits;

  // Answers to the vendors' own queries; 0 where the driver has none.
  int nvidiaCapability = 0;  ///< 90 for 9.0
  Count amdWaveWidth = 0;
  Count amdSimdsPerUnit = 0;
  Count intelEusPerSubslice = 0;
  Count intelThreadsPerEu = 0;
  Count intelSmallestSubgroup = 0;

  /// NVIDIA's queries were answered by a platform that is not NVIDIA's, such as PoCL on CUDA.
  bool imitatesNvidia = false;

  bool operator==(const DeviceFacts&) const = default;
};

/// The size of a CPU's last cache, from what its driver reports and what the system says of two
/// levels. Any of them may be 0, for unknown.
Count lastCacheBytes(Count reported, Count secondLevel, Count thirdLevel);

/// Traits within the limits that the driver reports.
DeviceTraits portableTraits(const DeviceFacts& facts);

/// Traits with what the hardware is known to allow although its driver does not say so: larger
/// limits, and fused passes. Each needs a trial. Equal to the portable traits for most devices.
DeviceTraits fastestTraits(const DeviceFacts& facts);

/// Whether the driver is known to grant more than it reports, and to refuse cleanly what it cannot.
bool mayHaveUnreportedLimits(const DeviceFacts& facts);

/// Whether the driver is known to gain from building several programs of one context at once.
/// Others take turns anyway, and some are not safe to ask.
bool buildsInParallel(const DeviceFacts& facts);

/// Whether several threads may use the device at once. Oclgrind aborts if they do.
bool isThreadSafe(const DeviceFacts& facts);

/// The same device, with one scalar work-item to a group.
DeviceTraits plainTraits(DeviceTraits traits);

}  // namespace clfft
