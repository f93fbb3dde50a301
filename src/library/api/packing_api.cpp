// The exported function that works out the strides of packed data.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "api/arguments.hpp"
#include "api/boundary.hpp"
#include "api/settings.hpp"
#include "model/text.hpp"

using namespace clfft;

namespace {

struct PackedSide {
  const char* name;
  size_t clfftAxis::*stride;
  size_t clfftAxis::*storedLength;
  clfftLayout layout;
  clfftLayout otherLayout;
};

/// The elements that a side needs along the first transformed axis, if it stores all of it.
Count roomOfRow(Count length, const PackedSide& side, bool inPlace) {
  if (isHermitian(side.layout)) return length / 2 + 1;
  if (!inPlace || side.layout != CLFFT_REAL || side.otherLayout == CLFFT_REAL) return length;
  // The row shares its memory with its bins, each of which takes two real numbers.
  return saturatingProduct(2, isHermitian(side.otherLayout) ? length / 2 + 1 : length);
}

void packSide(std::span<clfftAxis> axes, const PackedSide& side, bool inPlace) {
  const auto isTransformed = [](const clfftAxis& axis) {
    return familyOf(axis.kind) != Family::Batch;
  };
  const auto row = std::find_if(axes.begin(), axes.end(), isTransformed);
  Count next = 1;
  for (auto axis = axes.begin(); axis != axes.end(); ++axis) {
    size_t& stride = (*axis).*side.stride;
    if (stride == 0) {
      // Anything larger would be taken for a negative stride.
      if (next >= saturated(PTRDIFF_MAX)) {
        throw Error(CLFFT_INVALID_ARG_VALUE, concat("the packed ", side.name, " stride of the ",
                                                    nth(axis - axes.begin()), " axis overflows"));
      }
      stride = static_cast<size_t>(next);
    }
    Count room = saturated(axis->length);
    if (axis == row) room = roomOfRow(room, side, inPlace);
    if (const size_t stored = (*axis).*side.storedLength; stored != 0 && !inPlace)
      room = saturated(stored);
    next = saturatingProduct(std::abs(signedStride(stride)), room);
  }
}

}  // namespace

clfftStatus clfftPackStrides(size_t axisCount, clfftAxis* axes, clfftLayout in, clfftLayout out,
                             clfftResultLocation location) {
  return guarded([&] {
    if (axisCount == 0) throw Error(CLFFT_INVALID_ARG_VALUE, "there are no axes");
    requirePointer(axes, "the axes");
    requireEnumerator(valueOf(in), ENDLAYOUT, "layout");
    requireEnumerator(valueOf(out), ENDLAYOUT, "layout");
    requireEnumerator(valueOf(location), ENDPLACE, "result location");
    const std::span given(axes, axisCount);
    for (size_t i = 0; i < axisCount; ++i) {
      requireKnownKind(given[i], i);
      if (given[i].length == 0)
        throw Error(CLFFT_INVALID_ARG_VALUE, concat("the ", nth(i), " axis has the length 0"));
    }
    // A copy, so that a failure changes nothing.
    std::vector<clfftAxis> copy(given.begin(), given.end());
    const bool inPlace = location == CLFFT_INPLACE;
    packSide(copy, {"input", &clfftAxis::inStride, &clfftAxis::inLength, in, out}, inPlace);
    packSide(copy, {"output", &clfftAxis::outStride, &clfftAxis::outLength, out, in}, inPlace);
    std::copy(copy.begin(), copy.end(), given.begin());
  });
}
