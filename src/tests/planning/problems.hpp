// Problems for the planner, and what it promises about any plan.
#pragma once

#include <string>
#include <vector>

#include "plan/plan.hpp"

namespace clfft::test {

Problem packed(const std::vector<Count>& lengths, Count batch, Storage input = Storage::Interleaved,
               Storage output = Storage::Interleaved);

/// A packed problem of each kind that this length has: Fourier, cosine, sine, convolution and
/// correlation, complex and real. The seed picks the batch, the place and the filter's length.
std::vector<Problem> everyKindOf(Count length, Precision precision, unsigned seed);

/// Up to 2^26 points along up to four axes, with windows, strides, formats and callbacks.
Problem randomProblem(unsigned seed);

/// The same with the parts of a pipeline: starts, weights, magnitudes, indexed callbacks, negative
/// strides, mixed axes, and short or varying filters.
Problem randomPipeline(unsigned seed);

/// Its settings, on one line.
std::string describe(const Problem& problem);

/// Empty if the problem has a plan whose passes all have a schedule, never race, keep to the
/// buffers' access and start and end where they should. A filter's adjoint, and its runs in other
/// buffers, must have such plans too, and read the same spectrum.
std::string faultInPlan(const Problem& problem, Ratings& ratings);

}  // namespace clfft::test
