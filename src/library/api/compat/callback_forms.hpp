// clFFT lets a post-callback use what the pre-callback declares where both land in one kernel, and
// lets both declare the same names where they do not. Our kernels are cut differently, so each pair
// has to work either way.
#pragma once

#include <vector>

#include "model/demands.hpp"

namespace clfft {

/// Requests to build in turn, whose callbacks' sources are complete whichever kernel they land in.
/// Some drivers print a line for each build that fails, so the first is made to compile. The others
/// are for names that Declarations cannot see.
std::vector<Request> callbackForms(const Problem& problem, const Demands& demands);

}  // namespace clfft
