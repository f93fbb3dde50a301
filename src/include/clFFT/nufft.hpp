// A non-uniform FFT. Programs get it through clFFT.hpp.
#ifndef CLFFT_NUFFT_HPP
#define CLFFT_NUFFT_HPP

#include "../clFFT.nufft.h"
#include "arguments.hpp"

namespace clfft {
inline namespace v1 {

/// Coordinates on the device: a buffer for each axis, each with its offset. See clfftPoints.
struct Points {
  std::size_t count = 0;
  std::vector<Data> axes;
  std::size_t stride = 1;
};

/// A non-uniform FFT on one queue, which it retains. See clfftCreateNufft.
class Nufft {
 public:
  /// For frequencies, only the number of the lengths matters.
  Nufft(cl_command_queue queue, const std::vector<std::size_t>& lengths, double tolerance,
        clfftPrecision precision = CLFFT_SINGLE, clfftNufftKind kind = CLFFT_NUFFT_MODES)
      : own_(queue, clfftDestroyNufft), dimensions_(lengths.size()) {
    check(clfftCreateNufft(&own_.handle, own_.context, precision, kind, lengths.size(),
                           lengths.data(), tolerance));
  }

  /// For the C functions. It is 0 once the plan has been moved from.
  [[nodiscard]] clfftNufftHandle handle() const noexcept { return own_.handle; }

  /// Each of these is the C function with "clfftSetNufft" for "set".
  void setSign(int sign) { check(clfftSetNufftSign(handle(), sign)); }
  void setModeOrder(clfftModeOrder order) { check(clfftSetNufftModeOrder(handle(), order)); }
  void setPoints(const Points& points) {
    const clfftPoints first = inC(points);
    check(clfftSetNufftPoints(handle(), own_.queue, 0, nullptr, &first, nullptr));
  }
  void setPoints(const Points& points, const Points& frequencies) {
    const clfftPoints first = inC(points);
    const clfftPoints second = inC(frequencies);
    check(clfftSetNufftPoints(handle(), own_.queue, 0, nullptr, &first, &second));
  }
  void setWeights(const Data& weights) {
    detail::requireOneBuffer(weights, "the weights");
    check(
        clfftSetNufftWeights(handle(), own_.queue, 0, nullptr, weights.planes[0], weights.offset));
  }

  /// These queue a run, and do not wait for it.
  void toPoints(const Data& input, const Data& output, BatchSize vectors = 1) {
    enqueue(CLFFT_NUFFT_TO_POINTS, input, output, vectors);
  }
  void fromPoints(const Data& input, const Data& output, BatchSize vectors = 1) {
    enqueue(CLFFT_NUFFT_FROM_POINTS, input, output, vectors);
  }
  void normal(const Data& input, const Data& output, BatchSize vectors = 1) {
    enqueue(CLFFT_NUFFT_NORMAL, input, output, vectors);
  }
  void enqueue(clfftNufftOperation operation, const Data& input, const Data& output,
               BatchSize vectors = 1, const std::vector<cl_event>& wait = {},
               cl_event* done = nullptr) {
    detail::requireOneBuffer(input, "the input");
    detail::requireOneBuffer(output, "the output");
    check(clfftEnqueueNufft(handle(), operation, vectors, own_.queue,
                            static_cast<cl_uint>(wait.size()), wait.data(), done, input.planes[0],
                            input.offset, output.planes[0], output.offset));
  }

  [[nodiscard]] double correction(double frequency) const {
    double factor = 0;
    check(clfftGetNufftCorrection(handle(), frequency, &factor));
    return factor;
  }
  [[nodiscard]] std::string description() const {
    return detail::textFrom(clfftGetNufftDescription, handle());
  }
  [[nodiscard]] cl_ulong memoryUsage() const {
    cl_ulong bytes = 0;
    check(clfftGetNufftMemoryUsage(handle(), &bytes));
    return bytes;
  }

 private:
  [[nodiscard]] clfftPoints inC(const Points& points) const {
    if (points.axes.size() != dimensions_) {
      throw Error(CLFFT_INVALID_ARG_VALUE, "the plan has " + std::to_string(dimensions_) +
                                               " axes, but got coordinates for " +
                                               std::to_string(points.axes.size()));
    }
    clfftPoints converted{points.count, {}, {}, points.stride};
    for (std::size_t axis = 0; axis < dimensions_; ++axis) {
      detail::requireOneBuffer(points.axes[axis], "a coordinate");
      converted.buffers[axis] = points.axes[axis].planes[0];
      converted.offsets[axis] = points.axes[axis].offset;
    }
    return converted;
  }

  detail::OnQueue own_;
  std::size_t dimensions_;
};

}  // namespace v1
}  // namespace clfft

#endif
