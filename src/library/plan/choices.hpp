// Request -> launches: the one place where whole plans are compared. The bake takes the best, the
// tuner times the rivals, and the profiler's advice compares the best for two requests.
//
// The rules rate each pass by itself, and so favour few passes with large tiles. Fused passes may
// do better with more and smaller ones. So a program is cut in several ways, and each is fused
// before they are compared.
#pragma once

#include <optional>
#include <vector>

#include "plan/fusion/launches.hpp"
#include "plan/plan.hpp"

namespace clfft {

struct Choice {
  Count cut = 1;  ///< the rules made its passes with 1 / cut of local memory for a tile
  Plan plan;
  Launches launches;
};

/// Remembers the ratings of passes, since the cuts share many.
class Chooser {
 public:
  Chooser(Request request, const DeviceTraits& device);

  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] const DeviceTraits& device() const { return ratings_.device(); }

  /// Cut 1. If there is none, nothing else may be asked.
  [[nodiscard]] const std::optional<Plan>& usual() const { return usual_; }

  /// Whether it needs at most a sixteenth more than the usual plan.
  [[nodiscard]] bool hasUsualScratch(const Plan& plan) const;

  /// Nothing if there is no such plan, or if it needs more scratch than that.
  [[nodiscard]] std::optional<Plan> cut(Count number) const;

  /// The usual cut, and those others that differ from it. They have no launches yet.
  [[nodiscard]] std::vector<Choice> cuts() const;

  /// What the cost model prefers, or the portable plan if that is rated nearly as well. On a CPU
  /// its passes are not yet chained.
  Choice best();

  /// The choice with its launches. The estimates for fused ones count `fusedWeight` times.
  Choice launched(Choice choice, double fusedWeight = 1);

  /// The last step for any choice: chains, rings and requests to the compiler.
  [[nodiscard]] Choice finished(Choice choice) const;

  Ratings& ratings() { return ratings_; }

 private:
  Choice cheapestCut();

  Request request_;
  Ratings ratings_;
  std::optional<Plan> usual_;
};

/// For a request of quick effort: unfused, since the order of fused tiles depends on the sizes.
/// Nothing if shared kernels need too much scratch, or tables that take longer than a compiler.
std::optional<Choice> quickChoice(const Request& request, Ratings& ratings);

/// The request that is planned if that gives nothing.
Request withFullEffort(Request request);

/// What a bake takes without tuning.
std::optional<Choice> bestChoice(const Request& request, const DeviceTraits& device);

}  // namespace clfft
