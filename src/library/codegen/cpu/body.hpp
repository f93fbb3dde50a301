#pragma once

#include "codegen/cpu/prefetch.hpp"

namespace clfft {

/// Emits the code for the emitter's current tile, for one work-item and without barriers. The
/// phases are loops over the tile in local memory, and the prefetches are spread over them.
void emitCpuTile(Emitter& emitter, const CpuSchedule& schedule,
                 std::span<const Prefetch> prefetches);

}  // namespace clfft
