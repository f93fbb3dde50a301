#pragma once

#include "plan/job.hpp"
#include "plan/planner.hpp"

namespace clfft {

/// One pass.
Candidate solveCopy(Planner& planner, const Job& job, const Copy& copy);

}  // namespace clfft
