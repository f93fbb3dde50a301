// What rules know about the problem and the device, and what they ask in order to solve their
// parts.
#pragma once

#include <map>
#include <tuple>

#include "plan/algorithms.hpp"
#include "plan/draft.hpp"
#include "plan/scheduling/scheduler.hpp"
#include "plan/selector.hpp"
#include "plan/shortlist.hpp"

namespace clfft {

class Planner {
 public:
  /// With a `scratchLimit`, in scalars, the rules give up speed to keep within it.
  Planner(const Problem& problem, Ratings& ratings, Count scratchLimit = kUnbounded)
      : problem_(problem), ratings_(ratings), scratchLimit_(scratchLimit), shortlist_(*this) {}

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const DeviceTraits& device() const { return ratings_.device(); }
  [[nodiscard]] Count largestTile() const {
    return clfft::largestTile(problem_.precision, device());
  }
  [[nodiscard]] Count scratchLimit() const { return scratchLimit_; }
  [[nodiscard]] bool avoidsScratch() const {
    return problem_.avoidScratch || scratchLimit_ < kUnbounded;
  }

  /// For an array in scratch whose rows are half of a spectrum.
  [[nodiscard]] Pitch spectrumPitch() const {
    return scratchLimit_ < kUnbounded ? Pitch::Packed : Pitch::Aligned;
  }

  /// False if a prime factor is so large that the length takes a convolution.
  [[nodiscard]] bool hasButterflies(Count length) const {
    return clfft::hasButterflies(length, problem_.precision, device());
  }

  /// How many lines of this length the problem has, with the batch rounded to a power of two.
  [[nodiscard]] Count linesOf(Count length) const;

  /// The best candidate of all rules.
  Candidate solve(Subproblem sub);

  /// The candidate that is this one pass. Impossible if it does not fit the device, would race, or
  /// would break a promise to a callback.
  Candidate rate(PassDraft draft);

  /// Appends the steps that transform an axis of the tile, by the best algorithm. Only an odd
  /// length may have a symmetry.
  void addTransform(PassDraft& pass, std::size_t axis, Count length,
                    Symmetry symmetry = Symmetry::None);

  /// Makes addTransform() take this algorithm for an axis that is alone in its tile.
  void fixAlgorithm(const Dft& whole, const Algorithm& algorithm) {
    algorithms_[keyOf(whole, true)] = algorithm;
  }

  Shortlist& shortlist() { return shortlist_; }

 private:
  /// Both directions of a real transform share an algorithm, so that a convolution can retrace it.
  using AlgorithmKey = std::tuple<Count, bool, bool>;
  static AlgorithmKey keyOf(const Dft& whole, bool aloneInTile) {
    return {whole.length, whole.symmetry != Symmetry::None, aloneInTile};
  }

  Algorithm bestAlgorithm(const Dft& whole, bool aloneInTile);

  const Problem& problem_;
  Ratings& ratings_;
  Count scratchLimit_;
  Shortlist shortlist_;
  std::map<AlgorithmKey, Algorithm> algorithms_;  ///< what bestAlgorithm() has found
};

}  // namespace clfft
