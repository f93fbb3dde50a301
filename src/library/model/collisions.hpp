// Whether strides send two results to one address.
#pragma once

#include "model/axis.hpp"

namespace clfft {

/// True only if two elements do share an output address. The search has a bounded number of steps,
/// so in a large array whose strides interleave it can miss a collision that involves three or more
/// axes. The array's extent must be below kUnbounded.
bool outputCollides(std::vector<Axis> axes);

}  // namespace clfft
