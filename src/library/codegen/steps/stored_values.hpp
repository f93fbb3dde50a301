// The steps that treat each number by where it is stored, and not by its place in the tile.
#pragma once

#include "codegen/emitter.hpp"

namespace clfft {

void applyWeights(Emitter& emitter, const Weigh& weigh, Task& task);
void applyCallback(Emitter& emitter, const Call& call, Task& task);

}  // namespace clfft
