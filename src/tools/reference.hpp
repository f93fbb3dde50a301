// The right answer, from FFTW. FFTW is GPL, so nothing that includes this reaches a library.
#pragma once

#include "tools/host_data.hpp"

namespace clfft::tools {

/// One item's unscaled transform, computed in the next higher precision. Thread-safe.
Signal referenceTransform(const Transform& transform, const Signal& input);

}  // namespace clfft::tools
