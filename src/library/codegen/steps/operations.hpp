#pragma once

#include <span>

#include "codegen/emitter.hpp"

namespace clfft {

/// Emits a phase's arithmetic on one task, and moves the task's elements to where they end up.
void applyOperations(Emitter& emitter, const Phase& phase, Task& task);

/// The same for all the tasks of a work-item, which may share the operands of a first Evaluate.
void applyOperations(Emitter& emitter, const Phase& phase, std::span<Task> tasks);

}  // namespace clfft
