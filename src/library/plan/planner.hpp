// What rules know about the program and the device, and what they ask in order to solve their
// parts.
#pragma once

#include <map>
#include <tuple>

#include "model/demands.hpp"
#include "plan/algorithms.hpp"
#include "plan/draft.hpp"
#include "plan/scheduling/scheduler.hpp"
#include "plan/selector.hpp"
#include "plan/shortlist.hpp"

namespace clfft {

class Planner {
 public:
  /// With a `scratchLimit`, in scalars, the rules give up speed to keep within it.
  Planner(const Program& program, const Demands& demands, Ratings& ratings,
          Count scratchLimit = kUnbounded);

  [[nodiscard]] const Demands& demands() const { return demands_; }
  [[nodiscard]] bool isQuick() const { return demands_.effort == Effort::Quick; }
  [[nodiscard]] Precision precision() const { return precision_; }
  [[nodiscard]] Overlap overlap() const { return demands_.overlap; }
  [[nodiscard]] const DeviceTraits& device() const { return ratings_.device(); }
  [[nodiscard]] Count largestTile() const { return clfft::largestTile(precision_, device()); }
  [[nodiscard]] Count scratchLimit() const { return scratchLimit_; }
  [[nodiscard]] bool avoidsScratch() const {
    return demands_.avoidScratch || scratchLimit_ < kUnbounded;
  }

  /// For an array in scratch whose rows are half of a spectrum.
  [[nodiscard]] Pitch spectrumPitch() const {
    return scratchLimit_ < kUnbounded ? Pitch::Packed : Pitch::Aligned;
  }

  /// False if a prime factor is so large that the length takes a convolution.
  [[nodiscard]] bool hasButterflies(Count length) const {
    return clfft::hasButterflies(length, precision_, device());
  }

  /// Those of a CPU's vectors, or 1 if the passes must not depend on how many lines are
  /// interleaved.
  [[nodiscard]] Count lanesToFill() const;

  /// About how many lines of this length the program has.
  [[nodiscard]] Count linesOf(Count length) const { return std::max<Count>(points_ / length, 1); }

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

  Candidate rateAsItIs(Pass pass);
  Algorithm bestAlgorithm(const Dft& whole, bool aloneInTile);

  Precision precision_;
  Count points_;  ///< of the program, with its batch rounded to a power of two
  Count items_;   ///< see Pass::items
  const Demands& demands_;
  Ratings& ratings_;
  Count scratchLimit_;
  Shortlist shortlist_;
  std::map<AlgorithmKey, Algorithm> algorithms_;  ///< what bestAlgorithm() has found
};

}  // namespace clfft
