#include "api/to_problem.hpp"

#include <algorithm>

#include "model/text.hpp"
#include "opencl/error.hpp"

namespace clfft {
namespace {

/// A callback's offset is a uint.
constexpr Count kCallbackElements = Count{1} << 32;

Storage storageOf(clfftLayout layout) {
  if (layout == CLFFT_REAL) return Storage::Real;
  const bool planar = layout == CLFFT_COMPLEX_PLANAR || layout == CLFFT_HERMITIAN_PLANAR;
  return planar ? Storage::Planar : Storage::Interleaved;
}

std::vector<Axis> axesOf(const Shape& shape) {
  std::vector<Axis> axes;
  for (size_t i = 0; i < shape.lengths.size(); ++i) {
    if (shape.lengths[i] == 0) {
      throw Error(CLFFT_INVALID_ARG_VALUE, concat("length ", i + 1, " of the plan is 0"));
    }
    if (shape.lengths[i] == 1) {
      axes.emplace_back();
    } else if (i < shape.inStrides.size() && i < shape.outStrides.size()) {
      axes.push_back({saturated(shape.lengths[i]), saturated(shape.inStrides[i]),
                      saturated(shape.outStrides[i])});
    } else {
      throw Error(
          CLFFT_INVALID_PLAN,
          concat("the plan has ", shape.lengths.size(), " lengths, but ", shape.inStrides.size(),
                 " input and ", shape.outStrides.size(), " output strides"));
    }
  }
  return axes;
}

void requireValidInPlace(const Settings& settings) {
  if (settings.isReal()) {
    if (settings.inLayout == CLFFT_HERMITIAN_PLANAR ||
        settings.outLayout == CLFFT_HERMITIAN_PLANAR) {
      throw Error(CLFFT_INVALID_PLAN, "a Hermitian planar layout cannot be used in place");
    }
    return;
  }
  if (settings.inLayout != settings.outLayout) {
    throw Error(CLFFT_INVALID_ARG_VALUE,
                "a transform between interleaved and planar layouts cannot be in place");
  }
  const Shape& shape = settings.shape();
  const auto count = static_cast<std::ptrdiff_t>(
      std::min({shape.lengths.size(), shape.inStrides.size(), shape.outStrides.size()}));
  if (!std::equal(shape.inStrides.begin(), shape.inStrides.begin() + count,
                  shape.outStrides.begin())) {
    throw Error(CLFFT_INVALID_PLAN,
                concat("an in-place complex plan needs equal strides, but they are (",
                       join(shape.inStrides, ", "), ") and (", join(shape.outStrides, ", "), ")"));
  }
  if (settings.inDistance != settings.outDistance) {
    throw Error(CLFFT_INVALID_PLAN,
                concat("an in-place complex plan needs equal distances, but they are ",
                       settings.inDistance, " and ", settings.outDistance));
  }
}

void transposeOutput(Problem& problem) {
  if (problem.isReal() || problem.axes.size() == 1) {
    throw Error(CLFFT_TRANSPOSED_NOTIMPLEMENTED,
                "only complex 2D and 3D plans can have a transposed result");
  }
  Count packed = 1;
  for (const Axis& axis : problem.axes) {
    if (axis.length > 1 && axis.out != packed) {
      throw Error(CLFFT_TRANSPOSED_NOTIMPLEMENTED,
                  "a transposed result needs the default, packed output strides");
    }
    packed = saturatingProduct(packed, axis.length);
  }
  packed = 1;
  for (auto axis = problem.axes.rbegin(); axis != problem.axes.rend(); ++axis) {
    if (axis->length > 1) axis->out = packed;
    packed = saturatingProduct(packed, axis->length);
  }
}

}  // namespace

Problem toProblem(const Settings& settings) {
  const bool single = settings.precision == CLFFT_SINGLE || settings.precision == CLFFT_SINGLE_FAST;
  Problem problem{.precision = single ? Precision::Single : Precision::Double,
                  .input = storageOf(settings.inLayout),
                  .output = storageOf(settings.outLayout),
                  .axes = axesOf(settings.shape()),
                  .pre = settings.pre.code,
                  .post = settings.post.code};
  if (settings.batch > 1) {
    problem.loops = {{saturated(settings.batch), saturated(settings.inDistance),
                      saturated(settings.outDistance)}};
  }
  if (settings.location == CLFFT_INPLACE) {
    requireValidInPlace(settings);
    problem.overlap = Overlap::SameStart;
  }
  if (settings.transposed == CLFFT_TRANSPOSED) transposeOutput(problem);
  return problem;
}

void requireDeviceCanRun(const Problem& problem, const DeviceFacts& device) {
  if (problem.precision == Precision::Double && !device.hasDouble) {
    throw Error(CLFFT_DEVICE_NO_DOUBLE, concat(device.name, " has no double precision"));
  }
  for (const Side side : {Side::In, Side::Out}) {
    const char* name = side == Side::In ? "input" : "output";
    const std::vector<Axis> axes = storedAxes(problem, side);
    if (problem.callback(side)) {
      if (std::max(extent(axes, side), elementCount(axes)) <= kCallbackElements) continue;
      throw Error(
          CLFFT_INVALID_BUFFER_SIZE,
          concat("the ", name, " has more elements than a callback's 32-bit offset can count"));
    }
    Count bytes = bufferBytes(problem, side);
    if (side == Side::Out) {
      bytes =
          std::max(bytes, saturatingProduct(elementCount(axes), scalarBytes(problem.precision)));
    }
    if (bytes > device.memoryBytes) {
      throw Error(CLFFT_INVALID_BUFFER_SIZE,
                  concat("the ", name, " takes ", bytes == kUnbounded ? "more than " : "", bytes,
                         " bytes, and the device has ", device.memoryBytes));
    }
  }
}

}  // namespace clfft
