#include "api/formula/parser.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>

#include "api/formula/builder.hpp"
#include "api/formula/tokens.hpp"
#include "clFFT.h"
#include "model/text.hpp"
#include "opencl/error.hpp"

namespace clfft {
namespace {

/// Of arrays, of scalars and of axes. Each may be an argument of a kernel, which has room for 128.
constexpr std::size_t kMostNames = 32;
constexpr int kMostBrackets = 64;

/// What a function's name says of each of its arrows. Nothing unless it names a transform.
std::optional<AxisTransform> transformNamed(std::string_view name) {
  AxisTransform transform{.isInverse = name.starts_with('i')};
  name.remove_prefix(transform.isInverse ? 1 : 0);
  if (name == "fft" || name == "rfft") return transform;
  const bool hasType = name.size() == 4 && name.back() >= '1' && name.back() <= '4';
  if (!hasType || !(name.starts_with("dct") || name.starts_with("dst"))) return std::nullopt;
  transform.basis = name.starts_with("dct") ? Basis::Cosine : Basis::Sine;
  transform.type = name.back() - '0';
  return transform;
}

class FormulaParser {
 public:
  FormulaParser(std::string_view text, Precision precision)
      : tokens_(text), precision_(precision), builder_(parsed_.formula, parsed_.axisNames) {}

  ParsedFormula parse() && {
    try {
      while (tokens_.take().type != Lexeme::Type::EndOfText) {
        if (!isAtEndOfLine()) line();
        if (!isAtEndOfLine())
          throw FormulaMistake(
              concat("expected the end of the line, but found ", tokens_.next().described()));
        parsed_.origins.resize(parsed_.formula.nodes.size(), origin());
        defining_ = {};
      }
    } catch (const FormulaMistake& mistake) {
      throw Error(CLFFT_INVALID_ARG_VALUE, origin() + mistake.what());
    }
    const std::vector<FormulaArray>& arrays = parsed_.formula.arrays;
    if (std::none_of(arrays.begin(), arrays.end(),
                     [](const FormulaArray& each) { return each.isOutput; }))
      throw Error(CLFFT_INVALID_ARG_VALUE, "the formula has no line that starts with \"out\"");
    requireOneKindOfBins();
    resolveModes();
    return std::move(parsed_);
  }

 private:
  [[nodiscard]] std::string origin() const {
    return concat("line ", tokens_.next().line,
                  defining_.empty() ? "" : concat(", in ", inQuotes(defining_)), ": ");
  }

  [[nodiscard]] bool isAtEndOfLine() const {
    return tokens_.next().type == Lexeme::Type::EndOfLine ||
           tokens_.next().type == Lexeme::Type::EndOfText;
  }

  void line() {
    if (tokens_.accept("in")) return inputs();
    if (tokens_.accept("out")) return output();
    if (tokens_.accept("scalar")) return scalars();
    const std::string_view name = newName();
    tokens_.expect("=");
    const TermId value = expression();
    define(name, value);
  }

  std::string_view newName() { return defining_ = tokens_.expectName("a name"); }

  /// Without a value, the name may not be used.
  void define(std::string_view name, std::optional<TermId> value) {
    const std::vector<std::string>& axes = parsed_.axisNames;
    if (name == "pi" || name == "in" || name == "out" || name == "scalar")
      throw FormulaMistake("that name is reserved");
    if (std::find(axes.begin(), axes.end(), name) != axes.end())
      throw FormulaMistake("that is the name of an axis or a size");
    if (!values_.emplace(name, value).second) throw FormulaMistake("that name is defined already");
  }

  static std::size_t enlist(std::vector<std::string>& names, std::string_view name,
                            std::string_view what) {
    if (names.size() == kMostNames)
      throw FormulaMistake(concat("a formula may have ", kMostNames, " ", what));
    names.emplace_back(name);
    return names.size() - 1;
  }

  AxisId axisNamed(std::string_view name) {
    std::vector<std::string>& names = parsed_.axisNames;
    if (values_.contains(name))
      throw FormulaMistake(concat(inQuotes(name), " is a value, where an axis or a size must be"));
    const auto known = std::find(names.begin(), names.end(), name);
    return known != names.end() ? static_cast<AxisId>(known - names.begin())
                                : enlist(names, name, "axes and sizes");
  }

