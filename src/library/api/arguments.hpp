// Checks of the shapes that callers pass in, before any setting changes.
#pragma once

#include <span>

#include "clFFT.ext.h"
#include "math/integers.hpp"

namespace clfft {

/// The number of dimensions that a clfftDim argument names.
size_t dimensionCount(const clfftDim& dim);

/// A lengths argument, checked.
std::span<const size_t> lengthsArgument(const clfftDim& dim, const size_t* lengths);

/// An axes argument, checked.
std::span<const clfftAxis> axesArgument(size_t count, const clfftAxis* axes);

/// Only the first two can share a plan.
enum class Family { Fourier, Cosine, Convolution, Correlation };
Family familyOf(clfftAxisKind kind);

/// The value, or kUnbounded if that is less.
Count saturated(size_t value);

/// A stride, which is negative if its highest bit is set. Its size saturates likewise.
Count signedStride(size_t stride);

}  // namespace clfft
