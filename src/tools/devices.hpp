// Finding and opening OpenCL devices.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "opencl/handle.hpp"

namespace clfft::tools {

std::vector<cl_platform_id> listPlatforms();
std::vector<cl_device_id> listDevices(cl_platform_id platform,
                                      cl_device_type type = CL_DEVICE_TYPE_ALL);

/// The first GPU of this type on any platform, or else the first such device of any kind.
cl_device_id preferredDevice(cl_device_type type = CL_DEVICE_TYPE_ALL);

std::string deviceName(cl_device_id device);
bool hasDouble(cl_device_id device);

ContextHandle createContext(std::span<const cl_device_id> devices);

/// A device with a context and a queue of its own.
class Session {
 public:
  explicit Session(cl_device_id device, cl_command_queue_properties properties = 0);

  [[nodiscard]] cl_device_id device() const { return device_; }
  [[nodiscard]] cl_context context() const { return context_.get(); }
  [[nodiscard]] cl_command_queue queue() const { return queue_.get(); }

  void finish() const { check(clFinish(queue()), "clFinish"); }

  /// These two block.
  void write(cl_mem buffer, std::span<const std::byte> bytes, size_t offset = 0) const;
  void read(cl_mem buffer, std::span<std::byte> bytes, size_t offset = 0) const;

 private:
  cl_device_id device_;
  ContextHandle context_;
  QueueHandle queue_;
};

}  // namespace clfft::tools
