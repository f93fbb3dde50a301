// Problems for the planner, and what it promises about any plan.
#pragma once

#include <string>
#include <vector>

#include "plan/plan.hpp"

namespace clfft::test {

/// A problem, and the demands that the C interface would make with it.
struct Example : Problem {
  Demands demands{.rowsWithoutScratch = 4096};

  operator Request() const {  // NOLINT(*-explicit-*): tests hand it straight to the planner
    Request request{programOf(*this), demands};
    request.demands.mayStartOdd = demands.overlap == Overlap::SameStart && kind() != Kind::Complex;
    return request;
  }
};

Example packed(const std::vector<Count>& lengths, Count batch, Layout input = Layout::Interleaved,
               Layout output = Layout::Interleaved);

/// The same with the batch as the fastest index.
Example interleaved(const std::vector<Count>& lengths, Count batch,
                    Layout input = Layout::Interleaved, Layout output = Layout::Interleaved);

/// A packed problem of each kind that this length has: Fourier, cosine, sine, convolution and
/// correlation, complex and real. The seed picks the batch, the place and the filter's length.
std::vector<Example> everyKindOf(Count length, Precision precision, unsigned seed);

/// Up to 2^26 points along up to four axes, with windows, strides, formats and callbacks.
Example randomProblem(unsigned seed);

/// The same with the parts of a pipeline: starts, weights, magnitudes, indexed callbacks, negative
/// strides, mixed axes, and short or varying filters.
Example randomPipeline(unsigned seed);

/// Its settings, on one line.
std::string describe(const Example& problem);

/// Empty if the problem has a plan whose passes all have a schedule, never race, keep to the
/// buffers' access and start and end where they should. A filter's adjoint, and its runs in other
/// buffers, must have such plans too, and read the same spectrum.
std::string faultInPlan(const Example& problem, Ratings& ratings);

/// From the taps of its filter to this spectrum.
Request preparationFor(const Example& problem, const FilterSpectrum& spectrum);

/// The passes of the request's effort, or of full effort where quick effort has none.
std::optional<Plan> planFor(const Request& request, Ratings& ratings);

}  // namespace clfft::test
