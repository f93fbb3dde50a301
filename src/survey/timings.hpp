// A survey's rows, each with the launch that it timed.
#pragma once

#include <string>
#include <vector>

#include "model/device_traits.hpp"
#include "rows.hpp"

namespace clfft::survey {

struct Timing {
  Row row;
  LaunchPlan launch;
};

/// Throws std::runtime_error for a row whose schedule does not suit its shape, and for one that is
/// stale: the generator now writes another kernel than the one that was timed.
std::vector<Timing> timingsOf(const DeviceRows& survey);

/// log(estimated / real registers). Nothing if the row has none, or a limit has decided them.
std::optional<double> registerErrorOf(const Row& row, const LaunchPlan& launch,
                                      const DeviceTraits& device);

}  // namespace clfft::survey
