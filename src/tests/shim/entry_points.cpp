// The OpenCL functions that the shim stands in for: all that the project calls, but for
// clReleaseDevice. That and clEnqueueUnmapMemObject only give something back, and never fail here.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
#include <CL/cl.h>
#pragma GCC visibility pop

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <memory>
#include <span>
#include <tuple>

#include "shim/ledger.hpp"
#include "shim/system.hpp"

// NOLINTNEXTLINE(cppcoreguidelines-macro-usage): it needs the name as text and as a type
#define NEXT(function) next<decltype(function), __LINE__>(#function)

namespace {

using shim::Disguise;
using shim::DriverCall;
using shim::Ledger;

constexpr cl_int kInjected = CL_OUT_OF_RESOURCES;

template <class Function, int Line>
Function* next(const char* name) {
  static auto* const function = std::bit_cast<Function*>(shim::loaderFunction(name));
  return function;
}

Ledger& ledger() {
  return Ledger::instance();
}

Disguise currentDisguise() {
  return ledger().locked([](Ledger& state) { return state.disguise; });
}

void count(size_t shim::Tally::*counter, size_t amount = 1) {
  ledger().locked([&](Ledger& state) { state.tally.*counter += amount; });
}

template <class Function, class... Arguments>
cl_int forward(Function* function, Arguments... arguments) {
  const DriverCall call;
  return ledger().admit() ? function(arguments...) : kInjected;
}

template <class Function, class... Arguments>
auto create(const void* parent, cl_int* status, Function* function, Arguments... arguments) {
  const DriverCall call;
  if (status != nullptr) *status = kInjected;
  auto* const object = ledger().admit() ? function(arguments..., status) : nullptr;
  ledger().created(object, parent);
  return object;
}

template <class Function, class... Arguments>
cl_int enqueue(cl_event* event, Function* function, cl_command_queue queue,
               Arguments... arguments) {
  const DriverCall call;
  const cl_int status = forward(function, queue, arguments..., event);
  if (status == CL_SUCCESS && event != nullptr) ledger().created(*event, queue, true);
  return status;
}

template <class Function, class Object>
cl_int retain(Function* function, Object object) {
  const cl_int status = forward(function, object);
  if (status == CL_SUCCESS) ledger().retained(object);
  return status;
}

template <class Function, class Object>
cl_int release(Function* function, Object object) {
  const DriverCall call;
  ledger().released(object);
  return function(object);
}

/// Where a query's answer goes.
struct Answer {
  size_t size;
  void* value;
  size_t* needed;

