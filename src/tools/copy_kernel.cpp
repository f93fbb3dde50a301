#include "tools/copy_kernel.hpp"

#include <algorithm>

#include "embedded_kernels.hpp"
#include "opencl/program.hpp"

namespace clfft::tools {

CopyKernel::CopyKernel(const Session& session)
    : session_(session),
      program_(buildFromSource(session.context(), session.device(), kernels::kCopy)),
      kernel_(createKernel(program_.get(), "clfft_copy")),
      groupSize_(std::min<size_t>(256, query<size_t>(KernelOn{kernel_.get(), session.device()},
                                                     CL_KERNEL_WORK_GROUP_SIZE))) {}

void CopyKernel::enqueue(cl_mem from, cl_mem to, size_t bytes, cl_event* done) const {
  const size_t words = bytes / 16;
  const size_t groups = std::max<size_t>((words + groupSize_ - 1) / groupSize_, 1);
  setArgument(kernel_.get(), 0, from);
  setArgument(kernel_.get(), 1, to);
  setArgument<cl_ulong>(kernel_.get(), 2, words);
  launch(session_.queue(), kernel_.get(), groups * groupSize_, groupSize_, {}, done);
}

}  // namespace clfft::tools
