// Host memory that the driver has allocated, and so can copy at the full speed of the bus.
#pragma once

#include <bit>

#include "opencl/handle.hpp"
#include "opencl/query.hpp"

namespace clfft {

class PinnedMemory {
 public:
  /// The queue must outlive it.
  PinnedMemory(cl_context context, cl_command_queue queue, std::size_t bytes)
      : queue_(queue),
        buffer_(createOnHost(context, query<cl_device_id>(queue, CL_QUEUE_DEVICE), bytes)),
        data_(map(bytes)) {}
  PinnedMemory(const PinnedMemory&) = delete;
  PinnedMemory(PinnedMemory&&) = delete;
  PinnedMemory& operator=(const PinnedMemory&) = delete;
  PinnedMemory& operator=(PinnedMemory&&) = delete;
  ~PinnedMemory() {
    clEnqueueUnmapMemObject(queue_, buffer_.get(), data_, 0, nullptr, nullptr);
    clFinish(queue_);
  }

  [[nodiscard]] void* data() const { return data_; }

 private:
  /// NVIDIA's driver backs even a CL_MEM_ALLOC_HOST_PTR buffer with device memory. Its extension
  /// cl_nv_create_buffer can keep one on the host alone.
  static BufferHandle createOnHost(cl_context context, cl_device_id device, std::size_t bytes) {
    using CreateBuffer =
        cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, cl_bitfield, size_t, void*, cl_int*);
    constexpr cl_bitfield kLocationHost = 1;
    if (hasExtension(device, "cl_nv_create_buffer")) {
      auto* const platform = query<cl_platform_id>(device, CL_DEVICE_PLATFORM);
      if (void* function = clGetExtensionFunctionAddressForPlatform(platform, "clCreateBufferNV")) {
        return BufferHandle::create("clCreateBufferNV", std::bit_cast<CreateBuffer>(function),
                                    context, cl_mem_flags{CL_MEM_READ_WRITE}, kLocationHost, bytes,
                                    nullptr);
      }
    }
    return createBuffer(context, bytes, nullptr, CL_MEM_ALLOC_HOST_PTR);
  }

  [[nodiscard]] void* map(std::size_t bytes) const {
    cl_int status = CL_SUCCESS;
    void* data = clEnqueueMapBuffer(queue_, buffer_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                    bytes, 0, nullptr, nullptr, &status);
    check(status, "clEnqueueMapBuffer");
    return data;
  }

  cl_command_queue queue_;
  BufferHandle buffer_;
  void* data_;
};

}  // namespace clfft
