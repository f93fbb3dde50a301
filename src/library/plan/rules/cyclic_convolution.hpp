// A convolution or correlation along one axis, as a cyclic convolution.
#pragma once

#include "model/filter.hpp"

namespace clfft {

/// What the length of a cycle must be. A circular axis keeps its own if that may be `Any`.
enum class CycleLength { Any, Smooth, PowerOfTwo };

/// Unless a circular axis keeps its length, the cycle is long enough that nothing wraps around into
/// a stored result, and is even if `real`.
CyclicFilter asCyclic(const Dimension& axis, bool correlates, bool real, CycleLength wanted);

}  // namespace clfft
