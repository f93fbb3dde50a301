// CUDA's driver, cuFFT and NVRTC, loaded at run time so that building the benchmarks needs no CUDA
// toolkit.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "bench/engine.hpp"
#include "bench/shared_library.hpp"

namespace clfft::bench {

using DevicePointer = std::uint64_t;

/// Freed when the last copy goes, so a Runner can keep one.
using CudaBuffer = std::shared_ptr<const DevicePointer>;

/// Starts a transform from one buffer to another, and owns the plan.
using CufftPlan = std::function<void(DevicePointer, DevicePointer)>;

/// What it hands out must not outlive it.
class Cuda {
 public:
  /// Throws unless CUDA's first device is the session's.
  explicit Cuda(const tools::Session& session);

  [[nodiscard]] std::string cufftVersion() const;

  /// Of the whole device, so it counts OpenCL's buffers too.
  [[nodiscard]] size_t bytesInUse() const;

  [[nodiscard]] CudaBuffer allocate(size_t bytes) const;
  void write(DevicePointer to, std::span<const std::byte> bytes) const;
  void read(DevicePointer from, std::span<std::byte> bytes) const;
  void finish() const;

  /// A packed Fourier transform. In one dimension, `inDistance` may make the inputs overlap.
  [[nodiscard]] CufftPlan plan(const Transform& transform, size_t inDistance = 0) const;

  /// A kernel that runs `statement` for each `i` below `count`. `parameters` declares the pointers,
  /// and `times(a, b)` is the complex product:
  ///   forEach(n, "float2* x, const float2* h", "x[i] = times(x[i], h[i]);", {x, h})
  [[nodiscard]] Runner forEach(size_t count, const std::string& parameters,
                               const std::string& statement,
                               std::vector<DevicePointer> pointers) const;

 private:
  [[nodiscard]] std::string machineCodeOf(const std::string& source) const;

  SharedLibrary driver_;
  SharedLibrary cufft_;
};

}  // namespace clfft::bench
