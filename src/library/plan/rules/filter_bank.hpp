// One signal against a bank of filters. The signal is transformed once, into scratch. The way back
// loads that spectrum for each filter, and multiplies as it loads.
#pragma once

#include "plan/planner.hpp"
#include "plan/rules/filter_spectrum.hpp"

namespace clfft {

/// Impossible unless the filter varies along an index along which the input does not.
Candidate solveBank(Planner& planner, const Filtering& filtering);

}  // namespace clfft