  AxisId axis() { return axisNamed(tokens_.expectName("an axis")); }

  /// Such as 2*hop*frame. Its names are in the text's order, but any within len() comes first.
  struct Product {
    Count factor = 1;
    std::vector<AxisId> names;
  };

  Product product() {
    constexpr double kLargestFactor = 1e12;
    Product all;
    for (bool more = true; more; more = tokens_.accept("*")) {
      if (tokens_.next().type == Lexeme::Type::Number) {
        const double factor = tokens_.take().value;
        if (factor < 1 || factor * toDouble(all.factor) > kLargestFactor ||
            factor != std::floor(factor))
          throw FormulaMistake("an axis or a size can only have a whole factor, as in 2*n");
        all.factor *= static_cast<Count>(factor);
        continue;
      }
      const std::string_view name = tokens_.expectName("the name of an axis or a size");
      if (name == "len" && tokens_.accept("(")) {
        all.names.insert(all.names.begin(), axis());
        tokens_.expect(")");
      } else {
        all.names.push_back(axisNamed(name));
      }
    }
    return all;
  }

  Share share() {
    const auto [factor, names] = product();
    if (names.empty() || names.size() > 2)
      throw FormulaMistake(
          "each part of a subscript must be an axis, with at most one size before it, as in "
          "hop*frame");
    return {names.back(), factor, names.size() == 2 ? std::optional(names.front()) : std::nullopt};
  }

  void readSize(AxisTransform& arrow) {
    const auto [factor, names] = product();
    if (names.size() != 1)
      throw FormulaMistake(
          "an arrow's size must have one name, as in \": padded\" or \": 2*len(n)\"");
    arrow.size = names.front();
    arrow.sizeFactor = factor;
  }

  /// Reads an array's subscripts, and gives its axes in rising order.
  std::vector<AxisId> subscripts(FormulaArray& array) {
    std::vector<AxisId> axes;
    for (bool more = tokens_.accept("["); more; more = tokens_.accept(",")) {
      std::vector<Share>& shares = array.subscripts.emplace_back().shares;
      for (bool adds = true; adds; adds = tokens_.accept("+"))
        axes.push_back(shares.emplace_back(share()).axis);
      if (array.isOutput && shares.size() > 2)
        throw FormulaMistake("a subscript of an output may have two axes at most");
    }
    if (!axes.empty()) tokens_.expect("]");
    std::sort(axes.begin(), axes.end());
    if (const auto twice = std::adjacent_find(axes.begin(), axes.end()); twice != axes.end())
      throw FormulaMistake(
          concat("the subscripts have the axis ", inQuotes(parsed_.axisNames[*twice]), " twice"));
    return axes;
  }

  std::size_t addArray(std::string_view name, FormulaArray array, bool isComplex) {
    const std::size_t id = enlist(parsed_.arrayNames, name, "inputs and outputs");
    array.layout = isComplex ? Layout::Interleaved : Layout::Real;
    array.buffer = arrayBuffer(id);
    parsed_.formula.arrays.push_back(std::move(array));
    return id;
  }

  void inputs() {
    const bool isComplex = tokens_.accept("complex");
    if (!isComplex && !tokens_.accept("real"))
      throw FormulaMistake(
          concat(R"(expected "real" or "complex", but found )", tokens_.next().described()));
    for (bool more = true; more; more = tokens_.accept(",")) {
      const std::string_view name = newName();
      FormulaArray array;
      const std::vector<AxisId> axes = subscripts(array);
      define(name, builder_.add({{.op = Operator::Load,
                                  .isComplex = isComplex,
                                  .id = addArray(name, array, isComplex)},
                                 axes}));
    }
  }

  void scalars() {
    for (bool more = true; more; more = tokens_.accept(",")) {
      const std::string_view name = newName();
      define(name, builder_.add({{.op = Operator::Scalar,
                                  .id = enlist(parsed_.scalarNames, name, "scalars")}}));
    }
  }

