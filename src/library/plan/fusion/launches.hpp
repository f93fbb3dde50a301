// Passes -> launches: chooses which neighbouring passes to fuse.
#pragma once

#include <functional>
#include <limits>

#include "plan/fusion/fusions.hpp"

namespace clfft {

inline constexpr double kUnfused = std::numeric_limits<double>::infinity();

struct Launches {
  std::vector<LaunchPlan> plans;
  double cycles = 0;
};

/// Every pass must have a schedule on the device. The estimates for fused launches count
/// `fusedWeight` times, so with kUnfused there are none.
Launches launchesFor(std::span<const Pass> passes, const Demands& demands, Ratings& ratings,
                     double fusedWeight = 1);

/// A kernel takes as long to build as its passes would one after another.
inline constexpr std::size_t kMostFused = 6;

/// The launch for `count` passes from `first` on. Nothing if they cannot share one.
using LaunchOf = std::function<std::optional<RatedLaunch>(std::size_t first, std::size_t count)>;

/// The launches with the least sum of cycles, each of at most `longest` passes.
Launches cheapestDivision(std::size_t passes, std::size_t longest, const LaunchOf& launchOf);

}  // namespace clfft
