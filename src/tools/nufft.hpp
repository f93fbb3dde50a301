// Non-uniform FFTs as the programs use them, and the direct sums that they are checked against.
#pragma once

#include "clFFT.nufft.h"
#include "tools/devices.hpp"
#include "tools/host_data.hpp"

namespace clfft::tools {

struct Nufft {
  clfftPrecision precision = CLFFT_SINGLE;
  clfftNufftKind kind = CLFFT_NUFFT_MODES;
  std::vector<size_t> lengths;  ///< of frequencies, only their number matters
  double tolerance = 1e-5;
  int sign = -1;
  clfftModeOrder order = CLFFT_MODES_CENTRED;
};

/// Places in up to three dimensions. The others are 0.
using Places = std::vector<std::array<long double, 3>>;

/// The first axis varies fastest.
Places::value_type modeAt(size_t index, const std::vector<size_t>& lengths, clfftModeOrder order);
Places modesOf(const std::vector<size_t>& lengths, clfftModeOrder order);

/// The same points, from -pi to pi.
Places withinPeriod(Places points);

/// For each target t, the sum over the sources s of values[s] exp(sign i s . t).
Signal directSums(const Places& sources, std::span<const Signal::value_type> values,
                  const Places& targets, int sign);

/// Real numbers of one precision in a buffer, after `offset` NaNs.
class RealBuffer {
 public:
  RealBuffer(cl_context context, clfftPrecision precision, std::span<const double> numbers,
             size_t offset = 0);

  [[nodiscard]] cl_mem get() const { return buffer_.get(); }

  /// All that it holds, as complex numbers.
  [[nodiscard]] Signal read(const Session& session) const;

 private:
  clfftPrecision precision_;
  size_t count_;
  BufferHandle buffer_;
};

/// Two real numbers for each.
std::vector<double> partsOf(const Signal& values);

/// Points on a device, with each one's coordinates together.
class PointBuffer {
 public:
  PointBuffer(cl_context context, const Nufft& nufft, const Places& points, size_t offset = 0);

  [[nodiscard]] const clfftPoints* get() const { return &points_; }

 private:
  RealBuffer buffer_;
  clfftPoints points_;
};

/// Owns a handle.
class NufftPlan {
 public:
  NufftPlan(cl_context context, const Nufft& nufft);
  NufftPlan(const NufftPlan&) = delete;
  NufftPlan(NufftPlan&&) = delete;
  NufftPlan& operator=(const NufftPlan&) = delete;
  NufftPlan& operator=(NufftPlan&&) = delete;
  ~NufftPlan() { clfftDestroyNufft(&handle_); }

  [[nodiscard]] clfftNufftHandle handle() const { return handle_; }
  [[nodiscard]] std::string description() const;
  [[nodiscard]] cl_ulong memoryUsage() const;

 private:
  NufftPlan() = default;

  clfftNufftHandle handle_ = 0;
};

}  // namespace clfft::tools
