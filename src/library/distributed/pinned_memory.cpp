#include "pinned_memory.hpp"

#include <bit>

#include "opencl/query.hpp"

namespace clfft::distributed {
namespace {

/// NVIDIA's driver backs even a CL_MEM_ALLOC_HOST_PTR buffer with device memory. Its extension
/// cl_nv_create_buffer can keep one on the host alone.
BufferHandle createOnHost(cl_context context, cl_device_id device, std::size_t bytes) {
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

}  // namespace

PinnedMemory::PinnedMemory(cl_context context, cl_command_queue queue, std::size_t bytes)
    : queue_(queue),
      buffer_(createOnHost(context, query<cl_device_id>(queue, CL_QUEUE_DEVICE), bytes)) {
  cl_int status = CL_SUCCESS;
  data_ = clEnqueueMapBuffer(queue, buffer_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0,
                             nullptr, nullptr, &status);
  check(status, "clEnqueueMapBuffer");
}

PinnedMemory::~PinnedMemory() {
  clEnqueueUnmapMemObject(queue_, buffer_.get(), data_, 0, nullptr, nullptr);
  clFinish(queue_);
}

}  // namespace clfft::distributed
