#pragma once

#include "support/check.hpp"

namespace clfft::test {

/// A valid case drawn from kind x rank x length x layout x strides x place x precision x callbacks.
/// The same seed gives the same case on every platform.
Case randomCase(unsigned seed, size_t mostPoints);

/// The same with what clFFT.ext.h adds: more axes, windows, offsets, halves, cosines and filters.
Case randomExtendedCase(unsigned seed, size_t mostPoints);

/// The same in awkward buffers: overlapping ones, access flags, unusable scratch, and a small limit
/// on the size of a buffer.
Case randomAwkwardCase(unsigned seed, size_t mostPoints);

/// An extended or an awkward case with the parts of a pipeline: starts, weights, magnitudes,
/// indexed callbacks, negative strides, mixed axes, whole spectra, the opposite sign, and short,
/// varying, spectral and adjoint filters.
Case randomPipelineCase(unsigned seed, size_t mostPoints);

}  // namespace clfft::test
