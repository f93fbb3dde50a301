#include "tools/devices.hpp"

#include <array>

#include "opencl/query.hpp"

namespace clfft::tools {

std::vector<cl_platform_id> listPlatforms() {
  constexpr cl_int kNoPlatform = -1001;  // from the cl_khr_icd extension
  cl_uint count = 0;
  const cl_int status = clGetPlatformIDs(0, nullptr, &count);
  if (status == kNoPlatform) return {};
  check(status, "clGetPlatformIDs");
  std::vector<cl_platform_id> platforms(count);
  if (count > 0) check(clGetPlatformIDs(count, platforms.data(), nullptr), "clGetPlatformIDs");
  return platforms;
}

std::vector<cl_device_id> listDevices(cl_platform_id platform, cl_device_type type) {
  cl_uint count = 0;
  const cl_int status = clGetDeviceIDs(platform, type, 0, nullptr, &count);
  if (status == CL_DEVICE_NOT_FOUND) return {};
  check(status, "clGetDeviceIDs");
  std::vector<cl_device_id> devices(count);
  if (count > 0)
    check(clGetDeviceIDs(platform, type, count, devices.data(), nullptr), "clGetDeviceIDs");
  return devices;
}

cl_device_id preferredDevice(cl_device_type type) {
  cl_device_id first = nullptr;
  for (cl_platform_id platform : listPlatforms()) {
    for (cl_device_id device : listDevices(platform, type)) {
      if ((query<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0) return device;
      if (first == nullptr) first = device;
    }
  }
  if (first != nullptr) return first;
  throw Error(CL_DEVICE_NOT_FOUND,
              type == CL_DEVICE_TYPE_ALL
                  ? "no OpenCL device was found; clfft-client --doctor gives advice"
                  : "no OpenCL device of the requested type was found");
}

std::string deviceName(cl_device_id device) {
  return queryText(device, CL_DEVICE_NAME);
}

bool hasDouble(cl_device_id device) {
  return queryText(device, CL_DEVICE_EXTENSIONS).find("_fp64") != std::string::npos;
}

ContextHandle createContext(std::span<const cl_device_id> devices) {
  auto* const platform = query<cl_platform_id>(devices.front(), CL_DEVICE_PLATFORM);
  const std::array<cl_context_properties, 3> properties{
      // NOLINTNEXTLINE(*-reinterpret-cast): the property list holds pointers as integers
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0};
  return ContextHandle::create("clCreateContext", clCreateContext, properties.data(),
                               static_cast<cl_uint>(devices.size()), devices.data(), nullptr,
                               nullptr);
}

Session::Session(cl_device_id device, cl_command_queue_properties properties)
    : device_(device),
      context_(createContext({&device, 1})),
      queue_(createQueue(context(), device, properties)) {}

void Session::write(cl_mem buffer, std::span<const std::byte> bytes, size_t offset) const {
  check(clEnqueueWriteBuffer(queue(), buffer, CL_TRUE, offset, bytes.size(), bytes.data(), 0,
                             nullptr, nullptr),
        "clEnqueueWriteBuffer");
}

void Session::read(cl_mem buffer, std::span<std::byte> bytes, size_t offset) const {
  check(clEnqueueReadBuffer(queue(), buffer, CL_TRUE, offset, bytes.size(), bytes.data(), 0,
                            nullptr, nullptr),
        "clEnqueueReadBuffer");
}

}  // namespace clfft::tools