  [[nodiscard]] cl_int bytes(const void* data, size_t count) const {
    if (needed != nullptr) *needed = count;
    if (value != nullptr && size < count) return CL_INVALID_VALUE;
    if (value != nullptr) std::memcpy(value, data, count);
    return CL_SUCCESS;
  }
  template <class T>
  cl_int operator()(const T& number) const {
    return bytes(&number, sizeof number);
  }
  cl_int operator()(const std::string& text) const { return bytes(text.c_str(), text.size() + 1); }
};

struct BufferLimit {
  size_t bytes = 0;
  bool enforced = false;
  size_t refusedFrom = 0;
};

BufferLimit& bufferLimit() {
  thread_local BufferLimit limit;
  return limit;
}

std::optional<cl_int> answerInDisguise(cl_device_info name, const Answer& answer) {
  if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && bufferLimit().bytes > 0)
    return answer(cl_ulong{bufferLimit().bytes});
  const Disguise as = currentDisguise();
  if (name == CL_DEVICE_TYPE && as.type) return answer(*as.type);
  if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE && as.groupSize) return answer(*as.groupSize);
  if (name == CL_DEVICE_LOCAL_MEM_SIZE && as.localBytes) return answer(*as.localBytes);
  if (name == CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT && as.floatLanes) return answer(*as.floatLanes);
  if (name == CL_DEVICE_MAX_COMPUTE_UNITS && as.computeUnits) return answer(*as.computeUnits);
  if (name == CL_DEVICE_GLOBAL_MEM_CACHE_SIZE && as.cacheBytes) return answer(*as.cacheBytes);
  if (name == CL_DEVICE_GLOBAL_MEM_SIZE && as.memoryBytes) return answer(*as.memoryBytes);
  if (name == CL_DRIVER_VERSION && as.driverVersion) return answer(*as.driverVersion);
  if (name == CL_DEVICE_EXTENSIONS && as.withoutDouble) return answer(std::string());
  if (as.texts.contains(name)) return answer(as.texts.at(name));
  if (as.numbers.contains(name)) return answer(as.numbers.at(name));
  if (as.sizes.contains(name)) return answer(as.sizes.at(name));
  if (name == CL_DEVICE_VENDOR && as.nvidiaMajor) return answer(std::string("NVIDIA Corporation"));
  // The real names would get an invented GPU different plans on different machines.
  if ((name == CL_DEVICE_VENDOR || name == CL_DEVICE_NAME) && as.type == CL_DEVICE_TYPE_GPU)
    return answer(std::string("Shim"));
  if (!as.nvidiaMajor) return std::nullopt;
  if (name == CL_DEVICE_EXTENSIONS)
    return answer(std::string("cl_khr_fp64 cl_nv_device_attribute_query cl_nv_compiler_options"));
  if (name == 0x4000 || name == 0x4001) return answer(name == 0x4000 ? *as.nvidiaMajor : 0U);
  return std::nullopt;
}

}  // namespace

void shim::limitBuffers(size_t bytes, bool enforced) {
  bufferLimit() = {bytes, enforced && bytes > 0};
}

void shim::refuseFrom(size_t bytes) {
  bufferLimit().refusedFrom = bytes;
}

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms, cl_uint* found) {
  return forward(NEXT(clGetPlatformIDs), capacity, platforms, found);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size, void* value,
                         size_t* needed) {
  const DriverCall call;
  if (!ledger().admit()) return kInjected;
  const Disguise as = currentDisguise();
  if ((name == CL_PLATFORM_NAME || name == CL_PLATFORM_VENDOR) && (as.platform || as.nvidiaMajor)) {
    const char* const nvidia = name == CL_PLATFORM_NAME ? "NVIDIA CUDA" : "NVIDIA Corporation";
    return Answer{size, value, needed}(as.platform.value_or(nvidia));
  }
  return NEXT(clGetPlatformInfo)(platform, name, size, value, needed);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                      cl_device_id* devices, cl_uint* found) {
  return forward(NEXT(clGetDeviceIDs), platform, type, capacity, devices, found);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void* value,
                       size_t* needed) {
  const DriverCall call;
  if (!ledger().admit()) return kInjected;
  if (const auto status = answerInDisguise(name, {size, value, needed})) return *status;
  return NEXT(clGetDeviceInfo)(device, name, size, value, needed);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t size, void* value,
                                size_t* needed) {
  const DriverCall call;
  const std::optional<size_t> limit = currentDisguise().kernelGroupSize;
  if (name == CL_KERNEL_WORK_GROUP_SIZE && limit) return Answer{size, value, needed}(*limit);
  return forward(NEXT(clGetKernelWorkGroupInfo), kernel, device, name, size, value, needed);
}

// NOLINTBEGIN(cppcoreguidelines-macro-usage, bugprone-macro-parentheses): they define functions
#define QUERY(function, Object)                                                            \
  cl_int function(Object object, cl_uint name, size_t size, void* value, size_t* needed) { \
    return forward(NEXT(function), object, name, size, value, needed);                     \
  }
#define RETAIN(function, Object)           \
  cl_int function(Object object) {         \
    return retain(NEXT(function), object); \
  }
#define RELEASE(function, Object)           \
  cl_int function(Object object) {          \
    return release(NEXT(function), object); \
  }
// NOLINTEND(cppcoreguidelines-macro-usage, bugprone-macro-parentheses)