  void output() {
    const std::string_view name = newName();
    FormulaArray array{.isOutput = true};
    const std::vector<AxisId> axes = subscripts(array);
    if ((name == "real" || name == "complex") && tokens_.next().type == Lexeme::Type::Name)
      throw FormulaMistake("an output has the type of its expression: leave that word out");
    tokens_.expect("=");
    TermId value = expression();
    for (AxisId each = 0; each < parsed_.axisNames.size(); ++each) {
      if (std::binary_search(axes.begin(), axes.end(), each)) {
        value = builder_.repeated(value, each);
      } else if (builder_.variesAlong(value, each)) {
        throw FormulaMistake(
            concat("the value varies along ", inQuotes(parsed_.axisNames[each]),
                   ", which the output lacks: sum along it, or add it to the subscripts"));
      }
    }
    const bool isComplex = builder_.isComplex(value);
    const std::size_t id = addArray(name, array, isComplex);
    const TermId stored = builder_.add({{Operator::Output, isComplex, {value}, id}, axes});
    define(name, array.isPlain() ? std::optional(stored) : std::nullopt);
  }

  /// Operands with any of these signs between them, taken from the left.
  TermId series(std::initializer_list<std::string_view> signs, TermId (FormulaParser::*operand)()) {
    TermId value = (this->*operand)();
    while (std::find(signs.begin(), signs.end(), tokens_.next().text) != signs.end()) {
      const std::string_view sign = tokens_.take().text;
      const TermId right = (this->*operand)();
      value = builder_.binary(sign, value, right);
    }
    return value;
  }

  TermId expression() {
    constexpr std::array<std::string_view, 6> kComparisons{"<", "<=", ">", ">=", "==", "!="};
    const TermId left = terms();
    if (std::find(kComparisons.begin(), kComparisons.end(), tokens_.next().text) ==
        kComparisons.end())
      return left;
    const std::string_view sign = tokens_.take().text;
    return builder_.binary(sign, left, terms());
  }

  TermId terms() { return series({"+", "-"}, &FormulaParser::factors); }
  TermId factors() { return series({"*", "/"}, &FormulaParser::factor); }

  TermId factor() {
    if (++depth_ > kMostBrackets)
      throw FormulaMistake(concat("an expression may be nested ", kMostBrackets, " deep"));
    TermId value = tokens_.accept("-") ? builder_.negated(factor()) : atom();
    if (tokens_.accept("^") || tokens_.accept("**")) value = builder_.power(value, factor());
    --depth_;
    return value;
  }

  TermId atom() {
    if (tokens_.accept("(")) {
      const TermId value = expression();
      tokens_.expect(")");
      return value;
    }
    if (tokens_.next().type == Lexeme::Type::Number ||
        tokens_.next().type == Lexeme::Type::Imaginary)
      return number();
    const std::string_view name = tokens_.expectName("a value");
    if (!tokens_.accept("(")) return valueNamed(name);
    const TermId value = call(name);
    tokens_.expect(")");
    return value;
  }

  TermId number() {
    const Lexeme token = tokens_.take();
    if (precision_ == Precision::Single && token.value > std::numeric_limits<float>::max())
      throw FormulaMistake(concat(token.described(), " is too large for single precision"));
    if (token.type == Lexeme::Type::Number) return builder_.constant(token.value);
    return builder_.add({{.isComplex = true, .im = token.value}});
  }

  TermId valueNamed(std::string_view name) {
    if (name == "pi") return builder_.constant(std::numbers::pi);
    const auto known = values_.find(name);
    if (known == values_.end()) {
      const std::vector<std::string>& axes = parsed_.axisNames;
      if (std::find(axes.begin(), axes.end(), name) == axes.end())
        throw FormulaMistake(concat(inQuotes(name), " is not defined"));
      throw FormulaMistake(concat(inQuotes(name), " is an axis or a size: write index(", name,
                                  "), mode(", name, ") or len(", name, ")"));
    }
    if (tokens_.nextIs("["))
      throw FormulaMistake(
          concat(inQuotes(name),
                 " takes no subscripts here: arrays are matched by the names of their axes"));
    const std::optional<TermId> value = known->second;
    if (!value)
      throw FormulaMistake(
          concat(inQuotes(name), " is an output with frames or gaps, which no later line can use"));
    return *value;
  }

