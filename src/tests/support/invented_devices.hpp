// Devices that the shim makes the real one claim to be. Small ones force long plans at small sizes.
#pragma once

#include <string>
#include <vector>

#include "shim/shim.hpp"

namespace clfft::test {

struct InventedDevice {
  std::string name;
  shim::Disguise disguise;
};

inline shim::Disguise gpu(size_t groupSize, cl_ulong localBytes) {
  return {.type = CL_DEVICE_TYPE_GPU,
          .groupSize = groupSize,
          .localBytes = localBytes,
          .computeUnits = 2};
}

/// An NVIDIA GPU that fuses passes. It fails the trial of larger limits, and so stays small.
inline shim::Disguise fusingGpu(size_t groupSize, cl_ulong localBytes) {
  shim::Disguise device = gpu(groupSize, localBytes);
  device.nvidiaMajor = 9;
  device.buildableLocalBytes = localBytes;
  // Once it has optimised them, PoCL miscompiles branches with barriers.
  device.buildOptions = "-cl-opt-disable";
  return device;
}

inline shim::Disguise cpu(cl_uint floatLanes, cl_ulong localBytes) {
  return {.type = CL_DEVICE_TYPE_CPU,
          .localBytes = localBytes,
          .floatLanes = floatLanes,
          .computeUnits = 2,
          .cacheBytes = 4096};
}

/// Its cache holds a small item, so it fuses passes. Its vectors have AVX's order of lanes.
inline shim::Disguise fusingCpu() {
  shim::Disguise device = cpu(8, 4096);
  device.cacheBytes = 1 << 17;
  return device;
}

inline std::vector<InventedDevice> inventedDevices() {
  return {{"AsItIs", {}},
          {"Gpu", gpu(256, 32768)},
          {"TinyGpu", gpu(24, 1024)},
          {"GroupsOfOne", gpu(1, 2048)},
          {"WideCpu", cpu(16, 32768)},
          {"TinyCpu", cpu(4, 4096)},
          {"FusingGpu", fusingGpu(32, 1024)},
          {"FusingCpu", fusingCpu()}};
}

}  // namespace clfft::test
