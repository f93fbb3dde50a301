#pragma once

#include "codegen/emitter.hpp"

namespace clfft {

/// The work-group's number in its launch.
Index groupNumber(Source& source);

/// Emits the code for the emitter's tile. The work-items hold it in registers, and exchange it
/// through local memory between phases. All of them must reach this code.
void emitGpuTile(Emitter& emitter, const GpuSchedule& schedule);

}  // namespace clfft
