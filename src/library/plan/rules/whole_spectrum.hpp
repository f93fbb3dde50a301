// Real samples to all of their bins. Half of the spectrum is computed, and the rest is copied from
// it, so that X[-k] is exactly conj(X[k]).
#pragma once

#include "plan/job.hpp"
#include "plan/planner.hpp"

namespace clfft {

/// The node's axes are in the order in which they are transformed.
Candidate solveWholeSpectrum(Planner& planner, const Job& job, const Transform& node);

}  // namespace clfft
