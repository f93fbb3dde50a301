#include "api/arguments.hpp"

#include <algorithm>
#include <optional>

#include "api/boundary.hpp"
#include "model/text.hpp"
#include "opencl/query.hpp"

namespace clfft {
namespace {

constexpr size_t kMostAxes = 32;

void requireSizeable(std::span<const size_t> lengths) {
  Count points = 1;
  for (const size_t length : lengths) points = saturatingProduct(points, saturated(length));
  if (points == 0 || points >= saturated(SIZE_MAX)) {
    throw Error(CLFFT_INVALID_ARG_VALUE, concat("the lengths ", join(lengths, " x "),
                                                points == 0 ? " include a 0" : " overflow"));
  }
}

void requireMeaningfulMembers(const clfftAxis& axis, size_t index, bool planFilters) {
  const auto refuse = [&](std::string_view fault) {
    throw Error(CLFFT_INVALID_ARG_VALUE, concat("the ", nth(index), " axis ", fault));
  };
  if (axis.kind == CLFFT_AXIS_BATCH &&
      (axis.inLength > (planFilters ? 1 : 0) || axis.outLength != 0)) {
    refuse("is a batch axis, and so can be neither padded nor cropped");
  }
  if ((!planFilters && axis.filterLength != 0) ||
      (!hasFilter(familyOf(axis.kind)) && axis.filterOrigin != 0)) {
    refuse("has a filter's length or origin, but is no convolution or correlation");
  }
}

}  // namespace

size_t dimensionCount(const clfftDim& dim) {
  const int count = valueOf(dim);
  if (count < CLFFT_1D || count > CLFFT_3D) {
    throw Error(CLFFT_NOTIMPLEMENTED, concat("a plan has 1 to 3 dimensions, not ", count));
  }
  return count;
}

std::span<const size_t> lengthsArgument(const clfftDim& dim, const size_t* lengths) {
  requirePointer(lengths, "the lengths");
  const std::span<const size_t> list(lengths, dimensionCount(dim));
  requireSizeable(list);
  return list;
}

void requireKnownKind(const clfftAxis& axis, size_t index) {
  const int kind = valueOf(axis.kind);
  if (kind < 0 || kind >= std::ssize(kAxisKinds)) {
    throw Error(CLFFT_INVALID_ARG_VALUE,
                concat("the ", nth(index), " axis has the kind ", kind, ", which is not valid"));
  }
}

std::span<const clfftAxis> axesArgument(size_t count, const clfftAxis* axes) {
  requirePointer(axes, "the axes");
  if (count == 0 || count > kMostAxes) {
    throw Error(CLFFT_INVALID_ARG_VALUE,
                concat("a plan has 1 to ", kMostAxes, " axes, not ", count));
  }
  const std::span list(axes, count);
  std::vector<size_t> lengths;
  std::optional<Family> family;
  for (const clfftAxis& axis : list) {
    const size_t index = lengths.size();
    lengths.push_back(axis.length);
    requireKnownKind(axis, index);
    if (axis.kind == CLFFT_AXIS_BATCH) continue;
    const Family own = hasFilter(familyOf(axis.kind)) ? familyOf(axis.kind) : Family::Fourier;
    if (family && family != own) {
      throw Error(CLFFT_NOTIMPLEMENTED,
                  concat("the ", nth(index),
                         " axis does not go with those before it: transforms, convolutions and "
                         "correlations each need a plan of their own"));
    }
    family = own;
  }
  for (size_t i = 0; i < count; ++i)
    requireMeaningfulMembers(list[i], i, family && hasFilter(*family));
  requireSizeable(lengths);
  return list;
}

Count signedStride(size_t stride) {
  return std::clamp<Count>(static_cast<std::ptrdiff_t>(stride), -kUnbounded, kUnbounded);
}

cl_command_queue firstQueue(const cl_command_queue* queues) {
  cl_command_queue queue = required(queues, "the queues");
  if (queue == nullptr) throw Error(CLFFT_INVALID_COMMAND_QUEUE, "the queue is null");
  return queue;
}

std::span<const cl_event> waitListOf(cl_uint count, const cl_event* events) {
  if (count == 0) return {};
  if (events == nullptr ||
      std::find(events, std::next(events, count), nullptr) != std::next(events, count)) {
    throw Error(CLFFT_INVALID_EVENT_WAIT_LIST,
                concat("the wait list of ", count, " events is null or holds a null event"));
  }
  return {events, count};
}

ContextHandle retainContext(cl_context context) {
  if (context == nullptr) throw Error(CLFFT_INVALID_CONTEXT, "the context is null");
  return ContextHandle::retain(context);
}

cl_device_id deviceOf(cl_command_queue queue, cl_context context) {
  if (query<cl_context>(queue, CL_QUEUE_CONTEXT) != context) {
    throw Error(CLFFT_INVALID_CONTEXT, "the queue belongs to another context than the plan");
  }
  return query<cl_device_id>(queue, CL_QUEUE_DEVICE);
}

}  // namespace clfft
