// The rule for a Formula node. Its parts are in plan/formula.
#pragma once

#include "model/formula.hpp"
#include "plan/planner.hpp"

namespace clfft {

/// In slices, if it would otherwise exceed the planner's limit on scratch.
Candidate solveFormula(Planner& planner, const Formula& formula);

}  // namespace clfft
