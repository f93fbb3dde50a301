// Turns the arithmetic between a formula's results into the function of a sweep.
#pragma once

#include <functional>
#include <span>

#include "plan/formula/graph.hpp"
#include "plan/formula/sweep.hpp"

namespace clfft {

/// The function that gives the `roots`. The tile holds the results in `held`, and all others are
/// loaded from their homes.
Function functionOf(const FormulaGraph& graph, std::span<const TermId> roots,
                    std::span<const TermId> held, const std::function<Addends(TermId)>& addendsOf);

Function sumOf(const Addends& addends, bool isComplex);

/// Has the function store its last result in that home, and no longer give it.
void storeLastResult(Function& function, HomeId home);

/// Has the tile hold what one of the function's loads gave, and returns that load's reading. It is
/// the largest by `sizeOf`, unless that is 0 for all.
std::optional<Reading> takeSource(Function& function,
                                  const std::function<Count(const Reading&)>& sizeOf);

}  // namespace clfft
