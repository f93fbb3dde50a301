// The Evaluate step: finds the indices of an element, and loads the operands there.
#pragma once

#include <span>
#include <vector>

#include "codegen/emitter.hpp"

namespace clfft {

/// For a step that does not mix. It takes the same element of each task before the next, so that
/// what neighbouring lines load alike need not be held for long.
void applyEvaluate(Emitter& emitter, const Evaluate& step, std::span<Task> tasks);

/// The step's results at one place of the task. `inputs` are the elements that the tile has there.
std::vector<Complex> evaluated(Emitter& emitter, const Evaluate& step, const Task& task,
                               std::span<const Element> inputs);

/// The OpenCL C that such steps of a kernel call. Empty if it has none.
std::string functionsForTerms(std::span<const ScheduledPass> passes);

}  // namespace clfft
