#include "plan/formula/graph.hpp"

#include <algorithm>

namespace clfft {

FormulaGraph::FormulaGraph(const Formula& formula) : formula_(formula) {
  for (TermId id = 0; id < formula.nodes.size(); ++id) facts_.push_back(factsOf(id));
  for (TermId id = facts_.size(); id-- > 0;) {
    const Term& term = node(id).term;
    const bool isNeeded = term.op == Operator::Output || !readersOf(id).empty();
    if (!isNeeded || term.arguments.empty()) continue;
    for (const TermId read : resultsIn(argumentOf(id))) facts_[read].readers.push_back(id);
  }
}

FormulaGraph::Facts FormulaGraph::factsOf(TermId id) const {
  const Term& term = node(id).term;
  Facts facts{.order = findOrder(node(id))};
  for (const TermId argument : term.arguments) {
    facts.copies = std::max(facts.copies, facts_[argument].copies);
    facts.results.insert(facts.results.end(), resultsIn(argument).begin(),
                         resultsIn(argument).end());
  }
  std::sort(facts.results.begin(), facts.results.end());
  facts.results.erase(std::unique(facts.results.begin(), facts.results.end()), facts.results.end());

  bool isShortSum = false;
  if (term.op == Operator::Sum) {
    facts.copies = saturatingProduct(facts.copies, formula_.lengths[term.id]);
    isShortSum =
        facts.copies <= kShortSum &&
        operationsIn(term.arguments.front()) * formula_.lengths[term.id] <= kMostOperations &&
        std::none_of(facts.results.begin(), facts.results.end(),
                     [&](TermId result) { return isTransform(result); });
  }
  facts.isResult = term.op == Operator::Load || term.op == Operator::Transform ||
                   term.op == Operator::Output || (term.op == Operator::Sum && !isShortSum);
  if (facts.isResult) return {true, 1, {id}, {}, facts.order};
  return facts;
}

Count FormulaGraph::operationsIn(TermId id) const {
  std::vector<Count> copies(id);
  copies.push_back(1);
  Count operations = 0;
  for (TermId each = id + 1; each-- > 0;) {
    if (isResult(each)) continue;
    const Term& term = node(each).term;
    const Count times = copies[each] * (term.op == Operator::Sum ? formula_.lengths[term.id] : 1);
    operations += times * term.operations();
    for (const TermId argument : term.arguments)
      copies[argument] = std::max(copies[argument], times);
  }
  return operations;
}

std::vector<AxisId> FormulaGraph::findOrder(const FormulaNode& node) const {
  const Term& term = node.term;
  std::vector<AxisId> order;
  if (term.op == Operator::Load) {
    const std::vector<Count> strides = formula_.stridesOf(formula_.arrays[term.id]);
    const auto spacing = [&](AxisId axis) {
      return strides[axis] == 0 ? kUnbounded : std::abs(strides[axis]);
    };
    order = node.axes;
    std::stable_sort(order.begin(), order.end(),
                     [&](AxisId a, AxisId b) { return spacing(a) > spacing(b); });
    return order;
  }
  // Indices have no memory to follow.
  const auto weight = [&](TermId id) {
    return std::pair(!resultsIn(id).empty(), orderOf(id).size());
  };
  const auto leading = std::max_element(term.arguments.begin(), term.arguments.end(),
                                        [&](TermId a, TermId b) { return weight(a) < weight(b); });
  if (leading != term.arguments.end()) order = orderOf(*leading);
  if (term.op == Operator::Transform)
    std::replace(order.begin(), order.end(), node.transform.from, node.transform.to);
  if (term.op == Operator::Sum) std::erase(order, term.id);
  for (const AxisId axis : node.axes) {
    if (std::find(order.begin(), order.end(), axis) == order.end())
      order.insert(order.begin(), axis);
  }
  return order;
}

}  // namespace clfft