  /// From after the opening bracket.
  TermId call(std::string_view name) {
    if (name == "index") return builder_.index(axis());
    if (name == "mode") return builder_.mode(axis());
    if (name == "len") return builder_.length(axis());
    const std::optional<AxisTransform> transform = transformNamed(name);
    const bool adds = name == "sum" || name == "mean";
    if (!adds && !transform && !FormulaBuilder::isFunction(name))
      throw FormulaMistake(concat("there is no function ", inQuotes(name)));
    std::vector<TermId> arguments{expression()};
    if (transform) return transforms(name, *transform, arguments.front());
    if (adds) return sums(name, arguments.front());
    while (tokens_.accept(",")) arguments.push_back(expression());
    return builder_.call(name, arguments);
  }

  TermId sums(std::string_view name, TermId value) {
    if (!tokens_.nextIs(",")) throw FormulaMistake(concat("name the axis, as in ", name, "(a, n)"));
    while (tokens_.accept(",")) {
      const AxisId along = axis();
      value = builder_.sum(value, along);
      if (name == "mean") value = builder_.binary("/", value, builder_.length(along));
    }
    return value;
  }

  /// Inverses take their axes in the opposite order. So a transform and the next one meet along one
  /// axis, and may share a tile.
  TermId transforms(std::string_view name, const AxisTransform& named, TermId value) {
    const bool isInverse = named.isInverse;
    std::vector<AxisTransform> arrows;
    if (!tokens_.nextIs(",")) {
      throw FormulaMistake(
          concat("name the axes, as in ", name, isInverse ? "(a, k -> n)" : "(a, n -> k)"));
    }
    while (tokens_.accept(",")) {
      AxisTransform& arrow = arrows.emplace_back(named);
      arrow.from = axis();
      tokens_.expect("->");
      arrow.to = axis();
      if (tokens_.accept(":")) readSize(arrow);
    }
    if (name.ends_with("rfft"))
      arrows.back().kind = isInverse ? Kind::ComplexToReal : Kind::RealToComplex;
    if (!isInverse) std::reverse(arrows.begin(), arrows.end());
    for (const AxisTransform& arrow : arrows) value = builder_.transform(value, arrow);
    return value;
  }

  /// Half of a spectrum has none, nor have cosines or sines.
  [[nodiscard]] static bool lacksNegativeModes(const AxisTransform& transform) {
    return transform.kind != Kind::Complex || transform.isCosine();
  }

  /// A transform of that sort whose bins lie along the axis, or null.
  [[nodiscard]] const AxisTransform* withoutNegativeModes(AxisId axis) const {
    for (const auto& [term, axes, transform] : parsed_.formula.nodes) {
      if (term.op == Operator::Transform && transform.bins() == axis &&
          lacksNegativeModes(transform))
        return &transform;
    }
    return nullptr;
  }

  /// A complex transform would take the upper bins of such an axis for negative modes.
  void requireOneKindOfBins() const {
    for (TermId id = 0; id < parsed_.formula.nodes.size(); ++id) {
      const auto& [term, axes, transform] = parsed_.formula.nodes[id];
      if (term.op != Operator::Transform || lacksNegativeModes(transform)) continue;
      const AxisTransform* other = withoutNegativeModes(transform.bins());
      if (other == nullptr) continue;
      throw Error(
          CLFFT_INVALID_ARG_VALUE,
          concat(parsed_.origins[id], inQuotes(parsed_.axisNames[transform.bins()]),
                 other->isCosine()
                     ? " holds the coefficients of cosines or sines, so it cannot hold Fourier bins"
                     : " holds half of a spectrum, so it must be the last axis of an rfft or an "
                       "irfft"));
    }
  }

  /// Any line may show that an axis has no negative modes.
  void resolveModes() {
    for (FormulaNode& node : parsed_.formula.nodes) {
      if (node.term.op == Operator::Frequency && withoutNegativeModes(node.term.id) != nullptr)
        node.term.op = Operator::RealPart;
    }
  }

  Tokens tokens_;
  Precision precision_;
  ParsedFormula parsed_;
  FormulaBuilder builder_;
  std::map<std::string_view, std::optional<TermId>> values_;
  std::string_view defining_;
  int depth_ = 0;
};

}  // namespace

ParsedFormula parseFormula(std::string_view text, Precision precision) {
  constexpr std::size_t kMostBytes = std::size_t{1} << 20;
  if (text.size() > kMostBytes)
    throw Error(CLFFT_INVALID_ARG_VALUE,
                concat("a formula's text may have ", kMostBytes, " bytes"));
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  return FormulaParser(text, precision).parse();
}

}  // namespace clfft
