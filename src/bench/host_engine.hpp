// The peers that run on the CPU without OpenCL.
#pragma once

#include <algorithm>
#include <new>

#include "bench/engine.hpp"
#include "opencl/query.hpp"

namespace clfft::bench {

/// It has as many threads as the OpenCL device has cores.
class HostEngine : public Engine {
 public:
  HostEngine(const tools::Session& session, size_t bytes)
      : threads_(coresOf(session.device())), input_(allocate(bytes)), output_(allocate(bytes)) {}

  void finish() override {}
  void writeInput(std::span<const std::byte> bytes, size_t offset) override {
    std::copy(bytes.begin(), bytes.end(), input() + offset);
  }
  void writeOutput(std::span<const std::byte> bytes, size_t offset) override {
    std::copy(bytes.begin(), bytes.end(), output() + offset);
  }
  void readOutput(std::span<std::byte> bytes, size_t offset) override {
    std::copy_n(output() + offset, bytes.size(), bytes.begin());
  }

 protected:
  [[nodiscard]] int threads() const { return threads_; }

  /// The fastest of `plan(threads)` for all threads and, if the data is small, for one. Waking
  /// threads can cost more than they gain, and a user would then do without them.
  Runner planForBestThreads(const Transform& transform,
                            const std::function<Runner(int)>& plan) const;

  [[nodiscard]] std::byte* input() const { return input_.get(); }
  [[nodiscard]] std::byte* output() const { return output_.get(); }

 private:
  static constexpr std::align_val_t kAlignment{128};  // as of an OpenCL buffer
  using Memory = std::unique_ptr<std::byte, void (*)(std::byte*)>;

  static Memory allocate(size_t bytes) {
    return {static_cast<std::byte*>(operator new(bytes, kAlignment)),
            [](std::byte* memory) { operator delete(memory, kAlignment); }};
  }

  static int coresOf(cl_device_id device) {
    if ((query<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) == 0)
      throw std::runtime_error("the OpenCL device is not a CPU");
    return static_cast<int>(query<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS));
  }

  int threads_;
  Memory input_;
  Memory output_;
};

}  // namespace clfft::bench
