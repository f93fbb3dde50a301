// A pass as its kernel knows it. A number that only bounds or addresses data can be *open*: the
// kernel takes it as an argument. The outline has a stand-in for it, so passes that differ only in
// open numbers have one outline, and with it one schedule and one kernel.
//
//   open in                  are
//   any pass                 the numbers of open maps (see IndexMap::bound), the pitch that goes
//   with
//                            them, the count of sections, and a pitch that skips a part of the
//                            input
//   a pass of quick effort   also the lengths of loops, the strides of all but dense lines, and the
//                            tables that depend on the length
#pragma once

#include "model/launch_plan.hpp"

namespace clfft {

/// The outline of an outline is itself. In a fused launch no length is open, because lengths decide
/// the order of the tiles.
Pass outlineOf(Pass pass, bool isFused = false);
LaunchPlan outlineOf(LaunchPlan launch);

Count numberIn(const Pass& pass, PassNumber number);

/// What the kernel is given for an open number. It is never negative: the stand-in has the sign.
Count argumentFor(const Pass& pass, PassNumber number);

}  // namespace clfft
