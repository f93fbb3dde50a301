// Tasks of a CPU kernel that load from a view, or store to one, without staging.
#pragma once

#include "codegen/emitter.hpp"

namespace clfft {

/// loadTask() and storeTask(), for a schedule with any number of lanes. With several, the side must
/// be one that maySkipStaging().
void loadUnstaged(Emitter& emitter, Task& task);
void storeUnstaged(Emitter& emitter, const Task& task);

}  // namespace clfft
