// Moving data between memory order and one line to a vector lane.
#pragma once

#include <vector>

#include "codegen/index.hpp"
#include "codegen/values.hpp"

namespace clfft {

/// Consecutive scalars from a `clfft_real` pointer, one to a lane.
Real loadLanes(Source& source, const std::string& pointer, const Index& offset);
void storeLanes(Source& source, const std::string& pointer, const Index& offset, const Real& value);

/// Consecutive interleaved complex numbers from a `clfft_real` pointer, one to a lane.
Complex loadComplexLanes(Source& source, const std::string& pointer, const Index& offset,
                         Count lanes);
void storeComplexLanes(Source& source, const std::string& pointer, const Index& offset,
                       const Complex& value, Count lanes);

/// One scalar for each lane.
Real gatherLanes(Source& source, const std::vector<Real>& scalars);

/// Lane j of result i is lane i of row j. There are as many rows as lanes.
std::vector<Real> transposeLanes(Source& source, std::vector<Real> rows);

}  // namespace clfft
