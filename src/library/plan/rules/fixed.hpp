// A fixed kernel is one pass. What it cannot do as it loads or stores goes into a copy beside it.
#pragma once

#include "plan/job.hpp"
#include "plan/planner.hpp"

namespace clfft {

Candidate solveFixed(Planner& planner, const Job& job, const Fixed& node);

}  // namespace clfft
