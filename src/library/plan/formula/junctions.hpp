// Finds the transforms of a formula that are better off together.
#pragma once

#include <optional>
#include <vector>

#include "plan/formula/graph.hpp"
#include "plan/formula/sweep.hpp"

namespace clfft {

/// Transforms that end along one axis, and the only transforms that read them, which start along
/// it.
struct Junction {
  std::vector<TermId> arriving;
  std::vector<TermId> leaving;

  /// If not, their line is split, and only its innermost factor has both transforms in one pass.
  bool isOneTile = true;
};

class Junctions {
 public:
  Junctions(Planner& planner, const FormulaGraph& graph, const FormulaSlice& slice)
      : planner_(planner), graph_(graph), slice_(slice), isTaken_(graph.formula().nodes.size()) {}

  /// The junction that a transform leaves, if that pays. The answer stands from then on.
  std::optional<Junction> before(TermId transform);

  /// Whether a transform by itself takes one tile, at not much more than its least cost.
  bool suitsOneTile(TermId transform);

 private:
  [[nodiscard]] bool meets(TermId arriving, TermId leaving) const;
  [[nodiscard]] std::optional<Junction> whole(TermId transform) const;
  [[nodiscard]] bool canStack(const Junction& junction) const;

  /// It also decides whether the junction is one tile.
  bool pays(Junction& junction);

  /// Of the transforms between packed arrays, with no arithmetic.
  double cyclesOf(const std::vector<TermId>& transforms, bool isOneTile, Count inputs = 1,
                  Count outputs = 1);

  Planner& planner_;
  const FormulaGraph& graph_;
  const FormulaSlice& slice_;
  std::vector<Junction> found_;
  std::vector<bool> isTaken_;  ///< it has been asked about, or is in a junction
};

}  // namespace clfft
