// Devices as their drivers report them, so that tests can plan for them without a driver.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "model/device_facts.hpp"

namespace clfft::test {

struct KnownGpu {
  std::string name;  ///< for AMD's and Intel's, what the vendor's compiler calls it
  DeviceFacts facts;
};

inline DeviceFacts amdGpu(const char* name, Count units, Count waveWidth) {
  return {.name = name,
          .vendor = "Advanced Micro Devices, Inc.",
          .hasDouble = true,
          .computeUnits = units,
          .limits = {256, 65536},
          .amdWaveWidth = waveWidth,
          .amdSimdsPerUnit = 4};
}

inline DeviceFacts intelGpu(Count eus, Count eusPerSubslice, Count threadsPerEu, bool hasDouble) {
  return {.name = "Intel(R) Graphics",
          .vendor = "Intel(R) Corporation",
          .hasDouble = hasDouble,
          .computeUnits = eus,
          .limits = {256, 65536},
          .intelEusPerSubslice = eusPerSubslice,
          .intelThreadsPerEu = threadsPerEu,
          .intelSmallestSubgroup = 8};
}

inline std::vector<KnownGpu> knownGpus() {
  return {
      {"nvidia", {.vendor = "NVIDIA", .computeUnits = 20, .limits = {1024, 49152}}},
      {"gfx906", amdGpu("gfx906:sramecc+:xnack-", 60, 64)},
      {"gfx90a", amdGpu("gfx90a:sramecc+:xnack-", 104, 64)},
      {"gfx1030", amdGpu("gfx1030", 36, 32)},
      {"gfx1100", amdGpu("gfx1100", 48, 32)},
      {"skl", intelGpu(24, 8, 7, true)},
      {"tgllp", intelGpu(96, 16, 7, false)},
      {"dg2-g10", intelGpu(512, 16, 8, false)},
      {"apple", {.vendor = "Apple", .computeUnits = 20, .limits = {256, 32768}}},
      {"mali", {.name = "Mali-G78", .vendor = "ARM", .computeUnits = 20, .limits = {512, 32768}}},
      {"midgard",
       {.name = "Mali-T860", .vendor = "ARM", .computeUnits = 4, .limits = {256, 32768}}},
      {"adreno", {.vendor = "QUALCOMM", .computeUnits = 2, .limits = {1024, 32768}}}};
}

inline DeviceFacts knownGpu(const std::string& name) {
  for (const KnownGpu& gpu : knownGpus()) {
    if (gpu.name == name) return gpu.facts;
  }
  throw std::invalid_argument("there is no GPU called " + name);
}

inline DeviceTraits gpuOf(const std::string& name) {
  return portableTraits(knownGpu(name));
}

inline DeviceTraits hopper() {
  return fastestTraits(
      {.vendor = "NVIDIA", .computeUnits = 132, .limits = {1024, 49152}, .nvidiaCapability = 90});
}

inline DeviceTraits avx2Cpu() {
  return portableTraits(
      {.isCpu = true, .computeUnits = 8, .vectorBytes = 32, .limits = {4096, 1 << 19}});
}

inline DeviceTraits avx512Cpu() {
  return portableTraits({.isCpu = true, .vectorBytes = 64, .limits = {1, 32768}});
}

struct DeviceFamily {
  std::string name;
  DeviceTraits traits;
};

inline std::vector<DeviceFamily> deviceFamilies() {
  std::vector<DeviceFamily> families{{"hopper", hopper()},
                                     {"avx2", avx2Cpu()},
                                     {"avx512", avx512Cpu()},
                                     {"plain", portableTraits({.limits = {1, 16384}})},
                                     {"tiny", portableTraits({.limits = {2, 1024}})}};
  // The other known GPUs are larger or smaller members of these families.
  for (const char* gpu :
       {"nvidia", "gfx906", "gfx90a", "gfx1030", "tgllp", "apple", "mali", "midgard", "adreno"})
    families.push_back({gpu, gpuOf(gpu)});
  return families;
}

/// All of them if there is no name.
inline std::vector<DeviceFamily> familiesNamed(const std::vector<std::string>& names) {
  const std::vector<DeviceFamily> all = deviceFamilies();
  std::vector<DeviceFamily> chosen;
  for (const std::string& name : names) {
    const auto family = std::find_if(all.begin(), all.end(),
                                     [&](const DeviceFamily& each) { return each.name == name; });
    if (family == all.end()) {
      std::string message = name + " is not one of the families";
      for (const DeviceFamily& each : all) message.append(" ").append(each.name);
      throw std::invalid_argument(message);
    }
    chosen.push_back(*family);
  }
  return names.empty() ? all : chosen;
}

}  // namespace clfft::test
