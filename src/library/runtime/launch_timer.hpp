// Times kernels on buffers and queues of its own.
#pragma once

#include <array>

#include "model/demands.hpp"
#include "runtime/executor.hpp"

namespace clfft {

class LaunchTimer {
 public:
  /// The buffers are large enough for any pass of the request's plan, which has no callbacks.
  LaunchTimer(const Device& device, const Request& request, std::size_t scratchBytes,
              Count filterBytes);

  /// By the device's clock: the least of 7 runs, or the same quantile of more.
  [[nodiscard]] double seconds(const Launch& launch) const;

  /// By the host's clock: the time for each of many runs in a row, so that the cost of queueing
  /// counts where it is the limit.
  [[nodiscard]] double secondsInARow(std::vector<Launch> launches) const;

 private:
  /// Also makes the counters that the run needs.
  Run runOf(const Routine& routine, BufferHandle& counters) const;

  cl_context context_;
  QueueHandle queue_;
  QueueHandle untimedQueue_;
  std::vector<BufferHandle> buffers_;
  Run run_;  ///< with those buffers
};

}  // namespace clfft
