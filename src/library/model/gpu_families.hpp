// What is known of each family of GPUs beyond what OpenCL's standard queries tell.
#pragma once

#include "model/device_facts.hpp"

namespace clfft {

struct GpuModel {
  std::string_view family;
  ComputeUnit unit;
  Count computeUnits = 1;      ///< how many of `unit`; a driver may count smaller parts
  GroupLimits unreported;      ///< see fastestTraits(); 0 threads if none are known
  Count cacheBytes = 0;        ///< of the last level; 0 if it is not known
  Count fusionCacheBytes = 0;  ///< see DeviceTraits
  bool wasTimed = false;  ///< the coefficients of the cost model were fitted to this very `unit`
};

/// A GPU of no known family gets a middling model.
GpuModel gpuModel(const DeviceFacts& facts);

}  // namespace clfft
