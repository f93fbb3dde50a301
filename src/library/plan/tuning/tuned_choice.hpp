#pragma once

#include "plan/choices.hpp"
#include "plan/tuning/table.hpp"

namespace clfft {

/// What the table has for the request, or else for its passes, and for the rest what the cost model
/// prefers.
std::optional<Choice> tunedChoice(const Request& request, const DeviceTraits& device,
                                  TuningTable& table);

/// What follows the arrow in the request's line.
std::string textOf(const Choice& choice);

}  // namespace clfft
