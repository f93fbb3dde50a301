// What one work-group of a scheduled pass has to do, counted without generating it.
#pragma once

#include <vector>

#include "model/phase.hpp"

namespace clfft {

/// How a group meets global memory on one side.
struct Traffic {
  Count bytes = 0;
  Count tileRun = 0;    ///< contiguous bytes that the group touches
  Count rowRun = 0;     ///< contiguous bytes along the fastest dimension alone
  Count accessRun = 0;  ///< contiguous bytes that neighbouring work-items touch at once
  Count alignment = 0;  ///< the power of two, up to 128, that those accesses start at
  Count stride = 0;     ///< bytes from one run to the next
};

/// Operation counts are per work-item, in vectors if the schedule has lanes.
struct Workload {
  Count groups = 0;
  Count points = 0;  ///< the most complex values that a work-item holds at once
  Count largestUnit = 0;
  Count units = 0;
  Count arithmetic = 0;
  Count tableLoads = 0;
  Count localAccesses = 0;  ///< of one complex value
  Count exchanges = 0;
  Count localBytes = 0;  ///< without padding
  Traffic in;
  Traffic out;
};

Workload workloadOf(const Pass& pass, const Schedule& schedule, const std::vector<Phase>& phases);

}  // namespace clfft
