// One signal against a bank of filters. The signal is transformed once, into scratch. The way back
// loads that spectrum for each filter, and multiplies as it loads.
#pragma once

#include "plan/planner.hpp"

namespace clfft {

/// `order` has the axes that need transforming. Impossible unless the filter varies along a loop
/// along which the input does not.
Candidate solveBank(Planner& planner, std::span<const std::size_t> order,
                    const Preparation& preparation);

}  // namespace clfft
