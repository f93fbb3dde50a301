// Whether a pass may write the memory that it reads.
#pragma once

#include "model/pass.hpp"

namespace clfft {

/// How two views lie relative to each other, given how the problem's input and output do.
Overlap overlapOf(const View& a, const View& b, Overlap problem);

/// True if the pass's views are disjoint, or if each line provably writes nothing that another
/// line reads. A group loads its whole tile before it stores any of it.
bool isRaceFree(const Pass& pass, Overlap problem);

}  // namespace clfft
