#pragma once

#include "model/problem.hpp"

namespace clfft {

/// The problem with callbacks of the same forms that change nothing. Its plans are the same, and
/// it can run on any data, which the user's code must never see.
Problem withIdleCallbacks(Problem problem);

}  // namespace clfft
