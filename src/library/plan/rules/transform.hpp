// The choices for a Transform node as a whole: the order of its axes, and its work array.
#pragma once

#include "plan/job.hpp"
#include "plan/planner.hpp"

namespace clfft {

/// For a node that leaves both to the planner.
Candidate solveTransform(Planner& planner, const Job& job, Transform node);

/// For a node that names its work array. A Product before it must have a factor that lies as the
/// source does, along the node's axes.
Candidate solveInOrder(Planner& planner, const Job& job, const Transform& node, const Array& work);

/// A transform, some steps, and a transform along the same axes in reverse, as one subproblem.
Candidate solveThereAndBack(Planner& planner, const Job& job, const Transform& there,
                            const std::vector<Step>& between, const Transform& back);

}  // namespace clfft
