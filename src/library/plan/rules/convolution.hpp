// Convolution and correlation as a whole: the padded length of each axis, the filter's spectrum,
// and the nodes that lead to the product and back.
#pragma once

#include "plan/job.hpp"
#include "plan/planner.hpp"

namespace clfft {

Candidate solveConvolution(Planner& planner, Job job, const Convolution& node);

}  // namespace clfft
