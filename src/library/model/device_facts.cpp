#include "model/device_facts.hpp"

#include <algorithm>

#include "model/gpu_families.hpp"

namespace clfft {
namespace {

/// Its speed of memory is that of the last cache, which no pass can exceed.
constexpr ComputeUnit kCpuCore{.waveWidth = 1, .localBytes = 512 * kKiB, .memoryBytesPerCycle = 32};

/// A virtual machine with two cores may report the cache of a whole socket, which others fill.
constexpr Count kMostCacheBytesPerCore = Count{16} << 20;

/// By the bits in a vector, which also tell how many registers there are.
std::string_view cpuFamily(Count vectorBytes) {
  if (vectorBytes >= 64) return "cpu-512";
  return vectorBytes >= 32 ? "cpu-256" : "cpu-128";
}

}  // namespace

Count lastCacheBytes(Count reported, Count secondLevel, Count thirdLevel) {
  // Intel's runtime reports one core's second level.
  return reported == 0 || reported == secondLevel ? std::max(secondLevel, thirdLevel) : reported;
}

DeviceTraits portableTraits(const DeviceFacts& facts) {
  DeviceTraits traits{.limits = facts.limits, .computeUnits = facts.computeUnits};
  if (facts.isCpu) {
    // Some CPU drivers report all of memory as local.
    traits.kind = DeviceKind::Cpu;
    traits.limits = {1, std::min(facts.limits.localBytes, 1024 * kKiB)};
    traits.vectorBytes = facts.vectorBytes;
    if (facts.cacheBytes > 0)
      traits.cacheBytes = std::min(facts.cacheBytes, facts.computeUnits * kMostCacheBytesPerCore);
    traits.unit = kCpuCore;
    if (facts.coreCacheBytes > 0) traits.unit.localBytes = facts.coreCacheBytes;
    traits.family = cpuFamily(facts.vectorBytes);
    // No CPU with vectors under 256 bits has been timed. A high cost keeps its plans to few passes.
    constexpr double kCautiousLaunchCycles = 25000;
    if (traits.family == cpuFamily(0)) traits.launchCycles = kCautiousLaunchCycles;
    return traits;
  }
  // Several drivers report groups above 256 that their compilers then refuse.
  traits.limits = {std::min<Count>(facts.limits.threads, 256),
                   std::min(facts.limits.localBytes, 64 * kKiB)};
  const GpuModel model = gpuModel(facts);
  traits.unit = model.unit;
  traits.cacheBytes = model.cacheBytes;
  traits.family = model.family;
  traits.computeUnits = model.computeUnits;
  return traits.limits.threads == 1 ? plainTraits(traits) : traits;
}

DeviceTraits fastestTraits(const DeviceFacts& facts) {
  DeviceTraits traits = portableTraits(facts);
  // A trial needs a driver that refuses what it cannot do. PoCL on CUDA aborts the process.
  if (traits.kind == DeviceKind::Cpu || facts.imitatesNvidia) return traits;
  const GpuModel model = gpuModel(facts);
  traits.promisedLimits = traits.limits;
  if (model.unreported.threads > 0) traits.limits = model.unreported;
  traits.fusionCacheBytes = model.fusionCacheBytes;
  traits.hasNvidiaCompiler = facts.nvidiaCapability > 0;
  return traits;
}

bool mayHaveUnreportedLimits(const DeviceFacts& facts) {
  return !facts.isCpu && facts.nvidiaCapability > 0 && !facts.imitatesNvidia;
}

bool buildsInParallel(const DeviceFacts& facts) {
  return facts.nvidiaCapability > 0 && !facts.imitatesNvidia;
}

bool isThreadSafe(const DeviceFacts& facts) {
  return facts.identity.find("Oclgrind") == std::string::npos;
}

DeviceTraits plainTraits(DeviceTraits traits) {
  traits.kind = DeviceKind::Cpu;
  traits.limits.threads = 1;
  traits.vectorBytes = 0;
  traits.fusionCacheBytes = 0;
  traits.hasNvidiaCompiler = false;
  return traits;
}

}  // namespace clfft
