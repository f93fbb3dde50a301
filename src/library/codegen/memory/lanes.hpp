// Moving data between memory order and one line to a vector lane.
#pragma once

#include <vector>

#include "codegen/memory/lane_order.hpp"
#include "codegen/memory/scalars.hpp"

namespace clfft {

/// `low` and `high` hold interleaved complex numbers, in the order of the lines.
Complex parted(Source& source, const Real& low, const Real& high, LaneOrder order);

/// The reverse, with `low` as the real part and `high` as the imaginary one.
Complex interleaved(Source& source, const Complex& value, LaneOrder order);

/// Consecutive interleaved complex numbers, one for each line.
Complex loadComplexLanes(Source& source, const Address& address, LaneOrder order,
                         const Condition& wanted = {});

/// Stores the first `count` numbers, which are at least half. The two stores may overlap.
void storeComplexLanes(Source& source, const Address& address, const Complex& value,
                       LaneOrder order, Count count);

/// The last lane first.
Real reverseLanes(Source& source, const Real& value, Count lanes);

/// From the order of lines to that of lanes, or back.
Real reorderLanes(Source& source, const Real& value, LaneOrder order);

/// One scalar for each line.
Real gatherLanes(Source& source, const std::vector<Real>& scalars, LaneOrder order);

/// One complex number for each line, and the reverse. Each number stays whole until it is in a
/// vector, which suits code that computes on clfft_complex.
Complex gatherPairs(Source& source, const std::vector<Complex>& numbers, LaneOrder order);
std::vector<Complex> scatterPairs(Source& source, const Complex& value, LaneOrder order);

/// Lane j of result i is lane i of row j. There are as many rows as lanes.
std::vector<Real> transposeLanes(Source& source, std::vector<Real> rows);

/// Turns vectors that hold `lanes` lines end to end into one vector for each scalar of a line.
std::vector<Real> linesToLanes(Source& source, std::vector<Real> run, Count lanes);

/// The reverse.
std::vector<Real> lanesToLines(Source& source, std::vector<Real> run, Count lanes);

}  // namespace clfft
