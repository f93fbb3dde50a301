// All that planning knows about a device. Tests invent these to reach every kind of plan.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "model/schedule.hpp"

namespace clfft {

/// The unit in which a GPU moves memory.
inline constexpr Count kSectorBytes = 32;

inline constexpr Count kKiB = 1024;

/// How far kernels may rely on a driver.
enum class KernelStyle {
  Fastest,   ///< may exceed the reported limits, where a trial confirms that this works
  Portable,  ///< keeps to the reported limits
  Plain,     ///< one work-item to a group, scalar, no barriers
};

/// What a work-group may use.
struct GroupLimits {
  Count threads = 256;
  Count localBytes = Count{32} * 1024;

  bool operator==(const GroupLimits&) const = default;
};

/// How a GPU rounds up the local memory that a group asks for.
struct LocalAllocation {
  Count reserved = 0;  ///< bytes that each group takes beside its own
  Count granule = 1024;
  bool powersOfTwo = false;

  /// What a group takes when it asks for `bytes`.
  [[nodiscard]] Count taken(Count bytes) const {
    const Count rounded = roundUp(std::max<Count>(bytes + reserved, 1), granule);
    return powersOfTwo ? powerOfTwoFrom(rounded) : rounded;
  }

  /// The most that a group can ask for, if it may take `share`.
  [[nodiscard]] Count mostWithin(Count share) const {
    return (powersOfTwo ? powerOfTwoFrom(share + 1) / 2 : share) / granule * granule - reserved;
  }

  bool operator==(const LocalAllocation&) const = default;
};

/// How a GPU's compiler treats registers.
enum class RegisterUse {
  Unknown,
  Reused,      ///< it reuses them well, and a short butterfly that spills still beats a convolution
  SideBySide,  ///< it keeps a butterfly's inputs and outputs side by side, and its spills are slow
};

/// The resources of a compute unit: the part of a device in which a whole work-group runs. They
/// steer the choice of schedule, never its validity.
struct ComputeUnit {
  Count waveWidth = 32;                 ///< work-items that execute together
  Count threads = 2048;                 ///< resident at once
  Count localBytes = Count{64} * 1024;  ///< shared by the resident groups; on a CPU, the L2 cache
  Count registers = Count{64} * 1024;   ///< of 32 bits, shared by the resident work-items
  Count threadRegisters = 128;          ///< the most that one work-item gets before it spills
  double memoryBytesPerCycle = 8;
  double singleOpsPerCycle = 64;
  double doubleOpsPerCycle = 4;
  double localBytesPerCycle = 128;
  LocalAllocation allocation;
  RegisterUse registerUse = RegisterUse::Unknown;
  Count groups = 32;  ///< resident at once

  bool operator==(const ComputeUnit&) const = default;
};

/// Which kind of schedule a device gets. A GPU that runs plain kernels counts as a CPU.
enum class DeviceKind { Gpu, Cpu };

struct DeviceTraits {
  DeviceKind kind = DeviceKind::Gpu;
  GroupLimits limits;
  Count vectorBytes = 0;               ///< of a SIMD register, for CPU schedules
  Count cacheBytes = Count{32} << 20;  ///< of the last level; 0 if a GPU's is not known
  Count computeUnits = 16;
  ComputeUnit unit;
  std::string_view family;  ///< devices that share the coefficients of the cost model

  /// Of the cache that all compute units share, or the least that it may have if `cacheBytes` is
  /// not known. 0 unless groups may wait for each other.
  Count fusionCacheBytes = 0;

  /// NVIDIA's own, which takes a limit on registers, and tables in its assembly language.
  bool hasNvidiaCompiler = false;

  std::optional<GroupLimits> promisedLimits;  ///< by the driver, where `limits` may exceed them

  double launchCycles = 0;  ///< if it is 0, the family's coefficient serves

  [[nodiscard]] bool mayFuse() const { return fusionCacheBytes > 0; }

  /// Several blocks pay only if the cache holds those that wait, so its size must be known.
  [[nodiscard]] bool fusesOnlyLoneBlocks() const { return cacheBytes == 0; }

  /// For portable kernels, which rely only on what OpenCL and the driver promise.
  [[nodiscard]] DeviceTraits withinPromises() const {
    DeviceTraits traits = *this;
    const auto [threads, localBytes] = promisedLimits.value_or(limits);
    traits.limits = {std::min(limits.threads, threads), std::min(limits.localBytes, localBytes)};
    traits.fusionCacheBytes = 0;
    traits.hasNvidiaCompiler = false;
    return traits;
  }

  bool operator==(const DeviceTraits&) const = default;
};

}  // namespace clfft
