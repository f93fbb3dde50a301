#pragma once

#include "codegen/serial_tile.hpp"

namespace clfft {

/// Emits the copy from the source into a tile (Side::In) or from a tile into the sink (Side::Out),
/// with whole vectors wherever the view's strides allow.
void emitStaging(Emitter& emitter, Side side, const SerialTile& tile);

}  // namespace clfft
