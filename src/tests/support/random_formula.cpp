#include "support/random_formula.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace clfft::test {
namespace {

/// For Rader's and Bluestein's algorithms, and large butterflies.
constexpr std::array<size_t, 8> kAwkwardPrimes{17, 37, 47, 59, 67, 83, 97, 167};

/// Dimension d has the size Nd, the samples xd, the bins kd, the half spectrum hd, and the
/// coefficients of cosines or sines cd. No transform works along the axis b.
ByAxis randomAxes(Dice& dice, size_t mostPoints) {
  ByAxis lengths{{"hop", 1 + dice.below(6)}};
  const size_t rank = 1 + dice.below(3);
  const bool isLongBatch = dice.oneIn(4);
  size_t room = isLongBatch ? mostPoints / 40 : mostPoints;
  size_t points = 1;
  for (size_t d = 0; d < rank; ++d) {
    size_t length = dice.size(std::max<size_t>(d + 1 < rank ? room / 4 : room, 2));
    if (dice.oneIn(2)) length = std::max<size_t>(length / 4 * 4, 2);
    if (dice.oneIn(3)) length = std::bit_floor(length);
    const size_t prime = kAwkwardPrimes.at(dice.below(kAwkwardPrimes.size()));
    if (dice.oneIn(4) && prime <= room) length = prime * dice.size(room / prime);
    const auto partOf = [&](size_t whole) { return dice.oneIn(5) ? 1 + dice.below(whole) : whole; };
    const std::string digit = std::to_string(d);
    lengths["N" + digit] = length;
    lengths["x" + digit] = partOf(length);
    lengths["k" + digit] = partOf(length);
    lengths["h" + digit] = partOf(length / 2 + 1);
    lengths["c" + digit] = lengths["k" + digit];
    room /= length;
    points *= length;
  }
  const size_t items = std::max<size_t>(mostPoints / points, 2);
  lengths["b"] = isLongBatch ? items - dice.below(items / 2) : dice.size(items);
  return lengths;
}

/// Takes a few values through stages. Each transforms them all alike, mixes them, or sums them.
class FormulaDrawer {
 public:
  FormulaDrawer(Dice& dice, FormulaCase& formula) : dice_(dice), formula_(formula) {}

  void draw() {
    std::vector<std::string> axes;
    if (!dice_.oneIn(4)) axes.emplace_back("b");
    for (char d = '0'; formula_.lengths().contains({'N', d}); ++d)
      axes.push_back({"xxxkh"[dice_.below(5)], d});  // NOLINT(*-pointer-arithmetic)
    const Numbers numbers = dice_.oneIn(2) ? Numbers::Real : Numbers::Complex;
    for (size_t i = fewOf(); i > 0; --i) values_.push_back(input(axes, numbers));
    if (dice_.oneIn(3)) mix();
    const bool meets = dice_.oneIn(4);
    if (meets) meetInOneTile(axes);
    for (size_t stages = meets ? dice_.below(3) : 1 + dice_.below(6); stages > 0; --stages) {
      const size_t choice = dice_.below(10);
      choice < 6 ? transformAll() : (choice < 8 ? mix() : sumAll());
      if (dice_.oneIn(2)) mix();
      if (dice_.oneIn(12)) output(values_.front());
      earlier_.push_back(values_.back());
    }
    for (Expression& value : values_) output(value);
  }

 private:
  size_t fewOf() { return dice_.oneIn(3) ? 2 + dice_.below(2) : 1; }

  template <class List>
  const auto& anyOf(const List& list) {
    return list.at(dice_.below(list.size()));
  }

  static std::vector<std::string> axesOf(const Expression& value) {
    std::vector<std::string> axes;
    for (const auto& [axis, length] : value.value.lengths) axes.push_back(axis);
    // The batch is the slowest, and the dimensions follow in their order.
    std::ranges::sort(axes, {}, [](const std::string& axis) { return axis.substr(1); });
    return axes;
  }

  /// One time in `odds`, the first two axes share a subscript, or the first leaves gaps.
  std::string subscriptsFor(std::vector<std::string> axes, size_t odds) {
    if (!axes.empty() && dice_.oneIn(4)) std::swap(axes.back(), axes[dice_.below(axes.size())]);
    if (axes.size() > 1 && dice_.oneIn(odds)) {
      const size_t within = formula_.lengths().at(axes.back());
      const size_t hop = std::max<size_t>(within / (1 + dice_.below(5)), 1) + dice_.below(2);
      axes.back() = std::to_string(hop) + "*" + axes.front() + " + " + axes.back();
      axes.erase(axes.begin());
    } else if (!axes.empty() && dice_.oneIn(3 * odds)) {
      axes.front() = "hop*" + axes.front();
    }
    std::string text;
    for (const std::string& axis : axes) text += (text.empty() ? "" : ", ") + axis;
    return text;
  }

  std::string newName(const char* stem) { return stem + std::to_string(++names_); }

