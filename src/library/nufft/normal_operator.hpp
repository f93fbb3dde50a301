// Type 1 after type 2, with a weight w[j] for each point between them, is a convolution:
//
//   g[k] = sum over m of T[k - m] f[m],   T[k] = sum over j of w[j] exp(-s i k . x[j])
#pragma once

#include "nufft/gridding.hpp"
#include "nufft/mode_plans.hpp"

namespace clfft::nufft {

/// For one set of points, weights, sign and order. Not thread-safe.
class NormalOperator {
 public:
  /// The weights may be null. It computes T, on a queue of its own, and waits for that.
  NormalOperator(PointSet& points, cl_mem weights, Modes modes, int sign, Count vectors);

  /// The convolution of this many vectors.
  BakedPlan& planFor(Count vectors);

  [[nodiscard]] Count heldBytes() const { return saturated(plan_->heldBytes()); }

 private:
  Workshop workshop_;
  Precision precision_;
  Modes modes_;
  Count vectors_;
  std::unique_ptr<BakedPlan> plan_;
};

}  // namespace clfft::nufft
