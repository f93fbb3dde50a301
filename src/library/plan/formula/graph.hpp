// What the planner needs to know about the shape of a formula's graph.
//
// A *result* is a node that passes hand on: an input, a transform, a long sum or an output. The
// arithmetic between results is never stored. Each result that needs it computes it anew.
#pragma once

#include <vector>

#include "model/formula.hpp"

namespace clfft {

class FormulaGraph {
 public:
  explicit FormulaGraph(const Formula& formula);

  [[nodiscard]] const Formula& formula() const { return formula_; }
  [[nodiscard]] const FormulaNode& node(TermId id) const { return formula_.nodes[id]; }
  [[nodiscard]] TermId argumentOf(TermId id) const { return node(id).term.arguments.front(); }
  [[nodiscard]] bool isResult(TermId id) const { return facts_[id].isResult; }
  [[nodiscard]] bool isTransform(TermId id) const {
    return node(id).term.op == Operator::Transform;
  }

  /// The nearest results that a node is computed from, in rising order. A result is its own.
  [[nodiscard]] const std::vector<TermId>& resultsIn(TermId id) const { return facts_[id].results; }

  /// The results whose arguments have this one, if an output depends on them.
  [[nodiscard]] const std::vector<TermId>& readersOf(TermId id) const { return facts_[id].readers; }

  /// Its axes in the order that follows the inputs' memory, the slowest first.
  [[nodiscard]] const std::vector<AxisId>& orderOf(TermId id) const { return facts_[id].order; }

  /// Whether its arithmetic is too long for a transform's kernel, which has a copy of it for each
  /// element of a butterfly. Compilers would take minutes.
  [[nodiscard]] bool isLong(TermId id) const { return operationsIn(id) > kMostOperations; }

 private:
  static constexpr Count kMostOperations = 400;

  struct Facts {
    bool isResult = false;
    Count copies = 1;  ///< of its innermost terms, once short sums are written out
    std::vector<TermId> results;
    std::vector<TermId> readers;
    std::vector<AxisId> order;
  };

  [[nodiscard]] Facts factsOf(TermId id) const;

  /// From the nearest results on, with short sums written out.
  [[nodiscard]] Count operationsIn(TermId id) const;
  [[nodiscard]] std::vector<AxisId> findOrder(const FormulaNode& node) const;

  const Formula& formula_;
  std::vector<Facts> facts_;
};

/// A sum of up to this many terms is written out.
inline constexpr Count kShortSum = 32;

}  // namespace clfft
