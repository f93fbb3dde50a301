// Complex to real along several axes, out of place, with no scratch. The data waits in the output,
// which has room for all bins but one of each row. See PackedEdges.
#pragma once

#include "plan/rules/row_column.hpp"

namespace clfft {

/// Impossible unless the rows have an even length, and both arrays are plain.
Candidate solveWithPackedEdges(Planner& planner, RowColumn whole);

/// The real axis is the last one. The source's steps, if any, are conjugations.
PackedEdges edgesOf(std::span<const Axis> axes, std::span<const Axis> loops,
                    const Endpoint& source);

}  // namespace clfft
