#include "plan/formula/functions.hpp"

#include <algorithm>
#include <map>

namespace clfft {
namespace {

TermId addTerm(Function& function, Term term) {
  function.terms.push_back(std::move(term));
  return function.terms.size() - 1;
}

/// In pairs, which keeps both the rounding error and the latency low.
TermId addSum(Function& function, std::span<const TermId> terms) {
  if (terms.size() == 1) return terms.front();
  const TermId a = addSum(function, terms.first(terms.size() / 2));
  const TermId b = addSum(function, terms.subspan(terms.size() / 2));
  return addTerm(function, {Operator::Add, function.terms[a].isComplex, {a, b}});
}

TermId addLoads(Function& function, const Addends& addends, bool isComplex) {
  std::vector<TermId> terms;
  for (const Reading& reading : addends) {
    terms.push_back(addTerm(
        function, {.op = Operator::Load, .isComplex = isComplex, .id = function.readings.size()}));
    function.readings.push_back(reading);
  }
  return addSum(function, terms);
}

class FunctionWriter {
 public:
  /// The indices that short sums have fixed.
  using Indices = std::map<AxisId, Count>;

  FunctionWriter(const FormulaGraph& graph, std::span<const TermId> held,
                 const std::function<Addends(TermId)>& addendsOf, Function& function)
      : graph_(graph), held_(held), addendsOf_(addendsOf), function_(function) {}

  TermId termFor(TermId id, Indices fixed = {}) {
    const std::vector<AxisId>& axes = graph_.node(id).axes;
    std::erase_if(fixed, [&](const auto& entry) {
      return !std::binary_search(axes.begin(), axes.end(), entry.first);
    });
    if (const auto known = known_.find({id, fixed}); known != known_.end()) return known->second;
    const TermId term = graph_.isResult(id) ? writeResult(id, fixed) : writeArithmetic(id, fixed);
    return known_[{id, fixed}] = term;
  }

 private:
  TermId writeResult(TermId id, const Indices& fixed) {
    const bool isComplex = graph_.node(id).term.isComplex;
    const auto place =
        static_cast<std::size_t>(std::find(held_.begin(), held_.end(), id) - held_.begin());
    if (place < held_.size())
      return addTerm(function_, {.op = Operator::Held, .isComplex = isComplex, .id = place});
    Addends addends = addendsOf_(id);
    for (Reading& reading : addends) {
      reading.shifts.insert(reading.shifts.end(), fixed.begin(), fixed.end());
      for (const auto& [axis, index] : fixed) reading.fixed.push_back(axis);
    }
    return addLoads(function_, addends, isComplex);
  }

  TermId writeArithmetic(TermId id, Indices fixed) {
    Term term = graph_.node(id).term;
    const std::vector<Count>& lengths = graph_.formula().lengths;
    if (term.op == Operator::Length) return addTerm(function_, {.re = toDouble(lengths[term.id])});
    if (term.op == Operator::Index && !fixed.empty())
      return addTerm(function_, {.re = toDouble(fixed[term.id])});
    if (term.op == Operator::Frequency) term.number = lengths[term.id];
    if (term.op == Operator::Sum) {
      std::vector<TermId> terms;
      for (Count index = 0; index < lengths[term.id]; ++index) {
        fixed[term.id] = index;
        terms.push_back(termFor(term.arguments.front(), fixed));
      }
      return addSum(function_, terms);
    }
    for (TermId& argument : term.arguments) argument = termFor(argument, fixed);
    return addTerm(function_, term);
  }

  const FormulaGraph& graph_;
  std::span<const TermId> held_;
  const std::function<Addends(TermId)>& addendsOf_;
  Function& function_;
  std::map<std::pair<TermId, Indices>, TermId> known_;
};

}  // namespace

Function functionOf(const FormulaGraph& graph, std::span<const TermId> roots,
                    std::span<const TermId> held, const std::function<Addends(TermId)>& addendsOf) {
  Function function;
  FunctionWriter writer(graph, held, addendsOf, function);
  for (const TermId root : roots) function.results.push_back(writer.termFor(root));
  return function;
}

Function sumOf(const Addends& addends, bool isComplex) {
  Function function;
  function.results = {addLoads(function, addends, isComplex)};
  return function;
}

void storeLastResult(Function& function, HomeId home) {
  const TermId result = function.results.back();
  function.results.pop_back();
  addTerm(function,
          {Operator::Store, function.terms[result].isComplex, {result}, function.readings.size()});
  function.readings.push_back({home});
}

std::optional<Reading> takeSource(Function& function,
                                  const std::function<Count(const Reading&)>& sizeOf) {
  const auto size = [&](const Term& term) {
    return term.op == Operator::Load ? sizeOf(function.readings[term.id]) : 0;
  };
  Term& largest =
      *std::max_element(function.terms.begin(), function.terms.end(),
                        [&](const Term& a, const Term& b) { return size(a) < size(b); });
  if (size(largest) == 0) return std::nullopt;
  largest.op = Operator::Held;
  return function.readings[std::exchange(largest.id, 0)];
}

}  // namespace clfft
