// Messages for a callback whose function is missing. A driver's own seldom name that cause.
#pragma once

#include "model/problem.hpp"
#include "opencl/error.hpp"

namespace clfft {

/// Throws if the sources plainly lack a callback's function. Where a macro or an included file may
/// define it, that is for the compiler to find out.
void requireCallbacksDefined(const Problem& problem);

/// Whether the driver's compiler or linker gave this failure.
bool isBuildFailure(const Error& error);

/// A failure to build the problem's kernels, led by the function that is missing, if one is.
Error explainedFailure(const Problem& problem, const Error& error);

}  // namespace clfft