QUERY(clGetContextInfo, cl_context)
QUERY(clGetCommandQueueInfo, cl_command_queue)
QUERY(clGetMemObjectInfo, cl_mem)
QUERY(clGetProgramInfo, cl_program)
QUERY(clGetEventInfo, cl_event)
QUERY(clGetEventProfilingInfo, cl_event)
RETAIN(clRetainContext, cl_context)
RETAIN(clRetainCommandQueue, cl_command_queue)
RETAIN(clRetainMemObject, cl_mem)
RETAIN(clRetainProgram, cl_program)
RETAIN(clRetainKernel, cl_kernel)
RETAIN(clRetainEvent, cl_event)
RELEASE(clReleaseContext, cl_context)
RELEASE(clReleaseCommandQueue, cl_command_queue)
RELEASE(clReleaseMemObject, cl_mem)
RELEASE(clReleaseProgram, cl_program)
RELEASE(clReleaseKernel, cl_kernel)
RELEASE(clReleaseEvent, cl_event)

cl_int clRetainDevice(cl_device_id device) {
  return forward(NEXT(clRetainDevice), device);
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count,
                           const cl_device_id* devices,
                           void(CL_CALLBACK* notify)(const char*, const void*, size_t, void*),
                           void* user, cl_int* status) {
  return create(nullptr, status, NEXT(clCreateContext), properties, count, devices, notify, user);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* status) {
  return create(context, status, NEXT(clCreateCommandQueue), context, device, properties);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host,
                      cl_int* status) {
  if (bufferLimit().enforced && size > bufferLimit().bytes && host == nullptr) {
    if (status != nullptr) *status = CL_INVALID_BUFFER_SIZE;
    return nullptr;
  }
  std::vector<char> ones(host == nullptr && currentDisguise().dropsFills ? size : 0, 1);
  if (!ones.empty()) std::tie(flags, host) = std::pair(flags | CL_MEM_COPY_HOST_PTR, ones.data());
  count(&shim::Tally::bufferBytes, size);
  cl_mem buffer = create(context, status, NEXT(clCreateBuffer), context, flags, size, host);
  if (buffer == nullptr) return nullptr;
  ledger().locked(
      [&](Ledger& state) { state.tally.liveBufferBytes += state.objects.at(buffer).bytes = size; });
  return buffer;
}

/// Keeps account of the buffers of cl_nv_create_buffer too.
void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
  using CreateBuffer = cl_mem (*)(cl_context, cl_mem_flags, cl_bitfield, size_t, void*, cl_int*);
  static std::atomic<CreateBuffer> real;
  void* const found = NEXT(clGetExtensionFunctionAddressForPlatform)(platform, name);
  if (found == nullptr || std::string_view(name) != "clCreateBufferNV") return found;
  real = std::bit_cast<CreateBuffer>(found);
  const CreateBuffer counted = [](cl_context context, cl_mem_flags flags, cl_bitfield location,
                                  size_t size, void* host, cl_int* status) {
    count(&shim::Tally::bufferBytes, size);
    return create(context, status, real.load(), context, flags, location, size, host);
  };
  return std::bit_cast<void*>(counted);
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* region, cl_int* status) {
  return create(parent, status, NEXT(clCreateSubBuffer), parent, flags, type, region);
}

cl_event clCreateUserEvent(cl_context context, cl_int* status) {
  return create(context, status, NEXT(clCreateUserEvent), context);
}

cl_int clSetUserEventStatus(cl_event event, cl_int status) {
  return forward(NEXT(clSetUserEventStatus), event, status);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint pieces, const char** text,
                                     const size_t* sizes, cl_int* status) {
  const DriverCall call;
  cl_program program =
      create(context, status, NEXT(clCreateProgramWithSource), context, pieces, text, sizes);
  const std::string source = sizes != nullptr ? std::string(*text, *sizes) : *text;
  ledger().locked([&](Ledger& state) { state.programSources[program] = source; });
  return program;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id* devices,
                                     const size_t* sizes, const unsigned char** binaries,
                                     cl_int* results, cl_int* status) {
  const DriverCall call;
  if (currentDisguise().refusesBinaries) {
    *status = CL_INVALID_BINARY;
    return nullptr;
  }
  return create(context, status, NEXT(clCreateProgramWithBinary), context, count, devices, sizes,
                binaries, results);
}

