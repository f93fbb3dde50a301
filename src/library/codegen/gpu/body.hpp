#pragma once

#include <functional>

#include "codegen/emitter.hpp"

namespace clfft {

/// The work-group's number in its launch.
Index groupNumber(Source& source);

/// Emits the code for the emitter's tile. The work-items hold it in registers, and exchange it
/// through local memory between phases. All of them must reach this code.
///
/// `whileLoading` emits what may run while the loads are on their way. Every work-item has done
/// that before any of them stores. `beforeStores` emits what may run once the source has been read.
void emitGpuTile(Emitter& emitter, const GpuSchedule& schedule,
                 const std::function<void()>& whileLoading = {},
                 const std::function<void()>& beforeStores = {});

/// The group's tile of each turn. See Pass::takesTurns.
void emitGpuTurns(Emitter& emitter, const GpuSchedule& schedule);

}  // namespace clfft
