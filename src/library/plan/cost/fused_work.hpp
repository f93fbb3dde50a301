// The estimate for a launch of several passes.
#pragma once

#include <cmath>

#include "model/launch_plan.hpp"
#include "plan/cost/cost_model.hpp"

namespace clfft {

/// The counts of a fused launch, which serve any pace and any coefficients.
class FusedWork {
 public:
  FusedWork(std::span<const ScheduledPass> passes, const DeviceTraits& device);

  [[nodiscard]] Count residentGroups() const { return std::lround(resident_); }

  /// With the launch itself.
  [[nodiscard]] double cycles(const Pace& pace, const DeviceTraits& device,
                              const GpuCoefficients& costs) const;

 private:
  struct Part {
    Pass rated;
    GpuSchedule schedule;
    Workload work;
    double share = 1;  ///< the pass's lines over those of `rated`
  };

  [[nodiscard]] double cachedCycles(const Pace& pace, const DeviceTraits& device,
                                    const GpuCoefficients& costs) const;
  [[nodiscard]] double memoryCycles(const Pace& pace, const DeviceTraits& device,
                                    const GpuCoefficients& costs) const;

  std::vector<Part> parts_;
  Count blocks_;
  double resident_;
  Count operations_ = 0;    ///< of one work-item in each pass
  Count factorBytes_ = 0;   ///< of filters and the like, which each item reads again
  Count readBytes_ = 0;     ///< by the first pass
  Count writtenBytes_ = 0;  ///< by the last one
  Count operandBytes_ = 0;
  Count otherMemberBytes_ = 0;  ///< of a stack, that come from memory and crowd the cache too
  Count handedBytes_ = 0;       ///< that the other passes write
  Count leftBytes_ = 0;         ///< of those, what the last pass does not overwrite
  Count discardedBytes_ = 0;    ///< of those, what the next pass discards
};

}  // namespace clfft
