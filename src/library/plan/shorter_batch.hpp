// The last batch of a stream is often shorter than the others. The length of a pass's outermost
// loop is an argument, so the kernels of the longer batch can run it, and give the same bits.
#pragma once

#include <optional>

#include "model/demands.hpp"
#include "plan/choices.hpp"

namespace clfft {

/// The request that Demands::longerBatch speaks of.
Request withLongerBatch(Request request);

/// The choice for that request, with its loops cut down to the batch of `shorter`. Nothing unless
/// the batch is outermost in every pass.
std::optional<Choice> shortened(Choice longer, const Request& shorter);

}  // namespace clfft
