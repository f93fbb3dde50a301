#pragma once

#include "codegen/emitter.hpp"

namespace clfft {

/// Emits a kernel body for one work-item, without barriers: each phase is a loop that reads one
/// copy of the tile in local memory and writes the other.
void emitSerialBody(Emitter& emitter);

}  // namespace clfft
