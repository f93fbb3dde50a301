// All that the planner and the generator make of a request. The disk cache keeps it, so that a
// later process needs neither.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "codegen/kernel.hpp"
#include "model/demands.hpp"
#include "model/device_traits.hpp"

namespace clfft {

struct Blueprint {
  std::vector<LaunchPlan> launches;
  std::vector<std::optional<KernelSource>> sources;  ///< one for each launch, where it was needed
  Count scratchBytes = 0;
  std::optional<FilterSpectrum> spectrum;
};

/// A digest of the planner's and the generator's own source, made by the build.
std::string_view plannerDigest();

/// `tuning` is the text of the device's table.
std::string blueprintKey(const Request& request, const DeviceTraits& device,
                         std::string_view tuning);

std::string encodeBlueprint(const Blueprint& blueprint);

/// Nothing if the bytes are not those of a blueprint.
std::optional<Blueprint> decodeBlueprint(std::string_view bytes);

}  // namespace clfft
