// What one run of a routine is given.
#pragma once

#include <array>
#include <span>

#include "model/view.hpp"
#include "opencl/query.hpp"

namespace clfft {

/// One buffer, or a real and an imaginary plane.
using Planes = std::array<cl_mem, 2>;

struct Memory {
  Planes planes{};
  Count start = 0;  ///< of the data, in scalars; for a callback's data, in bytes
};

using Scalars = std::array<double, ValueFunction::kScalars>;

struct Run {
  cl_command_queue queue = nullptr;
  std::span<const cl_event> wait;
  std::array<Memory, kBufferCount> buffers{};  ///< no other run may have the counters at once
  Scalars preScalars{};
  Scalars postScalars{};
  Count preOrdinal = 0;  ///< of the first element, if the data is a part of the user's array
  Count postOrdinal = 0;
  double orientation = 1;
  double scale = 1;
  bool isAdjoint = false;
  bool overwritesInput = false;
  std::span<const Memory> arrays;  ///< of a formula
  std::span<const double> scalars;

  Memory& operator[](Buffer buffer) { return buffers.at(static_cast<std::size_t>(buffer)); }
  const Memory& operator[](Buffer buffer) const {
    if (buffer >= Buffer::Arrays) return arrays[arrayIn(buffer)];
    return buffers.at(static_cast<std::size_t>(buffer));
  }

  /// Whether the queue ends each command before it starts the next.
  [[nodiscard]] bool isInOrder() const {
    return (query<cl_command_queue_properties>(queue, CL_QUEUE_PROPERTIES) &
            CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  }
};

}  // namespace clfft
