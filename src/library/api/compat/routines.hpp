// The core's routines, with the habits that clFFT's callers count on.
#pragma once

#include "runtime/compiler.hpp"

namespace clfft {

/// clFFT needs no scratch for packed rows up to this length, so its callers may give none.
inline constexpr Count kRowsWithoutScratch = 4096;

/// Finds the form in which the problem's callbacks compile, or says what they lack.
std::shared_ptr<const Routine> routineWithCallbacks(Compiler& compiler, const Problem& problem,
                                                    const Demands& demands,
                                                    const Environment& environment);

}  // namespace clfft
