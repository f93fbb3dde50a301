// Building programs and launching kernels.
#pragma once

#include <span>
#include <string>

#include "opencl/handle.hpp"
#include "opencl/query.hpp"

namespace clfft {

/// Throws with the compiler's log if the source does not compile.
inline void build(cl_program program, cl_device_id device, const std::string& options) {
  const cl_int status = clBuildProgram(program, 1, &device, options.c_str(), nullptr, nullptr);
  if (status != CL_BUILD_PROGRAM_FAILURE) return check(status, "clBuildProgram");
  std::string log;
  try {
    log = queryText(BuildOn{program, device}, CL_PROGRAM_BUILD_LOG);
  } catch (const Error& error) {
    log = error.what();
  }
  throw Error(status, "the OpenCL compiler failed:\n" + log);
}

inline ProgramHandle buildFromSource(cl_context context, cl_device_id device,
                                     std::string_view source, const std::string& options = {}) {
  const char* text = source.data();
  const size_t size = source.size();
  ProgramHandle program = ProgramHandle::create(
      "clCreateProgramWithSource", clCreateProgramWithSource, context, 1U, &text, &size);
  build(program.get(), device, options);
  return program;
}

inline KernelHandle createKernel(cl_program program, const std::string& name) {
  return KernelHandle::create("clCreateKernel", clCreateKernel, program, name.c_str());
}

inline void launch(cl_command_queue queue, cl_kernel kernel, size_t globalSize, size_t localSize,
                   std::span<const cl_event> wait = {}, cl_event* done = nullptr) {
  check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &globalSize, &localSize,
                               static_cast<cl_uint>(wait.size()),
                               wait.empty() ? nullptr : wait.data(), done),
        "clEnqueueNDRangeKernel");
}

}  // namespace clfft
