// Tells the cache that a tile's part of scratch is of no more use, so that it is never written
// back.
#pragma once

#include "codegen/emitter.hpp"

namespace clfft {

/// Discards the cache lines that this tile alone has read, if its source is spent scratch. All
/// work-items must reach this code.
void discardSource(Emitter& emitter, const GpuSchedule& schedule);

}  // namespace clfft
