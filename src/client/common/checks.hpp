// Whether a transform is right. Both checks give the relative L2 error.
#pragma once

#include "client/common/workbench.hpp"

namespace clfft::client {

/// Transforms a signal whose spectrum is known in closed form.
double builtInCheck(Workbench& bench);

/// Transforms random data, and compares with FFTW. Throws if the client was built without it.
double verifyAgainstFftw(Workbench& bench);

/// False for NaN.
bool isAcceptable(double error, const tools::Transform& transform);

}  // namespace clfft::client
