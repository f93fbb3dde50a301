// The registers that a GPU kernel needs, and how many of its groups a compute unit holds at once.
#pragma once

#include "model/device_traits.hpp"
#include "plan/cost/workload.hpp"

namespace clfft {

/// What a compiler tends to allocate for a work-item, which is more than it cannot do without.
double likelyRegisters(Precision precision, const Workload& work);

/// The factor by which a compiler often allocates more or less than that.
inline constexpr double kRegisterSpread = 1.15;

/// The most that a work-item of such a group can have.
Count availableRegisters(const GpuSchedule& schedule, const ComputeUnit& unit);

/// The most that it can have if a compute unit is to hold this many such groups.
Count registersWith(Count groups, const GpuSchedule& schedule, const ComputeUnit& unit);

/// Whether a work-item has too few registers, and a smaller task would have avoided that.
bool spillsNeedlessly(Precision precision, const GpuSchedule& schedule, const Workload& work,
                      const ComputeUnit& unit);

/// Whether a work-item can compute a butterfly of this prime size without spilling registers.
bool butterflyFits(Precision precision, Count prime, const ComputeUnit& unit);

/// How many groups a compute unit has the local memory for.
Count groupsByLocalMemory(Count tileBytes, const ComputeUnit& unit);

/// How many groups a compute unit holds at once, unless the compiler takes unusually many
/// registers.
Count residentGroups(Precision precision, const GpuSchedule& schedule, const Workload& work,
                     const ComputeUnit& unit);

/// The harmonic mean of that over the registers that a compiler may take.
double expectedGroups(Precision precision, const GpuSchedule& schedule, const Workload& work,
                      const ComputeUnit& unit);

/// The size to which padding may grow a tile without crowding out groups. `otherBytes` is the rest
/// of the group's local memory.
Count paddedBytes(Precision precision, const GpuSchedule& schedule, const Workload& work,
                  Count otherBytes, const ComputeUnit& unit);

}  // namespace clfft
