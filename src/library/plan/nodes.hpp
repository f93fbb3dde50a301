// Program -> passes: divides the nodes into jobs, and hands each to its rule.
#pragma once

#include "plan/job.hpp"
#include "plan/planner.hpp"

namespace clfft {

/// Temporary arrays get their places from `scratchStart` on. Between two arrays, pointwise nodes
/// may surround one other node, or stand between a transform and one that retraces its axes. Any
/// other program is impossible.
Candidate solveProgram(Planner& planner, Program program, Count scratchStart = 0);

/// For a rule that has added its nodes to job.opening(). The last of them stores nothing.
Candidate solveAs(Planner& planner, const Job& job, Program program);

}  // namespace clfft
