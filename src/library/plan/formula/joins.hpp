// Steps that a GPU may do in the phase of a Dft beside them, which saves exchanges but takes more
// registers.
#pragma once

#include <vector>

#include "model/step.hpp"

namespace clfft {

/// Each other way to do a pass's steps. See Mirror::joinsDft and Evaluate::joinsDfts.
std::vector<std::vector<Step>> joinedForms(const std::vector<Step>& steps);

}  // namespace clfft
