#pragma once

#include "model/problem.hpp"

namespace clfft {

/// Gives the output the strides of CLFFT_TRANSPOSED. Throws where clFFT's rules forbid that.
void transposeOutput(Problem& problem);

}  // namespace clfft
