#include "plan/selector.hpp"

#include <algorithm>
#include <cmath>

namespace clfft {

Candidate& Candidate::operator+=(const Candidate& next) {
  passes.insert(passes.end(), next.passes.begin(), next.passes.end());
  cycles += next.cycles;
  scratchEnd = std::max(scratchEnd, next.scratchEnd);
  if (next.spectrum) spectrum = next.spectrum;
  return *this;
}

bool Selector::wouldTake(double cycles, Count scratchEnd) const {
  if (!std::isfinite(cycles) || scratchEnd > constraints_.scratchLimit) return false;
  const auto penalty = [&](Count scratch) -> Count {
    if (constraints_.scratch == ScratchPreference::Least) return scratch;
    return constraints_.scratch == ScratchPreference::None && scratch > 0 ? 1 : 0;
  };
  return !best_.possible() || std::pair(penalty(scratchEnd), cycles) <
                                  std::pair(penalty(best_.scratchEnd), best_.cycles);
}

bool Selector::offer(Candidate candidate) {
  if (!wouldTake(candidate.cycles, candidate.scratchEnd)) return false;
  best_ = std::move(candidate);
  return true;
}

}  // namespace clfft
