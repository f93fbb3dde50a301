// Adds nodes to a formula: works out their types and axes, and refuses what makes no sense.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/formula.hpp"

namespace clfft {

/// For a message about a name that may have been meant as an axis. Empty unless a subscript takes
/// it as a size.
std::string hintIfSize(const Formula& formula, AxisId axis);

/// Throws FormulaMistake. Equal nodes are added once.
class FormulaBuilder {
 public:
  FormulaBuilder(Formula& formula, const std::vector<std::string>& axisNames)
      : formula_(formula), nodes_(formula.nodes), axisNames_(axisNames) {}

  TermId add(FormulaNode node);
  TermId constant(double re, double im = 0);

  /// For a sign such as "+" or "<=".
  TermId binary(std::string_view sign, TermId a, TermId b);
  TermId negated(TermId a);
  TermId power(TermId base, TermId exponent);

  /// Whether call() knows the name.
  static bool isFunction(std::string_view name);
  TermId call(std::string_view name, const std::vector<TermId>& arguments);

  TermId index(AxisId axis) { return add({{.op = Operator::Index, .id = axis}, {axis}}); }
  TermId mode(AxisId axis) {
    return add({{.op = Operator::Frequency, .arguments = {index(axis)}, .id = axis}, {axis}});
  }
  TermId length(AxisId axis) { return add({{.op = Operator::Length, .id = axis}}); }
  TermId sum(TermId a, AxisId axis);

  /// The same value, which now has this axis too.
  TermId repeated(TermId a, AxisId axis);
  TermId transform(TermId a, const AxisTransform& transform);

  [[nodiscard]] bool isComplex(TermId id) const { return nodes_[id].term.isComplex; }
  [[nodiscard]] bool variesAlong(TermId id, AxisId axis) const;

 private:
  /// With the axes of all of its arguments.
  TermId pointwise(Operator op, bool isComplex, std::vector<TermId> arguments,
                   std::string_view function = "");
  void requireReal(std::span<const TermId> arguments, std::string_view user) const;

  /// The value's axes without this one.
  [[nodiscard]] std::vector<AxisId> axesWithout(TermId id, AxisId axis,
                                                std::string_view verb) const;

  const Formula& formula_;
  std::vector<FormulaNode>& nodes_;
  const std::vector<std::string>& axisNames_;
};

}  // namespace clfft
