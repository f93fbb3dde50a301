// Checks of what callers pass in, before any setting changes.
#pragma once

#include <span>

#include "math/integers.hpp"
#include "opencl/handle.hpp"
#include "report/axis_kinds.hpp"

namespace clfft {

/// The number of dimensions that a clfftDim argument names.
size_t dimensionCount(const clfftDim& dim);

/// A lengths argument, checked.
std::span<const size_t> lengthsArgument(const clfftDim& dim, const size_t* lengths);

/// `index` is the axis's place in its list, for the message.
void requireKnownKind(const clfftAxis& axis, size_t index);

/// An axes argument, checked.
std::span<const clfftAxis> axesArgument(size_t count, const clfftAxis* axes);

/// A stride, which is negative if its highest bit is set. Its size saturates at kUnbounded.
Count signedStride(size_t stride);

/// A count of 0 acts as 1, so the count is not needed.
cl_command_queue firstQueue(const cl_command_queue* queues);

std::span<const cl_event> waitListOf(cl_uint count, const cl_event* events);
ContextHandle retainContext(cl_context context);

/// Throws unless the queue is of this context.
cl_device_id deviceOf(cl_command_queue queue, cl_context context);

}  // namespace clfft
