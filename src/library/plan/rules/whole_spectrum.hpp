// Real samples to all of their bins. Half of the spectrum is computed, and the rest is copied from
// it, so that X[-k] is exactly conj(X[k]).
#pragma once

#include "plan/planner.hpp"

namespace clfft {

/// `axes` are the problem's, in the order in which they are transformed.
Candidate solveWholeSpectrum(Planner& planner, std::span<const Dimension> axes);

}  // namespace clfft