cl_int clBuildProgram(cl_program program, cl_uint devices, const cl_device_id* list,
                      const char* options, void(CL_CALLBACK* notify)(cl_program, void*),
                      void* user) {
  const DriverCall call;
  const auto [source, hook] = ledger().locked([&](Ledger& state) {
    const std::string text = state.programSources[program];
    if (!text.empty()) state.builtSources.push_back(text);
    ++(text.empty() ? state.tally.binaryBuilds : state.tally.sourceBuilds);
    return std::pair(text, state.buildHook);
  });
  if (hook != nullptr && !source.empty()) hook();
  if (currentDisguise().refusesBarriers && source.find("barrier(") != std::string::npos) {
    return CL_BUILD_PROGRAM_FAILURE;
  }
  std::string all = options != nullptr ? options : "";
  if (const size_t limit = all.find("-cl-nv-maxrregcount="); limit != std::string::npos) {
    count(&shim::Tally::registerLimits);
    // The driver behind a disguise may not know the option.
    if (currentDisguise().nvidiaMajor) all.erase(limit, all.find(' ', limit) - limit);
  }
  all += " " + ledger().buildOptions + " " + currentDisguise().buildOptions;
  return forward(NEXT(clBuildProgram), program, devices, list, all.c_str(), notify, user);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t size, void* value, size_t* needed) {
  return forward(NEXT(clGetProgramBuildInfo), program, device, name, size, value, needed);
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* status) {
  const DriverCall call;
  cl_kernel kernel = create(program, status, NEXT(clCreateKernel), program, name);
  const std::optional<cl_ulong> limit = currentDisguise().buildableLocalBytes;
  cl_ulong bytes = 0;
  if (kernel == nullptr || !limit) return kernel;
  cl_device_id device = nullptr;  // Oclgrind needs it named
  NEXT(clGetProgramInfo)(program, CL_PROGRAM_DEVICES, sizeof(cl_device_id), &device, nullptr);
  clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, nullptr);
  if (bytes <= *limit) return kernel;
  clReleaseKernel(kernel);
  *status = CL_INVALID_KERNEL;
  return nullptr;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  count(&shim::Tally::argumentsSet);
  if (index == 0 && size == sizeof(cl_mem) && value != nullptr) {
    const bool isNull = *static_cast<const cl_mem*>(value) == nullptr;
    ledger().locked([&](Ledger& state) { state.objects.at(kernel).isIdle = isNull; });
  }
  return forward(NEXT(clSetKernelArg), kernel, index, size, value);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint waits, const cl_event* wait, cl_event* event) {
  const DriverCall call;
  const Disguise as = currentDisguise();
  const size_t limit = as.kernelGroupSize.value_or(as.groupSize.value_or(SIZE_MAX));
  if (local != nullptr && *local > limit && !as.nvidiaMajor) return CL_INVALID_WORK_GROUP_SIZE;
  ledger().locked(
      [&](Ledger& state) { state.tally.launches += state.objects.at(kernel).isIdle ? 0 : 1; });
  if (as.skipsKernels) return clEnqueueMarkerWithWaitList(queue, waits, wait, event);
  return enqueue(event, NEXT(clEnqueueNDRangeKernel), queue, kernel, dimensions, offset, global,
                 local, waits, wait);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint waits, const cl_event* wait,
                                   cl_event* event) {
  return enqueue(event, NEXT(clEnqueueMarkerWithWaitList), queue, waits, wait);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, void* host, cl_uint waits, const cl_event* wait,
                           cl_event* event) {
  return enqueue(event, NEXT(clEnqueueReadBuffer), queue, buffer, blocks, offset, size, host, waits,
                 wait);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t size, const void* host, cl_uint waits, const cl_event* wait,
                            cl_event* event) {
  const bool fails = ledger().locked([](Ledger& state) {
    if (state.writesUntilFailure == 0) return false;
    return --state.writesUntilFailure == 0;
  });
  if (fails) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return enqueue(event, NEXT(clEnqueueWriteBuffer), queue, buffer, blocks, offset, size, host,
                 waits, wait);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t fromOffset,
                           size_t toOffset, size_t size, cl_uint waits, const cl_event* wait,
                           cl_event* event) {
  const DriverCall call;
  ledger().locked([&](Ledger& state) {
    auto& entry = state.objects.at(from);
    const bool isSubBuffer = entry.bytes == 0;
    (isSubBuffer ? state.objects.at(entry.parent) : entry).copied = true;
  });
  return enqueue(event, NEXT(clEnqueueCopyBuffer), queue, from, to, fromOffset, toOffset, size,
                 waits, wait);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern,
                           size_t patternSize, size_t offset, size_t size, cl_uint waits,
                           const cl_event* wait, cl_event* event) {
  const DriverCall call;
  const size_t bytes = ledger().locked([&](Ledger& state) {
    size_t sum = 0;
    for (const auto& [object, entry] : state.objects)
      sum += object == buffer || entry.copied ? entry.bytes : 0;
    return sum;
  });
  const size_t own = ledger().locked([&](Ledger& state) { return state.objects.at(buffer).bytes; });
  if (bytes > currentDisguise().room.value_or(SIZE_MAX) ||
      (bufferLimit().refusedFrom > 0 && own >= bufferLimit().refusedFrom)) {
    return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  }
  if (currentDisguise().dropsFills) return clEnqueueMarkerWithWaitList(queue, waits, wait, event);
  return enqueue(event, NEXT(clEnqueueFillBuffer), queue, buffer, pattern, patternSize, offset,
                 size, waits, wait);
}

