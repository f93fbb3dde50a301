#include "api/formula/builder.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "api/formula/tokens.hpp"
#include "model/text.hpp"

namespace clfft {
namespace {

/// The planner follows a formula by recursion, so these bound its stack.
constexpr std::size_t kMostNodes = 1000;
constexpr Count kMostTransformsAndSums = 128;

struct PointwiseFunction {
  std::string_view name;
  Operator op = Operator::Builtin;
  std::string_view builtin;
  std::size_t arguments = 1;
};

constexpr auto kPointwiseFunctions = std::to_array<PointwiseFunction>({
    {"real", Operator::RealPart},
    {"imag", Operator::ImaginaryPart},
    {"conj", Operator::Conjugate},
    {"abs", Operator::Abs},
    {"abs2", Operator::Abs2},
    {"angle", Operator::Angle},
    {"cis", Operator::Cis},
    {"where", Operator::Where, "", 3},
    {"exp", Operator::Builtin, "exp"},
    {"log", Operator::Builtin, "log"},
    {"log10", Operator::Builtin, "log10"},
    {"sqrt", Operator::Builtin, "sqrt"},
    {"sin", Operator::ImaginaryPart},
    {"cos", Operator::RealPart},
    {"tanh", Operator::Builtin, "tanh"},
    {"floor", Operator::Builtin, "floor"},
    {"min", Operator::Builtin, "fmin", 2},
    {"max", Operator::Builtin, "fmax", 2},
});

const PointwiseFunction* pointwiseFunction(std::string_view name) {
  for (const PointwiseFunction& function : kPointwiseFunctions) {
    if (function.name == name) return &function;
  }
  return nullptr;
}

}  // namespace

std::string hintIfSize(const Formula& formula, AxisId axis) {
  for (const FormulaArray& array : formula.arrays) {
    for (const Subscript& subscript : array.subscripts) {
      for (const Share& share : subscript.shares) {
        if (share.size == axis) return ". In a subscript such as hop*frame, the size comes first";
      }
    }
  }
  return "";
}

TermId FormulaBuilder::add(FormulaNode node) {
  const auto known = std::find(nodes_.begin(), nodes_.end(), node);
  if (known != nodes_.end()) return static_cast<TermId>(known - nodes_.begin());
  nodes_.push_back(std::move(node));
  const auto takesPasses = [](const FormulaNode& each) {
    return each.term.op == Operator::Transform || each.term.op == Operator::Sum;
  };
  if (nodes_.size() > kMostNodes ||
      std::count_if(nodes_.begin(), nodes_.end(), takesPasses) > kMostTransformsAndSums) {
    throw FormulaMistake(concat("a formula may have ", kMostNodes, " operations, of which ",
                                kMostTransformsAndSums, " may transform or sum along an axis"));
  }
  return nodes_.size() - 1;
}

TermId FormulaBuilder::constant(double re, double im) {
  return add({{.isComplex = im != 0, .re = re, .im = im}});
}

TermId FormulaBuilder::pointwise(Operator op, bool isComplex, std::vector<TermId> arguments,
                                 std::string_view function) {
  std::vector<AxisId> axes;
  for (const TermId argument : arguments)
    axes.insert(axes.end(), nodes_[argument].axes.begin(), nodes_[argument].axes.end());
  std::sort(axes.begin(), axes.end());
  axes.erase(std::unique(axes.begin(), axes.end()), axes.end());
  return add({{.op = op,
               .isComplex = isComplex,
               .arguments = std::move(arguments),
               .function = std::string(function)},
              axes});
}

void FormulaBuilder::requireReal(std::span<const TermId> arguments, std::string_view user) const {
  if (std::any_of(arguments.begin(), arguments.end(), [&](TermId id) { return isComplex(id); }))
    throw FormulaMistake(concat(user, " needs a real value, but has a complex one"));
}

TermId FormulaBuilder::binary(std::string_view sign, TermId a, TermId b) {
  constexpr std::string_view kSigns = "+-*/";
  constexpr std::array kOperators{Operator::Add, Operator::Subtract, Operator::Multiply,
                                  Operator::Divide};
  if (const std::size_t place = kSigns.find(sign); place != std::string_view::npos)
    return pointwise(kOperators.at(place), isComplex(a) || isComplex(b), {a, b});
  requireReal(std::array{a, b}, inQuotes(sign));
  return pointwise(Operator::Compare, false, {a, b}, sign);
}

TermId FormulaBuilder::negated(TermId a) {
  const Term term = nodes_[a].term;
  return term.op == Operator::Constant ? constant(-term.re, -term.im)
                                       : pointwise(Operator::Negate, term.isComplex, {a});
}

TermId FormulaBuilder::power(TermId base, TermId exponent) {
  constexpr double kMostFactors = 1024;
  const Term term = nodes_[exponent].term;
  if (term.op != Operator::Constant || term.isComplex || term.re != std::floor(term.re) ||
      term.re == 0 || std::abs(term.re) > kMostFactors) {
    requireReal(std::array{base, exponent}, "a power whose exponent is not a whole constant");
    return pointwise(Operator::Builtin, false, {base, exponent}, "pow");
  }
  if (term.re < 0) return binary("/", constant(1), power(base, constant(-term.re)));
  if (term.re == 1) return base;
  const TermId root = power(base, constant(std::floor(term.re / 2)));
  const TermId square = binary("*", root, root);
  return std::fmod(term.re, 2) == 0 ? square : binary("*", square, base);
}

bool FormulaBuilder::isFunction(std::string_view name) {
  return pointwiseFunction(name) != nullptr;
}

TermId FormulaBuilder::call(std::string_view name, const std::vector<TermId>& arguments) {
  const PointwiseFunction* function = pointwiseFunction(name);
  if (function == nullptr) throw FormulaMistake(concat("there is no function ", inQuotes(name)));
  if (arguments.size() != function->arguments) {
    throw FormulaMistake(concat(inQuotes(name), " takes ", function->arguments,
                                function->arguments == 1 ? " argument" : " arguments", ", not ",
                                arguments.size()));
  }
  const Operator op = function->op;
  if (name == "exp" && isComplex(arguments.front())) {
    const TermId size = call("exp", {call("real", arguments)});
    return binary("*", size, call("cis", {call("imag", arguments)}));
  }
  const bool isPartOfPhase = name == "sin" || name == "cos";
  if (op == Operator::Builtin || op == Operator::Cis || isPartOfPhase)
    requireReal(arguments, inQuotes(name));
  if (isPartOfPhase) return pointwise(op, false, {call("cis", arguments)});
  if (op == Operator::Where)
    requireReal(std::span(arguments).first(1), "the condition of \"where\"");
  const bool keepsType = op == Operator::Where || op == Operator::Conjugate;
  const bool hasComplex =
      std::any_of(arguments.begin(), arguments.end(), [&](TermId id) { return isComplex(id); });
  return pointwise(op, op == Operator::Cis || (keepsType && hasComplex), arguments,
                   function->builtin);
}

bool FormulaBuilder::variesAlong(TermId id, AxisId axis) const {
  return std::binary_search(nodes_[id].axes.begin(), nodes_[id].axes.end(), axis);
}

std::vector<AxisId> FormulaBuilder::axesWithout(TermId id, AxisId axis,
                                                std::string_view verb) const {
  std::vector<AxisId> axes = nodes_[id].axes;
  if (std::erase(axes, axis) > 0) return axes;
  std::vector<std::string> names;
  for (const AxisId each : axes) names.push_back(axisNames_[each]);
  throw FormulaMistake(
      concat("cannot ", verb, " along ", inQuotes(axisNames_[axis]), ": the value has ",
             names.empty() ? "no axes" : concat("only the axes ", join(names, ", ")),
             hintIfSize(formula_, axis)));
}

TermId FormulaBuilder::sum(TermId a, AxisId axis) {
  // Not within the braces: GCC 12 destroys a nested aggregate twice if a later member throws.
  const std::vector<AxisId> axes = axesWithout(a, axis, "sum");
  return add({{Operator::Sum, isComplex(a), {a}, axis}, axes});
}

TermId FormulaBuilder::repeated(TermId a, AxisId axis) {
  // The generator folds the zero away.
  return variesAlong(a, axis) ? a : binary("+", a, binary("*", constant(0), index(axis)));
}

TermId FormulaBuilder::transform(TermId a, const AxisTransform& transform) {
  std::vector<AxisId> axes = axesWithout(a, transform.from, "transform");
  if (variesAlong(a, transform.to))
    throw FormulaMistake(concat("an arrow ends at ", inQuotes(axisNames_[transform.to]),
                                ", which the value has already"));
  if (transform.isCosine() && isComplex(a)) {
    const TermId re = this->transform(call("real", {a}), transform);
    const TermId im = this->transform(call("imag", {a}), transform);
    return binary("+", re, binary("*", constant(0, 1), im));
  }
  if (transform.kind == Kind::RealToComplex) requireReal({&a, 1}, "\"rfft\"");
  if (transform.kind == Kind::ComplexToReal && !isComplex(a))
    a = pointwise(Operator::RealPart, true, {a});
  axes.insert(std::upper_bound(axes.begin(), axes.end(), transform.to), transform.to);
  return add({{Operator::Transform, !transform.isReal(Side::Out), {a}}, axes, transform});
}

}  // namespace clfft
