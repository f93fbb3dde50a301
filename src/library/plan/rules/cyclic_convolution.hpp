// A convolution or correlation along one axis, as a cyclic convolution.
#pragma once

#include "model/filter.hpp"

namespace clfft {

/// A circular axis keeps its length, unless it is `stretched` to one that has butterflies. Any
/// other is long enough that nothing wraps around into a stored result, and is even if
/// `real`.
CyclicFilter asCyclic(const Dimension& axis, bool correlates, bool real, bool stretched);

}  // namespace clfft
