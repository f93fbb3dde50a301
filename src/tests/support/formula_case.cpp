#include "support/formula_case.hpp"

#include <algorithm>
#include <cmath>
#include <locale>
#include <sstream>

namespace clfft::test {
namespace {

using Arguments = std::span<const Number>;

struct Meaning {
  enum class Result { Real, Complex, AsArguments };

  Result result = Result::Real;
  Number (*function)(Arguments) = nullptr;
};

const Meaning& meaningOf(const std::string& name) {
  using enum Meaning::Result;
  // clang-format off
  static const std::map<std::string, Meaning> kMeanings{
      {"+",     {AsArguments, [](Arguments a) { return a[0] + a[1]; }}},
      {"-",     {AsArguments, [](Arguments a) { return a[0] - a[1]; }}},
      {"*",     {AsArguments, [](Arguments a) { return a[0] * a[1]; }}},
      {"/",     {AsArguments, [](Arguments a) { return a[0] / a[1]; }}},
      {"^",     {AsArguments, [](Arguments a) { return a[0] == 0.0 ? 0 : std::pow(a[0], a[1].real()); }}},
      {"conj",  {AsArguments, [](Arguments a) { return std::conj(a[0]); }}},
      {"exp",   {AsArguments, [](Arguments a) { return std::exp(a[0]); }}},
      {"where", {AsArguments, [](Arguments a) { return std::abs(a[0]) > 0.5 ? a[1] : a[2]; }}},
      {"cis",   {Complex, [](Arguments a) { return std::polar(1.0, a[0].real()); }}},
      {"<",     {Real, [](Arguments a) { return Number(a[0].real() < a[1].real() ? 1 : 0); }}},
      {">=",    {Real, [](Arguments a) { return Number(a[0].real() >= a[1].real() ? 1 : 0); }}},
      {"real",  {Real, [](Arguments a) { return Number(a[0].real()); }}},
      {"imag",  {Real, [](Arguments a) { return Number(a[0].imag()); }}},
      {"abs",   {Real, [](Arguments a) { return Number(std::abs(a[0])); }}},
      {"abs2",  {Real, [](Arguments a) { return Number(std::norm(a[0])); }}},
      {"angle", {Real, [](Arguments a) { return Number(std::arg(a[0])); }}},
      {"log",   {Real, [](Arguments a) { return Number(std::log(a[0].real())); }}},
      {"sqrt",  {Real, [](Arguments a) { return Number(std::sqrt(a[0].real())); }}},
      {"sin",   {Real, [](Arguments a) { return Number(std::sin(a[0].real())); }}},
      {"cos",   {Real, [](Arguments a) { return Number(std::cos(a[0].real())); }}},
      {"tanh",  {Real, [](Arguments a) { return Number(std::tanh(a[0].real())); }}},
      {"floor", {Real, [](Arguments a) { return Number(std::floor(a[0].real())); }}},
      {"min",   {Real, [](Arguments a) { return Number(std::min(a[0].real(), a[1].real())); }}},
      {"max",   {Real, [](Arguments a) { return Number(std::max(a[0].real(), a[1].real())); }}}};
  // clang-format on
  return kMeanings.at(name);
}

std::vector<std::string> wordsIn(const std::string& text, const std::string& separators) {
  std::vector<std::string> words(1);
  for (const char letter : text) {
    if (separators.find(letter) == std::string::npos) {
      words.back() += letter;
    } else {
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

size_t placeOf(const ByAxis& indices, const ByAxis& steps) {
  size_t place = 0;
  for (const auto& [axis, step] : steps) place += indices.at(axis) * step;
  return place;
}

std::string withSubscripts(const std::string& name, const std::string& subscripts) {
  return subscripts.empty() ? name : name + "[" + subscripts + "]";
}

}  // namespace

Expression::Expression(double constant) : value{.elements = {{constant, std::abs(constant)}}} {
  std::ostringstream digits;
  digits.imbue(std::locale::classic());
  digits.precision(17);
  digits << constant;
  text = digits.str();
}

Expression call(const std::string& name, const std::vector<Expression>& arguments) {
  const bool isSign = name.front() < 'a';
  const Meaning& meaning = meaningOf(name);
  bool isComplex = meaning.result == Meaning::Result::Complex;
  std::string text = isSign ? "(" : name + "(";
  std::vector<const Tensor*> values;
  for (const Expression& argument : arguments) {
    if (!values.empty()) text += isSign ? " " + name + " " : ", ";
    text += argument.text;
    values.push_back(&argument.value);
    isComplex |= meaning.result == Meaning::Result::AsArguments && argument.value.isComplex;
  }
  const auto function = [&](Arguments numbers) {
    const Number result = meaning.function(numbers);
    return isComplex ? result : result.real();
  };
  return {text + ")", applied(function, isComplex, values)};
}

Expression imaginaryUnit() {
  return {"1j", {.isComplex = true, .elements = {{{0, 1}}}}};
}

Expression sum(const Expression& terms, const std::string& axis) {
  return {"sum(" + terms.text + ", " + axis + ")", summed(terms.value, axis)};
}

ByAxis FormulaCase::addArray(NamedArray array, const std::string& subscripts, size_t spare) {
  ByAxis steps;
  size_t places = 1;
  for (const std::string& subscript : wordsIn(subscripts, ",")) {
    ByAxis own;
    size_t length = subscript.find_first_of("+*") == std::string::npos ? 1 : 1 + spare;
    for (const std::string& share : wordsIn(subscript, "+")) {
      std::vector<std::string> factors = wordsIn(share, " *()");
      std::erase(factors, "len");
      size_t& step = own[factors.back()] = 1;
      for (const std::string& factor : std::span(factors).first(factors.size() - 1))
        step *= lengths_.contains(factor) ? lengths_.at(factor) : std::stoul(factor);
      length += step * (lengths_.at(factors.back()) - 1);
    }
    for (auto& [axis, step] : steps) step *= length;
    steps.merge(own);
    array.lengths.push_back(length);
    places *= length;
  }
  array.places.resize(places);
  arrays_.push_back(std::move(array));
  return steps;
}

Expression FormulaCase::input(const std::string& name, Numbers numbers,
                              const std::string& subscripts, Encoding encoding, size_t spare) {
  const bool isComplex = numbers == Numbers::Complex;
  text_ += (isComplex ? "in complex " : "in real ") + withSubscripts(name, subscripts) + "\n";
  const ByAxis steps = addArray({name, false, isComplex, encoding}, subscripts, spare);
  // Each encoding holds these exactly.
  const auto draw = [&] {
    const EncodingRow& row = rowOf(encoding);
    if (row.isInteger) return static_cast<double>(dice_.below(5)) - (row.isUnsigned ? 0 : 2);
    return static_cast<double>(dice_.below(1024)) / 512 - 1023.0 / 1024;
  };
  std::vector<Estimate>& places = arrays_.back().places;
  for (Estimate& place : places) place.value = Number{draw(), isComplex ? draw() : 0};
  ByAxis own;
  for (const auto& [axis, step] : steps) own[axis] = lengths_.at(axis);
  return {name, tabulated(own, isComplex,
                          [&](const ByAxis& indices) { return places[placeOf(indices, steps)]; })};
}

Expression FormulaCase::output(const std::string& name, const std::string& subscripts,
                               const Expression& value, size_t spare) {
  text_ += "out " + withSubscripts(name, subscripts) + " = " + value.text + "\n";
  const ByAxis steps = addArray({name, true, value.value.isComplex}, subscripts, spare);
  forEachIndex(value.value.lengths, [&](const ByAxis& indices) {
    Estimate& place = arrays_.back().places[placeOf(indices, steps)];
    const Estimate& term = value.value.at(indices);
    place.value += term.value;
    place.error = std::hypot(place.error, term.error, std::abs(place.value));
  });
  return {name, value.value};
}

Expression FormulaCase::scalar(const std::string& name, double value) {
  text_ += "scalar " + name + "\n";
  scalars_[name] = value;
  return {name, Expression(value).value};
}

Expression FormulaCase::named(const Expression& value) {
  const std::string name = "v" + std::to_string(std::count(text_.begin(), text_.end(), '\n'));
  text_ += name + " = " + value.text + "\n";
  return {name, value.value};
}

Expression FormulaCase::index(const std::string& axis) const {
  return {"index(" + axis + ")", mode(axis, true).value};
}

Expression FormulaCase::mode(const std::string& axis, bool isHalved) const {
  const size_t length = lengths_.at(axis);
  return {"mode(" + axis + ")", tabulated({{axis, length}}, false, [&](const ByAxis& indices) {
            return Estimate{modeOf(indices.at(axis), isHalved ? 2 * length : length)};
          })};
}

Expression FormulaCase::len(const std::string& axis) const {
  return {"len(" + axis + ")", Expression(static_cast<double>(lengths_.at(axis))).value};
}

Expression FormulaCase::transform(const std::string& function, const Expression& value,
                                  const std::string& arrows) const {
  const bool isInverse = function.front() == 'i';
  std::vector<Arrow> all;
  for (const std::string& arrow : wordsIn(arrows, ",")) {
    const std::vector<std::string> names = wordsIn(arrow, " ->:");
    const std::string& size = names.size() > 2 ? names[2] : names[isInverse ? 1 : 0];
    all.push_back({names[0], names[1], lengths_.at(size), lengths_.at(names[1]), isInverse});
    all.back().type = function.ends_with("fft") ? 0 : function.back() - '0';
    all.back().isSine = function.find("dst") != std::string::npos;
  }
  all.back().isReal = function.ends_with("rfft");
  if (!isInverse) std::reverse(all.begin(), all.end());
  Tensor result = value.value;
  for (const Arrow& arrow : all) result = transformed(result, arrow);
  return {function + "(" + value.text + ", " + arrows + ")", result};
}

}  // namespace clfft::test