  Expression input(const std::vector<std::string>& axes, Numbers numbers) {
    auto encoding = static_cast<Encoding>(dice_.oneIn(8) ? dice_.below(kEncodings.size()) : 0);
    if (encoding == Encoding::Half && formula_.precision() == CLFFT_DOUBLE) encoding = {};
    const std::string subscripts = subscriptsFor(axes, 5);
    return formula_.input(newName("in"), numbers, subscripts, encoding, dice_.below(3));
  }

  void output(Expression& value) {
    std::vector<std::string> axes = axesOf(value);
    // Frames along the last transform's axis can be added up in that transform's pass.
    const bool inFrames = value.has("b") && value.has(last_) && dice_.oneIn(3);
    if (inFrames) std::iter_swap(std::ranges::find(axes, last_), axes.end() - 1);
    const std::string subscripts = subscriptsFor(axes, inFrames ? 1 : 4);
    const Expression stored = formula_.output(newName("out"), subscripts, value, dice_.below(3));
    if (subscripts.find('*') == std::string::npos) value = stored;
  }

  /// Several values come from transforms, are mixed, and go back along the last axis.
  void meetInOneTile(const std::vector<std::string>& axes) {
    const bool isComplex = values_.front().value.isComplex;
    if (values_.size() == 1)
      values_.push_back(input(axes, isComplex ? Numbers::Complex : Numbers::Real));
    for (size_t count = 2 + dice_.below(2); count > 0; --count) transformAll(Next::Elsewhere);
    mix();
    transformAll(Next::Same);
    for (size_t count = dice_.below(3); count > 0; --count) transformAll(Next::Elsewhere);
  }

  /// The axis of a transform, beside the one that the last transform gave.
  enum class Next {
    Any,
    Same,       ///< so that they may share a tile
    Elsewhere,  ///< and unscaled, so that several values may stay in one stack
  };

  void transformAll(Next next = Next::Any) {
    std::vector<std::string> axes = axesOf(values_.front());
    std::erase(axes, "b");
    if (axes.empty()) return mix();
    if (next == Next::Elsewhere && axes.size() > 1) std::erase(axes, last_);
    const bool goesOn = next == Next::Same || (next == Next::Any && dice_.oneIn(2));
    const std::string from = values_.front().has(last_) && goesOn ? last_ : anyOf(axes);
    const char digit = from.back();
    if (from.front() == 'c' || (from.front() == 'x' && next == Next::Any && dice_.oneIn(4)))
      return cosinesOfAll(from);
    const bool isReal = from.front() == 'h' || (from.front() == 'x' && dice_.oneIn(2));
    const bool isInverse = isReal ? from.front() == 'h' : (from.front() == 'k') != dice_.oneIn(8);
    last_ = {from.front() != 'x' ? 'x' : (isReal ? 'h' : 'k'), digit};
    const std::string function = std::string(isInverse ? "i" : "") + (isReal ? "rfft" : "fft");
    const double gain = std::pow(formula_.lengths().at({'N', digit}), isInverse ? 0.5 : -0.5);
    const bool isScaled = next != Next::Elsewhere && dice_.oneIn(2);
    for (Expression& value : values_) {
      if (function == "rfft") value = realFrom(value);
      value = formula_.transform(function, value, from + " -> " + last_ + " : N" + digit);
      value = formula_.named(isScaled ? value * gain : value);
    }
  }

  /// A cosine or a sine transform, from the samples or back to them.
  void cosinesOfAll(const std::string& from) {
    const bool isInverse = from.front() == 'c';
    const std::string size{'N', from.back()};
    const size_t length = formula_.lengths().at(size);
    const bool isSine = length == 1 || dice_.oneIn(2);
    const std::string function = std::string(isInverse ? "i" : "") + (isSine ? "dst" : "dct") +
                                 std::to_string(1 + dice_.below(4));
    const std::string to{isInverse ? 'x' : 'c', from.back()};
    const double gain = std::pow(2 * length, isInverse ? 0.5 : -0.5);
    const bool isScaled = dice_.oneIn(2);
    for (Expression& value : values_) {
      value = formula_.transform(function, value, from + " -> " + to + " : " + size);
      value = formula_.named(isScaled ? value * gain : value);
    }
    last_ = to;
  }

  void sumAll() {
    const std::vector<std::string> axes = axesOf(values_.front());
    if (axes.empty()) return;
    const std::string axis = dice_.oneIn(2) ? axes.front() : anyOf(axes);
    for (Expression& value : values_) value = formula_.named(sum(value, axis));
  }

  void mix() {
    const size_t count = dice_.oneIn(3) ? fewOf() : values_.size();
    std::vector<Expression> mixed;
    for (size_t i = 0; i < count; ++i) {
      Expression value = values_[i % values_.size()];
      for (size_t other = 1; other < values_.size() && (count == 1 || !dice_.oneIn(3)); ++other)
        value = combined(value, values_[(i + other) % values_.size()]);
      if (!dice_.oneIn(4)) value = combined(value, companionOf(value));
      mixed.push_back(formula_.named(dice_.oneIn(3) ? functionOf(value) : value));
    }
    values_ = mixed;
    if (values_.front().has("b") || !dice_.oneIn(3)) return;
    const Expression weights = dice_.oneIn(2) ? input({"b"}, Numbers::Real) : placeAlong("b");
    for (Expression& value : values_) value = formula_.named(value * weights);
  }

