// Finds the results of a formula that are so alike that one sweep can give them all.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "plan/formula/graph.hpp"

namespace clfft {

/// Whether they are equal transforms, each of the result of one along another axis that nothing
/// else reads.
bool areLikeTransforms(const FormulaGraph& graph, std::span<const TermId> ids);

/// The reader of each member of a stack, if those are like transforms that must be stored anyway.
std::optional<std::vector<TermId>> likeReadersOf(const FormulaGraph& graph,
                                                 std::span<const TermId> members);

/// The later outputs that are arithmetic on the same results as this one, and have its axes.
std::vector<TermId> outputsBeside(const FormulaGraph& graph, TermId output);

}  // namespace clfft
