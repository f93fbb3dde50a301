// Passes -> launches: chooses which neighbouring passes to fuse.
#pragma once

#include "plan/fusion/fusions.hpp"

namespace clfft {

struct Launches {
  std::vector<LaunchPlan> plans;
  double cycles = 0;
};

LaunchPlan launchAlone(const Pass& pass, const DeviceTraits& device);

/// Every pass must have a schedule on the device. The estimates for fused launches count
/// `fusedWeight` times.
Launches launchesFor(std::span<const Pass> passes, Overlap overlap, const DeviceTraits& device,
                     double fusedWeight = 1);

}  // namespace clfft
