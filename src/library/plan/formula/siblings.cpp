#include "plan/formula/siblings.hpp"

#include <algorithm>

namespace clfft {
namespace {

/// Whether it is a transform, and no reader could have that in its own sweep.
bool isStoredAnyway(const FormulaGraph& graph, TermId id) {
  const std::vector<TermId>& readers = graph.readersOf(id);
  const auto goesOn = [&](TermId reader) {
    return graph.isTransform(reader) &&
           graph.node(reader).transform.from == graph.node(id).transform.to;
  };
  return graph.isTransform(id) && std::none_of(readers.begin(), readers.end(), goesOn) &&
         (readers.size() > 1 || areLikeTransforms(graph, readers));
}

}  // namespace

bool areLikeTransforms(const FormulaGraph& graph, std::span<const TermId> ids) {
  const FormulaNode& first = graph.node(ids.front());
  return std::all_of(ids.begin(), ids.end(), [&](TermId id) {
    if (!graph.isTransform(id)) return false;
    const TermId argument = graph.argumentOf(id);
    const FormulaNode& before = graph.node(argument);
    return graph.node(id).transform == first.transform && graph.node(id).axes == first.axes &&
           graph.isTransform(argument) && graph.readersOf(argument).size() == 1 &&
           before.transform.to != first.transform.from &&
           before.term.isComplex == graph.node(graph.argumentOf(ids.front())).term.isComplex;
  });
}

std::optional<std::vector<TermId>> likeReadersOf(const FormulaGraph& graph,
                                                 std::span<const TermId> members) {
  std::vector<TermId> readers;
  for (const TermId member : members) {
    const TermId reader = graph.readersOf(member).front();
    if (!isStoredAnyway(graph, reader) || graph.argumentOf(reader) != member) return std::nullopt;
    readers.push_back(reader);
  }
  return areLikeTransforms(graph, readers) ? std::optional(readers) : std::nullopt;
}

std::vector<TermId> outputsBeside(const FormulaGraph& graph, TermId output) {
  const Formula& formula = graph.formula();
  const std::vector<TermId>& results = graph.resultsIn(graph.argumentOf(output));
  const auto arrayOf = [&](TermId id) -> const FormulaArray& {
    return formula.arrays[graph.node(id).term.id];
  };
  std::vector<TermId> others;
  for (TermId other = output + 1; other < formula.nodes.size() && arrayOf(output).isPlain();
       ++other) {
    // No view shows its stores, so nothing would check them for races with the loads.
    const auto liesThere = [&](TermId result) {
      return graph.node(result).term.op == Operator::Load &&
             arrayOf(result).buffer == arrayOf(other).buffer;
    };
    if (graph.node(other).term.op == Operator::Output && arrayOf(other).isPlain() &&
        graph.node(other).axes == graph.node(output).axes &&
        graph.resultsIn(graph.argumentOf(other)) == results &&
        std::none_of(results.begin(), results.end(), liesThere))
      others.push_back(other);
  }
  return others;
}

}  // namespace clfft
