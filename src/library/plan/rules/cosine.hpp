#pragma once

#include "plan/subproblem.hpp"

namespace clfft {

/// The Fourier transform that computes a cosine or sine transform. `sub` has that one axis, and two
/// real endpoints.
Subproblem asFourier(Subproblem sub, const Dimension& axis);

/// A subproblem on complex data as one on its real and its imaginary parts, which are one more
/// loop. Nothing unless both endpoints are interleaved, and no callback has to see whole elements.
std::optional<Subproblem> overParts(Subproblem sub);

}  // namespace clfft
