// A job as cuFFT's users write it: transforms, with small kernels between them.
#pragma once

#include "bench/pipelines/jobs.hpp"

namespace clfft::bench {

inline constexpr size_t kComplexBytes = 2 * sizeof(float);

/// Collects a job's buffers and steps.
class Builder {
 public:
  explicit Builder(const Cuda& cuda) : cuda_(cuda) {}

  DevicePointer allocate(size_t bytes) { return *buffers_.emplace_back(cuda_.allocate(bytes)); }

  DevicePointer upload(Values values) {
    const DevicePointer buffer = allocate(values.size_bytes());
    cuda_.write(buffer, std::as_bytes(values));
    return buffer;
  }

  /// Gives later kernels a constant.
  void define(const std::string& name, size_t value) {
    constants_ += "const unsigned " + name + " = " + std::to_string(value) + ";\n  ";
  }

  void add(const CufftPlan& plan, DevicePointer from, DevicePointer to) {
    steps_.emplace_back(std::bind_front(plan, from, to));
  }
  void add(size_t count, const std::string& parameters, const std::string& statement,
           std::vector<DevicePointer> pointers) {
    steps_.push_back(cuda_.forEach(count, parameters, constants_ + statement, std::move(pointers)));
  }

  [[nodiscard]] Pipeline withResult(DevicePointer output, size_t floats) const {
    return {[buffers = buffers_, steps = steps_] {
              for (const Runner& step : steps) step();
            },
            [buffers = buffers_, &cuda = cuda_, output, floats] {
              Floats result(floats);
              cuda.read(output, std::as_writable_bytes(std::span(result)));
              return result;
            }};
  }

 private:
  const Cuda& cuda_;
  std::vector<CudaBuffer> buffers_;
  std::vector<Runner> steps_;
  std::string constants_;
};

inline Transform transformOf(const std::string& kind, const std::vector<size_t>& lengths,
                             size_t batch, clfftDirection direction = CLFFT_FORWARD) {
  Transform transform =
      tools::parseCase(kind + ":" + lengthsName(lengths) + ":s:" + std::to_string(batch));
  transform.direction = direction;
  return transform;
}

}  // namespace clfft::bench
