// What stands left of the arrow in a line of a tuning file.
#pragma once

#include <string>

#include "model/demands.hpp"
#include "model/pass.hpp"

namespace clfft {

/// Such as "problem single interleaved interleaved dft=256:1:1 loop=64:256:256". It has what was
/// asked, and so no choice of the planner can change it. Similar batch counts share one key.
std::string keyOf(const Request& request);

/// The keys that files of earlier releases have: a pass, and the passes of a plan's usual cut.
std::string keyOf(const Pass& whole);
std::string keyOf(std::span<const Pass> plan);

}  // namespace clfft
