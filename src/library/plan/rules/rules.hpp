// The rules that turn a subproblem into passes. A rule offers complete candidates to the selector,
// or none if it does not apply. The list of rules is in plan/planner.cpp.
#pragma once

#include "plan/planner.hpp"

namespace clfft {

/// One pass, which holds all of the axes in its tile.
void offerOneTile(Planner& planner, const Subproblem& sub, Selector& selector);

/// A convolution in one pass to scratch, and a copy. It is for one that would race in place.
void offerTileAndCopy(Planner& planner, const Subproblem& sub, Selector& selector);

/// Two passes for several axes, which share one axis between them.
void offerSharedAxis(Planner& planner, const Subproblem& sub, Selector& selector);

// The rest are for one axis that is too long for a tile, or too slow in one.

/// Cooley and Tukey's algorithm, with one pass for each factor of the length.
void offerSplit(Planner& planner, const Subproblem& sub, Selector& selector);

/// A slower split that needs no scratch in place.
void offerSplitInPlace(Planner& planner, const Subproblem& sub, Selector& selector);

/// Bluestein's algorithm with a split convolution.
void offerBluestein(Planner& planner, const Subproblem& sub, Selector& selector);

/// Rader's algorithm for a prime p, with a convolution of p - 1 points that is split in two. It
/// pays where neighbouring lines are neighbours in memory, so that its reorderings move whole runs.
void offerRader(Planner& planner, const Subproblem& sub, Selector& selector);

/// A convolution with one pass for each factor and each direction; the two in the middle are one.
void offerSplitConvolution(Planner& planner, const Subproblem& sub, Selector& selector);

/// A real pass over one factor, and a complex transform over the others for half of its bins.
void offerRealSplit(Planner& planner, const Subproblem& sub, Selector& selector);

/// A complex transform of pairs of samples, and a pass that mirrors. It halves the work where a
/// real split cannot, because the only factor beside a large prime is a short one.
void offerRealPairs(Planner& planner, const Subproblem& sub, Selector& selector);

/// A complex convolution between two real passes over one factor. It needs all bins of the filter.
void offerRealConvolution(Planner& planner, const Subproblem& sub, Selector& selector);

// For quick effort.

/// False for the parts of a convolution at its filter. That cycle is a power of two, which many
/// sizes share as it is.
inline bool takesAnyLength(const Subproblem& sub) {
  return !sub.returns() && !hasStep<Product>(sub.source.steps) && !sub.source.isFolded() &&
         !sub.sink.isFolded();
}

/// Bluestein's algorithm over one of a few cycles, in which the length is only a bound and a table.
void offerAnyLength(Planner& planner, const Subproblem& sub, Selector& selector);

// What several rules use.

/// Whether it is a transform, or a convolution, along one axis.
inline bool isLineTransform(const Subproblem& sub) {
  return sub.axes.size() == 1 && !sub.returns();
}
inline bool isLineConvolution(const Subproblem& sub) {
  return sub.axes.size() == 1 && sub.returns();
}

/// The pass that holds all of the axes in its tile, whether or not that fits.
PassDraft tilePass(Planner& planner, const Subproblem& sub);

/// Bluestein's algorithm for a complex line, with a convolution that is split into these factors.
Candidate chirpOver(Planner& planner, Subproblem sub, const std::vector<Count>& factors);

/// One candidate of offerSharedAxis(): the pass with the fastest axis takes this factor of the
/// next.
Candidate shareAxisBy(Planner& planner, const Subproblem& sub, Count factor);

/// One candidate of offerRealSplit(): the real pass has `period` points.
Candidate splitWithPeriod(Planner& planner, const Subproblem& original, Count period);

/// The pass that copies the elements without transforming them.
PassDraft copyPass(const Subproblem& sub);

}  // namespace clfft