cl_int clSetEventCallback(cl_event event, cl_int when,
                          void(CL_CALLBACK* notify)(cl_event, cl_int, void*), void* user) {
  if (currentDisguise().refusesEventCallbacks) return CL_INVALID_OPERATION;
  // A callback runs after it was set. ThreadSanitizer cannot see the driver's lock that ensures
  // this, so the ledger's lock is taken on both sides.
  using Callback = std::pair<decltype(notify), void*>;
  const auto relay = [](cl_event done, cl_int status, void* data) {
    ledger().locked([](Ledger&) {});
    const std::unique_ptr<Callback> callback(static_cast<Callback*>(data));
    callback->first(done, status, callback->second);
  };
  auto callback = std::make_unique<Callback>(notify, user);
  ledger().locked([](Ledger&) {});
  const cl_int status = forward(NEXT(clSetEventCallback), event, when, +relay, callback.get());
  if (status == CL_SUCCESS) callback.release();  // NOLINT(bugprone-unused-return-value): see relay
  return status;
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                         size_t offset, size_t size, cl_uint waits, const cl_event* wait,
                         cl_event* event, cl_int* status) {
  const DriverCall call;
  if (status != nullptr) *status = kInjected;
  if (!ledger().admit()) return nullptr;
  void* const mapped = NEXT(clEnqueueMapBuffer)(queue, buffer, blocks, flags, offset, size, waits,
                                                wait, event, status);
  if (mapped != nullptr && event != nullptr) ledger().created(*event, queue, true);
  return mapped;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void* mapped, cl_uint waits,
                               const cl_event* wait, cl_event* event) {
  const DriverCall call;
  return NEXT(clEnqueueUnmapMemObject)(queue, buffer, mapped, waits, wait, event);
}

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
  return forward(NEXT(clWaitForEvents), count, events);
}

cl_int clFlush(cl_command_queue queue) {
  return forward(NEXT(clFlush), queue);
}

cl_int clFinish(cl_command_queue queue) {
  return forward(NEXT(clFinish), queue);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
