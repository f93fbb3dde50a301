// An OpenCL driver with one device and one fault, which the name of its file chooses:
// "crash" crashes while listing platforms, "stall" never finishes listing them, "hang" never
// finishes a build, "dies" aborts at a launch, "refuses" fails each one, and any other name runs
// kernels without computing anything. "wrong" also lacks double precision.
#include <CL/cl_icd.h>
#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <array>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>
#include <thread>

namespace {

const cl_icd_dispatch& dispatch();

std::string ownPath() {
#ifdef _WIN32
  MEMORY_BASIC_INFORMATION memory{};
  VirtualQuery(&dispatch(), &memory, sizeof memory);
  std::string path(MAX_PATH, '\0');
  GetModuleFileNameA(static_cast<HMODULE>(memory.AllocationBase), path.data(), MAX_PATH);
  return path;
#else
  Dl_info info{};
  dladdr(&dispatch(), &info);
  return info.dli_fname;
#endif
}

void crash() {
#ifdef _WIN32
  RaiseException(EXCEPTION_ACCESS_VIOLATION, 0, 0, nullptr);  // there, abort() is a plain exit
#endif
  std::abort();
}

bool faultIs(std::string_view fault) {
  const std::string path = ownPath();
  return path.substr(path.find_last_of("/\\") + 1).starts_with(fault);
}

/// The loader needs only the dispatch table, so one object serves as nearly all objects.
void* theObject() {
  static const cl_icd_dispatch* table = &dispatch();
  return &table;
}

template <class Handle>
Handle object(cl_int* status = nullptr) {
  if (status != nullptr) *status = CL_SUCCESS;
  return static_cast<Handle>(theObject());
}

template <class Handle>
cl_int listOne(Handle* handles, cl_uint* count) {
  if (handles != nullptr) *handles = object<Handle>();
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

std::string_view textFor(cl_uint name) {
  switch (name) {
    case CL_PLATFORM_EXTENSIONS:
      return "cl_khr_icd";
    case CL_PLATFORM_VERSION:
      return "OpenCL 1.2 mock";
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
    case CL_PLATFORM_ICD_SUFFIX_KHR:
    case CL_DEVICE_NAME:
    case CL_DEVICE_VENDOR:
    case CL_DEVICE_VERSION:
    case CL_DRIVER_VERSION:
      return "Mock";
    case CL_DEVICE_EXTENSIONS:
      return faultIs("wrong") ? "Mock" : "cl_khr_fp64";
    default:
      return {};
  }
}

cl_ulong numberFor(cl_uint name) {
  switch (name) {
    case CL_DEVICE_PLATFORM:
    case CL_QUEUE_CONTEXT:
    case CL_QUEUE_DEVICE:
    case CL_MEM_CONTEXT:
      return reinterpret_cast<cl_ulong>(theObject());  // NOLINT(*-reinterpret-cast)
    case CL_DEVICE_TYPE:
      return CL_DEVICE_TYPE_GPU;
    case CL_KERNEL_LOCAL_MEM_SIZE:
    case CL_MEM_ASSOCIATED_MEMOBJECT:
    case CL_QUEUE_PROPERTIES:
      return 0;
    case CL_DEVICE_MAX_COMPUTE_UNITS:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
      return 1;
    default:
      return 1 << 30;
  }
}

cl_int answer(cl_uint name, size_t size, void* value, size_t* needed) {
  const std::string_view text = textFor(name);
  const cl_ulong number = numberFor(name);
  const size_t bytes = text.empty() ? sizeof number : text.size() + 1;
  if (needed != nullptr) *needed = bytes;
  const void* source = text.empty() ? static_cast<const void*>(&number) : text.data();
  if (value != nullptr) std::memcpy(value, source, size < bytes ? size : bytes);
  return CL_SUCCESS;
}

cl_icd_dispatch makeDispatch() {
  cl_icd_dispatch table{};
  const auto succeed = [](auto...) { return CL_SUCCESS; };
  const auto inform = [](auto, cl_uint name, size_t size, void* value, size_t* needed) {
    return answer(name, size, value, needed);
  };
  table.clGetPlatformInfo = inform;
  table.clGetDeviceInfo = inform;
  table.clGetCommandQueueInfo = inform;
  table.clGetMemObjectInfo = inform;
  table.clGetKernelWorkGroupInfo = [](auto, auto, auto... query) { return answer(query...); };
  table.clGetDeviceIDs = [](auto, auto, auto, cl_device_id* devices, cl_uint* count) {
    return listOne(devices, count);
  };
  table.clCreateContext = [](auto, auto, auto, auto, auto, cl_int* status) {
    return object<cl_context>(status);
  };
  table.clCreateCommandQueue = [](auto, auto, auto, cl_int* status) {
    return object<cl_command_queue>(status);
  };
  table.clCreateBuffer = [](auto, auto, auto, auto, cl_int* status) {
    // The library compares buffers, so those that live together must differ.
    static std::array<const cl_icd_dispatch*, 1024> buffers;
    static size_t count = 0;
    object<cl_mem>(status);
    auto& buffer = buffers.at(count++ % buffers.size()) = &dispatch();
    return reinterpret_cast<cl_mem>(&buffer);  // NOLINT(*-reinterpret-cast)
  };
  table.clCreateProgramWithSource = [](auto, auto, auto, auto, cl_int* status) {
    return object<cl_program>(status);
  };
  table.clCreateKernel = [](auto, auto, cl_int* status) { return object<cl_kernel>(status); };
  table.clBuildProgram = [](auto...) {
    while (faultIs("hang")) std::this_thread::sleep_for(std::chrono::hours(1));
    return CL_SUCCESS;
  };
  table.clGetProgramInfo = [](auto...) { return CL_INVALID_VALUE; };  // there is no binary to cache
  table.clRetainContext = table.clReleaseContext = succeed;
  table.clRetainDevice = table.clReleaseDevice = succeed;
  table.clRetainCommandQueue = table.clReleaseCommandQueue = succeed;
  table.clFlush = table.clFinish = succeed;
  table.clReleaseMemObject = succeed;
  table.clReleaseProgram = succeed;
  table.clReleaseKernel = succeed;
  table.clSetKernelArg = succeed;
  table.clEnqueueNDRangeKernel = [](auto, auto, auto, auto, auto, auto, auto, auto,
                                    cl_event* done) {
    if (faultIs("dies")) std::abort();
    if (faultIs("refuses")) return CL_OUT_OF_RESOURCES;
    if (done != nullptr) *done = object<cl_event>();
    return CL_SUCCESS;
  };
  table.clRetainEvent = table.clReleaseEvent = succeed;
  table.clGetEventInfo = inform;
  table.clEnqueueReadBuffer = succeed;
  table.clEnqueueWriteBuffer = succeed;
  table.clEnqueueCopyBuffer = [](auto, auto, auto, auto, auto, auto, auto, auto, cl_event* done) {
    *done = object<cl_event>();
    return CL_SUCCESS;
  };
  table.clEnqueueFillBuffer = [](auto, auto, auto, auto, auto, auto, auto, auto, cl_event* done) {
    if (done != nullptr) *done = object<cl_event>();
    return CL_SUCCESS;
  };
  return table;
}

const cl_icd_dispatch& dispatch() {
  static const cl_icd_dispatch kTable = makeDispatch();
  return kTable;
}

cl_int CL_API_CALL listPlatforms(cl_uint /*capacity*/, cl_platform_id* platforms, cl_uint* count) {
  if (faultIs("crash")) crash();
  while (faultIs("stall")) std::this_thread::sleep_for(std::chrono::hours(1));
  return listOne(platforms, count);
}

}  // namespace

// NOLINTBEGIN(*-reinterpret-cast, *-inconsistent-declaration-parameter-name)
extern "C" void* CL_API_CALL clGetExtensionFunctionAddress(const char* name) {
  if (std::string_view(name) == "clIcdGetPlatformIDsKHR")
    return reinterpret_cast<void*>(listPlatforms);
  if (std::string_view(name) == "clGetPlatformInfo")
    return reinterpret_cast<void*>(dispatch().clGetPlatformInfo);
  return nullptr;
}
// NOLINTEND(*-reinterpret-cast, *-inconsistent-declaration-parameter-name)
