#pragma once

#include "tools/devices.hpp"

namespace clfft::tools {

/// Copies between buffers as fast as a kernel can: the cost of one trip through memory.
class CopyKernel {
 public:
  explicit CopyKernel(const Session& session);

  /// Copies whole 16-byte words, so up to 15 bytes less than asked.
  void enqueue(cl_mem from, cl_mem to, size_t bytes, cl_event* done = nullptr) const;

 private:
  const Session& session_;
  ProgramHandle program_;
  KernelHandle kernel_;
  size_t groupSize_;
};

}  // namespace clfft::tools
