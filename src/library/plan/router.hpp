// What the planner's rules know about the problem and the device, and the estimates that they
// share.
#pragma once

#include <map>
#include <vector>

#include "model/device_traits.hpp"
#include "plan/sweep.hpp"

namespace clfft {

/// The lengths of the passes that a long line is split into.
struct Split {
  std::vector<Count> digits;
  double cycles = std::numeric_limits<double>::infinity();
};

class Router {
 public:
  Router(const Problem& problem, const DeviceTraits& device) : problem_(problem), device_(device) {}

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const DeviceTraits& device() const { return device_; }
  [[nodiscard]] Count largestTile() const;

  /// False if a prime factor is so large that the length takes a convolution.
  [[nodiscard]] bool hasButterflies(Count length) const;

  /// The route of this one pass. Impossible if it does not fit the device or would race.
  [[nodiscard]] Route onePass(Pass pass) const;

  /// Appends the steps that transform an axis of the tile: butterflies, or a convolution.
  void addTransform(Pass& pass, std::size_t axis, Count length);

  /// The cheapest way to write a length as a product of this many digits.
  const Split& split(Count length, Count digitCount);

  /// The splits with the fewest digits, at least `fewest`, and with one digit more.
  std::vector<Split> promisingSplits(Count length, Count fewest);

 private:
  /// The length of the transforms that a length's best steps have. See transformSteps().
  Count bestCycle(Count length, bool aloneInTile);
  double digitCycles(Count length);
  [[nodiscard]] Count linesOf(Count length) const;

  const Problem& problem_;
  const DeviceTraits& device_;
  std::map<std::pair<Count, bool>, Count> cycles_;
  std::map<std::pair<Count, Count>, Split> splits_;
};

}  // namespace clfft
