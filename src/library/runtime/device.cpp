#include "runtime/device.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "model/text.hpp"
#include "opencl/program.hpp"
#include "runtime/disk_cache.hpp"
#include "runtime/sha256.hpp"
#include "runtime/shared_cache.hpp"
#include "runtime/system.hpp"

namespace clfft {
namespace {

// From the cl_nv_device_attribute_query extension.
constexpr cl_device_info kNvidiaCapabilityMajor = 0x4000;
constexpr cl_device_info kNvidiaCapabilityMinor = 0x4001;
// From cl_amd_device_attribute_query.
constexpr cl_device_info kAmdSimdsPerUnit = 0x4040;
constexpr cl_device_info kAmdWaveWidth = 0x4043;
// From cl_intel_required_subgroup_size and cl_intel_device_attribute_query.
constexpr cl_device_info kIntelSubgroupSizes = 0x4108;
constexpr cl_device_info kIntelEusPerSubslice = 0x4254;
constexpr cl_device_info kIntelThreadsPerEu = 0x4255;

std::string buildOptions(const KernelSource& kernel, cl_device_id device) {
  // Some drivers print a count of warnings, and users' callbacks are allowed to have them.
  std::string options = "-w";
  if ((kernel.registerLimit || kernel.logsRegisters) &&
      hasExtension(device, "cl_nv_compiler_options")) {
    if (kernel.registerLimit) options += concat(" -cl-nv-maxrregcount=", *kernel.registerLimit);
    if (kernel.logsRegisters) options += " -cl-nv-verbose";
  }
  return options;
}

template <class T>
Count queryCount(cl_device_id device, cl_device_info name) {
  return static_cast<Count>(std::min<cl_ulong>(query<T>(device, name), kUnbounded));
}

/// A vendor's query only refines the model, so a driver that refuses it is no error.
Count vendorCount(cl_device_id device, cl_device_info name) {
  cl_uint count = 0;
  return clGetDeviceInfo(device, name, sizeof count, &count, nullptr) == CL_SUCCESS ? count : 0;
}

Count smallestIntelSubgroup(cl_device_id device) {
  const auto sizes = queryList<size_t>(device, kIntelSubgroupSizes);
  return sizes.empty() ? 0 : static_cast<Count>(*std::min_element(sizes.begin(), sizes.end()));
}

ProgramHandle buildFromBinary(cl_context context, cl_device_id device, const std::string& binary,
                              const std::string& options) {
  // NOLINTNEXTLINE(*-reinterpret-cast): any object may be read as bytes
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const size_t size = binary.size();
  ProgramHandle program =
      ProgramHandle::create("clCreateProgramWithBinary", clCreateProgramWithBinary, context, 1U,
                            &device, &size, &bytes, nullptr);
  build(program.get(), device, options.c_str());
  return program;
}

/// By their keys in the disk cache. Never destroyed, as the library works during exit.
SharedCache<std::string, const KernelInUse>& kernelsInUse() {
  using Cache = SharedCache<std::string, const KernelInUse>;
  alignas(Cache) static std::array<std::byte, sizeof(Cache)> storage;
  static auto* const cache = new (storage.data()) Cache({});
  return *cache;
}

/// Before version 5. The platform's version reads "OpenCL 3.0 PoCL 3.1+debian", and had "pocl"
/// before that.
bool isOldPocl(std::string_view identity) {
  constexpr std::array kNames{" pocl ", " PoCL 2.", " PoCL 3.", " PoCL 4."};
  return std::any_of(kNames.begin(), kNames.end(),
                     [&](const char* name) { return identity.find(name) != std::string::npos; });
}

/// A program has a binary for each device of its context, whichever it was built for.
std::string binaryOf(cl_program program, cl_device_id device) {
  const auto devices = queryList<cl_device_id>(program, CL_PROGRAM_DEVICES);
  const auto sizes = queryList<size_t>(program, CL_PROGRAM_BINARY_SIZES);
  std::vector<std::string> binaries(std::max(devices.size(), sizes.size()));
  std::vector<char*> starts;
  for (std::size_t i = 0; i < binaries.size(); ++i) {
    binaries[i].resize(i < sizes.size() ? sizes[i] : 0);
    starts.push_back(binaries[i].data());
  }
  getInfo(program, CL_PROGRAM_BINARIES, starts.size() * sizeof(char*), starts.data(), nullptr);
  // Some drivers list only the devices that have a binary, so position alone does not find ours.
  std::erase(binaries, "");
  const bool listed = std::find(devices.begin(), devices.end(), device) != devices.end();
  return listed && binaries.size() == 1 ? binaries.front() : "";
}

}  // namespace

DeviceFacts queryFacts(cl_device_id device) {
  const std::string extensions = queryText(device, CL_DEVICE_EXTENSIONS);
  const auto has = [&](std::string_view name) {
    return extensions.find(name) != std::string::npos;
  };
  auto* const platform = query<cl_platform_id>(device, CL_DEVICE_PLATFORM);
  const auto type = query<cl_device_type>(device, CL_DEVICE_TYPE);
  const auto axisLimits = queryList<size_t>(device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  const auto floatLanes = query<cl_uint>(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);

  DeviceFacts facts;
  facts.name = queryText(device, CL_DEVICE_NAME);
  facts.vendor = queryText(device, CL_DEVICE_VENDOR);
  facts.identity =
      join(std::vector{facts.name, facts.vendor, queryText(device, CL_DEVICE_VERSION),
                       queryText(device, CL_DRIVER_VERSION), queryText(platform, CL_PLATFORM_NAME),
                       queryText(platform, CL_PLATFORM_VERSION)},
           "\n");
  facts.isCpu = (type & CL_DEVICE_TYPE_CPU) != 0 && (type & CL_DEVICE_TYPE_GPU) == 0;
  facts.hasDouble = has("cl_khr_fp64") || has("cl_amd_fp64");
  facts.computeUnits = std::max<Count>(queryCount<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
  facts.vectorBytes = scalarBytes(Precision::Single) * std::bit_floor(floatLanes);
  if (facts.isCpu) {
    const CacheSizes caches = processorCaches();
    facts.coreCacheBytes = caches.secondLevelBytes;
    facts.cacheBytes = lastCacheBytes(queryCount<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
                                      caches.secondLevelBytes, caches.thirdLevelBytes);
  }
  // A 32-bit process cannot name a larger size, however much the device has.
  facts.memoryBytes = static_cast<Count>(
      std::min<cl_ulong>(queryCount<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE), SIZE_MAX));
  facts.largestBuffer =
      std::min(facts.memoryBytes, queryCount<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
  facts.limits.localBytes = queryCount<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
  facts.limits.threads =
      std::clamp<Count>(queryCount<size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE), 1,
                        std::max<Count>(static_cast<Count>(axisLimits.at(0)), 1));
  if (has("cl_nv_device_attribute_query")) {
    facts.nvidiaCapability = static_cast<int>(10 * query<cl_uint>(device, kNvidiaCapabilityMajor) +
                                              query<cl_uint>(device, kNvidiaCapabilityMinor));
    facts.imitatesNvidia = !queryText(platform, CL_PLATFORM_NAME).starts_with("NVIDIA");
  }
  if (facts.isCpu) return facts;
  if (has("cl_amd_device_attribute_query")) {
    facts.amdWaveWidth = vendorCount(device, kAmdWaveWidth);
    facts.amdSimdsPerUnit = vendorCount(device, kAmdSimdsPerUnit);
  }
  if (has("cl_intel_device_attribute_query")) {
    facts.intelEusPerSubslice = vendorCount(device, kIntelEusPerSubslice);
    facts.intelThreadsPerEu = vendorCount(device, kIntelThreadsPerEu);
  }
  if (has("cl_intel_required_subgroup_size"))
    facts.intelSmallestSubgroup = smallestIntelSubgroup(device);
  return facts;
}

Device::Device(cl_context context, cl_device_id id)
    : context_(ContextHandle::retain(context)),
      id_(DeviceHandle::retain(id)),
      facts_(queryFacts(id)),
      isOldPocl_(isOldPocl(facts_.identity)) {}

bool Device::grants(Count bytes) const {
  if (bytes > facts_.memoryBytes || !std::in_range<std::size_t>(bytes)) return false;
  if (bytes <= facts_.largestBuffer) return true;
  // NVIDIA's driver reports a quarter of the memory, and grants all of it.
  return static_cast<bool>(BufferHandle(clCreateBuffer(
      context(), CL_MEM_READ_WRITE, static_cast<std::size_t>(bytes), nullptr, nullptr)));
}

void Device::requireBuffer(Count bytes, cl_int status, std::string_view need) const {
  if (grants(bytes)) return;
  throw Error(status, concat(need, bytes == kUnbounded ? " more than " : " ", bytes,
                             " bytes, and the device has ", facts_.memoryBytes,
                             ", of which one buffer may take ", facts_.largestBuffer));
}

BuiltProgram Device::program(const KernelSource& kernel, const Environment& environment,
                             const Complete& complete) const {
  const std::string options = buildOptions(kernel, id());
  const std::string key = sha256(concat(facts_.identity, "\n", options, "\n", kernel.text));
  if (!isOldPocl_) return findOrBuild(kernel, options, key, environment, complete, true);

  // Old PoCLs abort if a kernel's binary is fetched while it runs, in any context. So only the
  // first thread to want a kernel stores it, and the others wait for that.
  std::optional<BuiltProgram> built;
  const std::shared_ptr<const KernelInUse> use = kernelsInUse().get(key, [&] {
    built = findOrBuild(kernel, options, key, environment, complete, true);
    return std::make_shared<const KernelInUse>();
  });
  if (!built) built = findOrBuild(kernel, options, key, environment, complete, false);
  built->use = use;
  return std::move(*built);
}

BuiltProgram Device::findOrBuild(const KernelSource& kernel, const std::string& options,
                                 const std::string& key, const Environment& environment,
                                 const Complete& complete, bool mayStore) const {
  // A callback that includes a file could change without its text changing.
  const DiskCache cache(environment);
  const bool isCacheable = cache.enabled() && kernel.text.find("include") == std::string::npos;
  BuiltProgram built;
  if (const std::optional<std::string> binary = isCacheable ? cache.find(key) : std::nullopt) {
    try {
      ProgramHandle cached = buildFromBinary(context(), id(), *binary, options);
      createKernel(cached.get(), kernel.name);
      built = {std::move(cached), true};
    } catch (const Error& error) {
      environment.log(concat("the driver refused cache entry ", key, ": ", error.what()));
    }
  }
  if (!built.wasCached)
    built.handle = buildFromSource(context(), id(), kernel.text, options.c_str());

  const bool stores = isCacheable && mayStore && !built.wasCached;
  if (isOldPocl_ && complete) complete(built.handle.get());
  if (!stores) return built;
  try {
    if (!isOldPocl_ && complete) complete(built.handle.get());
    cache.store(key, binaryOf(built.handle.get(), id()));
  } catch (const Error& error) {
    environment.log(concat("cannot cache ", kernel.name, ": ", error.what()));
  }
  return built;
}

void forgetKernelsInUse() {
  kernelsInUse().clear();
}

}  // namespace clfft
