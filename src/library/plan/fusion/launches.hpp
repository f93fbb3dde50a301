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

/// A kernel takes as long to build as its passes would one after another.
inline constexpr std::size_t kMostFused = 6;

/// The launch for `count` passes from `first` on. Nothing if they cannot share one.
using LaunchOf = std::function<std::optional<RatedLaunch>(std::size_t first, std::size_t count)>;

/// The launches with the least sum of cycles, each of at most `longest` passes.
Launches cheapestDivision(std::size_t passes, std::size_t longest, const LaunchOf& launchOf);

}  // namespace clfft
