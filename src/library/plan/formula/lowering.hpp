// Formula -> sweeps. It works back from each output, and stores a result only where it must.
#pragma once

#include "plan/formula/graph.hpp"
#include "plan/formula/sweep.hpp"

namespace clfft {

struct LoweringOptions {
  bool joins = true;    ///< a tile may have two transforms, or a transform and a sum
  bool defers = false;  ///< outputs wait in scratch until all inputs have been read

  /// Before and after a junction, like transforms of its members are one sweep. That takes fewer
  /// passes and more scratch.
  bool keepsStacks = false;
};

/// The homes are not yet settled.
Sweeps lower(Planner& planner, const FormulaGraph& graph, const FormulaSlice& slice,
             LoweringOptions options);

}  // namespace clfft
