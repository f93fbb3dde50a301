// Work that no steps describe, written in OpenCL C by hand.
#pragma once

#include <string>

#include "math/integers.hpp"

namespace clfft {

/// Each line gets `groups` work-groups, and all of their work-items call
///
///   void name(__global const clfft_real* from, const clfft_index* from_strides,
///             __global clfft_real* to, const clfft_index* to_strides,
///             clfft_index group, __local clfft_real* shared)
///
/// The pointers are at the line's start, in arrays that lie apart. The strides count scalars, and
/// there is one for each axis of the node. The parts of a complex number are neighbours.
struct FixedKernel {
  std::string name;
  std::string source;
  Count groups = 1;
  Count threads = 1;  ///< in a group, unless the device allows fewer
  Count localScalars = 1;

  bool operator==(const FixedKernel&) const = default;
};

}  // namespace clfft
