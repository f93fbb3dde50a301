// The row-column algorithm: a transform along several axes as a series of subproblems, each along
// one to three of them. The data waits in one work array between them.
#pragma once

#include "plan/planner.hpp"

namespace clfft {

struct RowColumn {
  Kind kind = Kind::Complex;
  std::vector<Dimension> axes;  ///< in the order in which they are transformed
  std::vector<Axis> loops;
  Endpoint source;
  Endpoint sink;
  Count scratchStart = 0;
  bool keepsReals = false;  ///< these two are as in Transform
  bool conjugatesBins = false;
  bool isPacked = false;  ///< the source has PackedEdges

  /// Whether it takes cosines or sines of complex data, because other axes are Fourier ones.
  [[nodiscard]] bool isMixed() const;

  /// One of the axes, with the length that is stored before or after its own transform.
  [[nodiscard]] Axis stored(std::size_t axis, Side side) const;

  /// The axes and then the loops, each with the most room that it needs in the work array.
  [[nodiscard]] std::vector<Axis> workAxes() const;
};

/// The best way to cut the axes into subproblems. `work` has a stride for each of workAxes().
Candidate solveByAxes(Planner& planner, const RowColumn& whole, const WorkArray& work);

}  // namespace clfft
