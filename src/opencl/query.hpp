// Typed forms of the clGet...Info functions.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "opencl/error.hpp"

namespace clfft {

inline void getInfo(cl_platform_id object, cl_uint name, size_t size, void* value, size_t* needed) {
  check(clGetPlatformInfo(object, name, size, value, needed), "clGetPlatformInfo");
}

inline void getInfo(cl_device_id object, cl_uint name, size_t size, void* value, size_t* needed) {
  check(clGetDeviceInfo(object, name, size, value, needed), "clGetDeviceInfo");
}

inline void getInfo(cl_context object, cl_uint name, size_t size, void* value, size_t* needed) {
  check(clGetContextInfo(object, name, size, value, needed), "clGetContextInfo");
}

inline void getInfo(cl_command_queue object, cl_uint name, size_t size, void* value,
                    size_t* needed) {
  check(clGetCommandQueueInfo(object, name, size, value, needed), "clGetCommandQueueInfo");
}

inline void getInfo(cl_mem object, cl_uint name, size_t size, void* value, size_t* needed) {
  check(clGetMemObjectInfo(object, name, size, value, needed), "clGetMemObjectInfo");
}

inline void getInfo(cl_program object, cl_uint name, size_t size, void* value, size_t* needed) {
  check(clGetProgramInfo(object, name, size, value, needed), "clGetProgramInfo");
}

inline void getInfo(cl_event object, cl_uint name, size_t size, void* value, size_t* needed) {
  check(clGetEventInfo(object, name, size, value, needed), "clGetEventInfo");
}

struct TimesOf {
  cl_event event;
};

inline void getInfo(TimesOf object, cl_uint name, size_t size, void* value, size_t* needed) {
  check(clGetEventProfilingInfo(object.event, name, size, value, needed),
        "clGetEventProfilingInfo");
}

struct BuildOn {
  cl_program program;
  cl_device_id device;
};

inline void getInfo(BuildOn object, cl_uint name, size_t size, void* value, size_t* needed) {
  check(clGetProgramBuildInfo(object.program, object.device, name, size, value, needed),
        "clGetProgramBuildInfo");
}

struct KernelOn {
  cl_kernel kernel;
  cl_device_id device;
};

inline void getInfo(KernelOn object, cl_uint name, size_t size, void* value, size_t* needed) {
  check(clGetKernelWorkGroupInfo(object.kernel, object.device, name, size, value, needed),
        "clGetKernelWorkGroupInfo");
}

// NOLINTBEGIN(bugprone-sizeof-expression): T is often a handle, which is a pointer
template <class T, class Object>
T query(Object object, cl_uint name) {
  T value{};
  getInfo(object, name, sizeof(T), &value, nullptr);
  return value;
}

template <class T, class Object>
std::vector<T> queryList(Object object, cl_uint name) {
  size_t bytes = 0;
  getInfo(object, name, 0, nullptr, &bytes);
  std::vector<T> values(bytes / sizeof(T));
  if (!values.empty()) getInfo(object, name, bytes, values.data(), nullptr);
  return values;
}
// NOLINTEND(bugprone-sizeof-expression)

template <class Object>
std::string queryText(Object object, cl_uint name) {
  const std::vector<char> text = queryList<char>(object, name);
  return {text.begin(), std::find(text.begin(), text.end(), '\0')};
}

inline bool hasExtension(cl_device_id device, std::string_view name) {
  return queryText(device, CL_DEVICE_EXTENSIONS).find(name) != std::string::npos;
}

}  // namespace clfft
