#pragma once

#include <vector>

#include "codegen/values/numbers.hpp"
#include "model/step.hpp"

namespace clfft {

/// Emits the forward transform of any number of values as straight-line code. A real side halves
/// the work: real input is read from the real parts alone, and real output from the first half of
/// the inputs. All outputs are returned, as the source drops whatever is not used.
std::vector<Complex> butterfly(const std::vector<Complex>& inputs,
                               Symmetry symmetry = Symmetry::None);

}  // namespace clfft
