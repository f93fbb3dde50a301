// The one place where plans are compared. Rules offer complete candidates, and a selector chooses
// among them: by its constraints, and then by cost.
#pragma once

#include <limits>
#include <vector>

#include "model/filter.hpp"
#include "model/pass.hpp"

namespace clfft {

/// Passes that solve a problem or a part of one, and what they are expected to cost.
struct Candidate {
  std::vector<Pass> passes;
  double cycles = 0;
  Count scratchEnd = 0;                    ///< in scalars
  std::optional<FilterSpectrum> spectrum;  ///< that its passes read

  /// Stands for no candidate. Whatever is joined to it is impossible too.
  static Candidate impossible() { return {.cycles = std::numeric_limits<double>::infinity()}; }
  [[nodiscard]] bool possible() const { return cycles < std::numeric_limits<double>::infinity(); }

  /// Appends passes that run after these.
  Candidate& operator+=(const Candidate& next);
};

/// How scratch counts before cost does.
enum class ScratchPreference {
  Indifferent,
  None,   ///< a candidate without scratch beats any with
  Least,  ///< the candidate with the least wins
};

struct Constraints {
  Count scratchLimit = kUnbounded;  ///< in scalars; a candidate that needs more is refused
  ScratchPreference scratch = ScratchPreference::Indifferent;
};

class Selector {
 public:
  explicit Selector(Constraints constraints = {}) : constraints_(constraints) {}

  /// True if it is the best so far. Of equals, the first stays.
  bool offer(Candidate candidate);

  /// Whether a candidate with this cost and this scratch would be the best so far. Given lower
  /// bounds, it tells whether a rule is worth asking.
  [[nodiscard]] bool wouldTake(double cycles, Count scratchEnd) const;

  /// Impossible if nothing was taken.
  [[nodiscard]] const Candidate& best() const { return best_; }

 private:
  Constraints constraints_;
  Candidate best_ = Candidate::impossible();
};

}  // namespace clfft
