// Inputs whose results can be written down without a second FFT library.
#pragma once

#include <complex>
#include <vector>

#include "tools/transform.hpp"

namespace clfft::client {

/// One batch item's stored elements before and after the transform.
struct KnownSignal {
  std::vector<std::complex<double>> input;
  std::vector<std::complex<double>> output;
  long double usualSquare = 0;  ///< see ErrorMeter::expectAtLeast
};

/// `overlaps` says that some input elements share an address.
KnownSignal knownSignal(const tools::Transform& transform, bool overlaps);

}  // namespace clfft::client