  Expression placeAlong(const std::string& axis) {
    const bool isMode = axis != "b" && dice_.oneIn(2);
    // An axis holds a half spectrum or cosines only if some transform says so.
    const bool isHalved = axis.front() == 'h' || axis.front() == 'c';
    const Expression place = isMode && (!isHalved || axis == last_) ? formula_.mode(axis, isHalved)
                                                                    : formula_.index(axis);
    return (place + 0.5) / formula_.len(axis);
  }

  /// It has no axis that the value lacks.
  Expression companionOf(const Expression& value) {
    constexpr size_t kMostArrays = 16;
    std::vector<std::string> axes = axesOf(value);
    const size_t choice = dice_.below(8);
    if (choice == 0 && !earlier_.empty()) {
      Expression old = anyOf(earlier_);
      for (const std::string& axis : axesOf(old)) {
        if (!value.has(axis)) old = sum(old, axis);
      }
      return old;
    }
    if (choice == 1 && !axes.empty()) return sum(value, anyOf(axes));
    if (choice < 4 && !axes.empty()) return placeAlong(anyOf(axes));
    if (choice == 4) return formula_.scalar(newName("s"), 0.7);
    if (formula_.arrays().size() > kMostArrays) return imaginaryUnit();
    std::erase_if(axes, [&](const std::string&) { return dice_.oneIn(3); });
    return input(axes, value.value.isComplex && dice_.oneIn(2) ? Numbers::Complex : Numbers::Real);
  }

  Expression realFrom(const Expression& value) {
    constexpr std::array kParts{"real", "imag", "abs", "abs2"};
    return value.value.isComplex ? call(anyOf(kParts), {value}) : value;
  }

  /// It stays below 1, so that nothing overflows.
  static Expression tamed(const Expression& value) { return value / (call("abs", {value}) + 1); }

  Expression combined(const Expression& a, const Expression& b) {
    switch (dice_.below(9)) {
      case 0:
        return a - b;
      case 1:
        return a * call("conj", {tamed(b)});
      case 2:
        return a / (tamed(b) + 2);
      case 3:
        return a * call("cis", {realFrom(tamed(b)) * 5});
      case 4:
        return call("where",
                    {call(dice_.oneIn(2) ? "<" : ">=", {realFrom(b), 0.31234}), a, a * -0.5});
      case 5:
        return a + b;
      default:
        return a * (earlier_.size() < 2 ? b : tamed(b));
    }
  }

  Expression functionOf(const Expression& value) {
    constexpr std::array kOfAnyReal{"sin", "cos", "tanh", "exp"};
    constexpr std::array kOfPositive{"sqrt", "log"};
    const Expression small = formula_.named(tamed(value));
    switch (dice_.below(9)) {
      case 0:
        return call(anyOf(kOfAnyReal), {realFrom(small)});
      case 1:
        return call(anyOf(kOfPositive), {call("abs", {value}) + 0.5});
      case 2:
        return call("exp", {small * imaginaryUnit()});
      case 3:
        return call("^", {small + 1.5, dice_.oneIn(2) ? 3.0 : -2.0});
      case 4:
        return call("^", {call("abs", {small}) + 0.5, 0.3});
      case 5:
        return call(dice_.oneIn(2) ? "min" : "max", {realFrom(small), 0.2});
      case 6:
        return call("angle", {small + 2 + imaginaryUnit()});
      case 7:
        return small + call("floor", {realFrom(small) + 0.123});
      default:
        return realFrom(small);
    }
  }

  Dice& dice_;
  FormulaCase& formula_;
  std::vector<Expression> values_;  ///< all with the same axes
  std::vector<Expression> earlier_;
  std::string last_;  ///< the axis that the last transform gave
  size_t names_ = 0;
};

}  // namespace

RandomFormula randomFormula(unsigned seed, size_t mostPoints, bool hasDouble) {
  Dice dice(seed);
  const clfftPrecision precision = dice.oneIn(4) && hasDouble ? CLFFT_DOUBLE : CLFFT_SINGLE;
  RandomFormula drawn{FormulaCase(randomAxes(dice, mostPoints), precision, seed),
                      {.layouts = dice.oneIn(2) ? std::optional(seed) : std::nullopt,
                       .inPlace = dice.oneIn(4),
                       .inSlices = dice.oneIn(4)}};
  FormulaDrawer(dice, drawn.formula).draw();
  return drawn;
}

std::string describe(const RandomFormula& drawn) {
  const auto& [formula, circumstances] = drawn;
  std::string text = formula.text() + (formula.precision() == CLFFT_DOUBLE ? "double" : "single");
  for (const auto& [name, length] : formula.lengths())
    text += " " + name + "=" + std::to_string(length);
  return text + (circumstances.layouts ? ", strided" : "") +
         (circumstances.inPlace ? ", in place" : "") +
         (circumstances.inSlices ? ", in slices" : "") + "\n";
}

}  // namespace clfft::test
