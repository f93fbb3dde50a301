// Ownership of OpenCL objects. Declare dependents after what they depend on, so that they are
// released first: some drivers hang otherwise.
#pragma once

#include <utility>

#include "opencl/error.hpp"

namespace clfft {

/// Owns one reference. Copying could fail, so it is spelled retain().
template <class T, cl_int(CL_API_CALL* Retain)(T), cl_int(CL_API_CALL* Release)(T)>
class Handle {
 public:
  Handle() = default;

  /// Takes over a reference that the caller owns.
  explicit Handle(T object) noexcept : object_(object) {}

  /// Adds a reference of its own.
  static Handle retain(T object) {
    check(Retain(object), "retaining an OpenCL object");
    return Handle(object);
  }

  /// Calls a clCreate function, whose last parameter is the status.
  template <class Function, class... Arguments>
  static Handle create(const char* what, Function function, Arguments... arguments) {
    cl_int status = CL_SUCCESS;
    Handle handle(function(arguments..., &status));
    check(status, what);
    return handle;
  }

  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  Handle(Handle&& other) noexcept : object_(other.detach()) {}
  Handle& operator=(Handle&& other) noexcept {
    const Handle old(std::exchange(object_, other.detach()));
    return *this;
  }
  ~Handle() {
    if (object_ != nullptr) Release(object_);
  }

  [[nodiscard]] T get() const noexcept { return object_; }
  explicit operator bool() const noexcept { return object_ != nullptr; }

  /// Hands the reference to the caller.
  T detach() noexcept { return std::exchange(object_, nullptr); }

  /// Releases the object, and gives the slot for an OpenCL call to put a new one in.
  T* receive() noexcept {
    *this = Handle();
    return &object_;
  }

 private:
  T object_ = nullptr;
};

using ContextHandle = Handle<cl_context, clRetainContext, clReleaseContext>;
using DeviceHandle = Handle<cl_device_id, clRetainDevice, clReleaseDevice>;
using QueueHandle = Handle<cl_command_queue, clRetainCommandQueue, clReleaseCommandQueue>;
using ProgramHandle = Handle<cl_program, clRetainProgram, clReleaseProgram>;
using KernelHandle = Handle<cl_kernel, clRetainKernel, clReleaseKernel>;
using BufferHandle = Handle<cl_mem, clRetainMemObject, clReleaseMemObject>;
using EventHandle = Handle<cl_event, clRetainEvent, clReleaseEvent>;

/// A buffer, filled from `contents` unless that is null.
inline BufferHandle createBuffer(cl_context context, std::size_t bytes,
                                 const void* contents = nullptr,
                                 cl_mem_flags access = CL_MEM_READ_WRITE) {
  const cl_mem_flags flags = access | (contents != nullptr ? CL_MEM_COPY_HOST_PTR : 0);
  // NOLINTNEXTLINE(*-const-cast): with this flag, OpenCL only reads it
  void* const host = const_cast<void*>(contents);
  return BufferHandle::create("clCreateBuffer", clCreateBuffer, context, flags, bytes, host);
}

inline QueueHandle createQueue(cl_context context, cl_device_id device,
                               cl_command_queue_properties properties = 0) {
  return QueueHandle::create("clCreateCommandQueue", clCreateCommandQueue, context, device,
                             properties);
}

inline void waitFor(const EventHandle& event) {
  cl_event own = event.get();
  check(clWaitForEvents(1, &own), "clWaitForEvents");
}

template <class T>
void setArgument(cl_kernel kernel, cl_uint index, const T& value) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a cl_mem is passed by the size of the pointer
  check(clSetKernelArg(kernel, index, sizeof(T), &value), "clSetKernelArg");
}

}  // namespace clfft
