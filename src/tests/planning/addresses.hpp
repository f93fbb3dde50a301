// Lists what a pass reaches, one scalar at a time, by the formulas of IndexMap.
#pragma once

#include <functional>
#include <span>

#include "model/pass.hpp"

namespace clfft::test {

/// Gets the number of a combination of indices, the sum of index * weight for each weight, and the
/// position along each axis of the subproblem.
using SumVisitor = std::function<void(Count, const Axis&, std::span<const Count>)>;

void forEachSum(std::span<const Axis> axes, const SumVisitor& visit);

/// Visits each line's number with each scalar of the buffer that it loads, or stores.
void forEachScalar(const Pass& pass, Side side, const std::function<void(Count, Count)>& visit);

}  // namespace clfft::test
