#include "client/common/device_choice.hpp"

#include "opencl/query.hpp"
#include "tools/devices.hpp"

namespace clfft::client {
namespace {

template <class T>
T pick(const std::vector<T>& list, size_t index, const std::string& what) {
  if (index < list.size()) return list[index];
  throw Error(CL_DEVICE_NOT_FOUND, "there is no " + what + " " + std::to_string(index) + ": " +
                                       std::to_string(list.size()) + " found; --clinfo lists them");
}

const char* typeName(cl_device_id device) {
  const auto type = query<cl_device_type>(device, CL_DEVICE_TYPE);
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return "GPU";
  return (type & CL_DEVICE_TYPE_CPU) != 0 ? "CPU" : "other";
}

std::string platformText(cl_platform_id platform) {
  return queryText(platform, CL_PLATFORM_NAME) + " (" + queryText(platform, CL_PLATFORM_VERSION) +
         ")";
}

void describeProperties(std::ostream& out, cl_device_id device) {
  out << tools::deviceName(device)                                                          //
      << "\n    type              " << typeName(device)                                     //
      << "\n    vendor            " << queryText(device, CL_DEVICE_VENDOR)                  //
      << "\n    version           " << queryText(device, CL_DEVICE_VERSION)                 //
      << "\n    driver            " << queryText(device, CL_DRIVER_VERSION)                 //
      << "\n    compute units     " << query<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS)  //
      << "\n    work-group size   " << query<size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE)
      << "\n    local memory      " << (query<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE) >> 10)
      << " KiB"
      << "\n    global memory     " << (query<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE) >> 20)
      << " MiB"
      << "\n    double precision  " << (tools::hasDouble(device) ? "yes" : "no") << "\n";
}

}  // namespace

cl_device_id chooseDevice(const DeviceChoice& choice) {
  if (!choice.platform && !choice.device) return tools::preferredDevice(choice.type);
  cl_platform_id platform = pick(tools::listPlatforms(), choice.platform.value_or(0), "platform");
  return pick(tools::listDevices(platform, choice.type), choice.device.value_or(0), "device");
}

void describeDevice(std::ostream& out, cl_device_id device) {
  out << "Platform: " << platformText(query<cl_platform_id>(device, CL_DEVICE_PLATFORM))
      << "\n  Device: ";
  describeProperties(out, device);
}

void describeDetails(std::ostream& out, cl_device_id device) {
  const auto number = [&](cl_device_info name) { return query<cl_uint>(device, name); };
  const auto bytes = [&](cl_device_info name) { return query<cl_ulong>(device, name); };
  out << "    vendor id         " << number(CL_DEVICE_VENDOR_ID)  //
      << "\n    language          " << queryText(device, CL_DEVICE_OPENCL_C_VERSION)
      << "\n    clock             " << number(CL_DEVICE_MAX_CLOCK_FREQUENCY) << " MHz"
      << "\n    address bits      " << number(CL_DEVICE_ADDRESS_BITS)  //
      << "\n    largest buffer    " << (bytes(CL_DEVICE_MAX_MEM_ALLOC_SIZE) >> 20) << " MiB"
      << "\n    cache             " << (bytes(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE) >> 10)
      << " KiB in lines of " << number(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE) << " bytes"
      << "\n    local memory is   "
      << (number(CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL ? "dedicated" : "global")
      << "\n    vector width      " << number(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) << " floats"
      << "\n    extensions        " << queryText(device, CL_DEVICE_EXTENSIONS) << "\n";
}

void describeAllDevices(std::ostream& out) {
  const std::vector<cl_platform_id> platforms = tools::listPlatforms();
  if (platforms.empty()) out << "No OpenCL platform was found; --doctor gives advice.\n";
  for (size_t p = 0; p < platforms.size(); ++p) {
    out << "Platform " << p << ": " << platformText(platforms[p]) << "\n";
    size_t number = 0;
    for (cl_device_id device : tools::listDevices(platforms[p])) {
      out << "  Device " << number++ << ": ";
      describeProperties(out, device);
    }
  }
}

bool isCpu(cl_device_id device) {
  return (query<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
}

}  // namespace clfft::client
