// A long signal with a short filter, as many short cyclic convolutions: overlap-save. With K taps,
// a section of N samples gives N - K + 1 results, its hop; the others have wrapped around.
//
//   signal      0 0 a b c d e f g h i j      K = 3, N = 6
//   section 0   0 0 a b c d                  gives the results at a to d
//   section 1           c d e f g h          gives those at e to h
#pragma once

#include "plan/planner.hpp"
#include "plan/rules/filter_spectrum.hpp"

namespace clfft {

/// One candidate for each size of section that is worth rating. There are none unless the axes that
/// need transforming are one or two linear ones, without starts.
std::vector<Candidate> solveInSections(Planner& planner, const Filtering& filtering);

}  // namespace clfft
