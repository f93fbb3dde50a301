#include "codegen/values/index.hpp"

#include <algorithm>
#include <numeric>

namespace clfft {
namespace {

constexpr std::string_view kIndexType = "clfft_index";

}  // namespace

Index Index::variable(Source& source, Value value, Count max) {
  Index index;
  index.source_ = &source;
  if (max > 0) index.terms_.push_back({std::move(value), 1, max});
  return index;
}

Index Index::computed(Source& source, const Code& expression, Count max) {
  return variable(source, source.define(kIndexType, expression), max);
}

std::optional<Count> Index::constant() const {
  return terms_.empty() ? std::optional(constant_) : std::nullopt;
}

Count Index::max() const {
  Count sum = 0;
  for (const Term& term : terms_) {
    sum = saturatingSum(sum, saturatingProduct(std::max<Count>(term.coefficient, 0), term.max));
  }
  return sum == kUnbounded ? kUnbounded : sum + constant_;
}

Count Index::min() const {
  return -(*this * -1).max();
}

Code Index::variablePart() const {
  if (terms_.size() == 1 && terms_.front().coefficient == 1) return splice(terms_.front().value);
  Code sum;
  for (const Term& term : terms_) {
    if (term.coefficient < 0) append(sum, sum.text.empty() ? "-" : " - ");
    if (term.coefficient > 0 && !sum.text.empty()) append(sum, " + ");
    const Count size = std::abs(term.coefficient);
    append(sum, size == 1 ? splice(term.value) : splice(term.value, " * ", size));
  }
  // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): an index with terms has a source
  return splice(source_->define(kIndexType, sum));
}

Code Index::code() const {
  if (terms_.empty()) return splice(constant_);
  if (constant_ == 0) return variablePart();
  return splice(variablePart(), constant_ < 0 ? " - " : " + ", std::abs(constant_));
}

Code Index::subscript(const Code& array) const {
  if (terms_.empty() || constant_ <= 0 || min() < constant_) return splice(array, "[", code(), "]");
  return splice("(", array, " + ", variablePart(), ")[", constant_, "]");
}

Code Index::pointerInto(const Code& array) const {
  if (terms_.empty() || constant_ <= 0 || min() < constant_)
    return splice(array, " + (", code(), ")");
  return splice(array, " + ", variablePart(), " + ", constant_);
}

bool Index::isMultipleOf(Count divisor) const {
  return separate(divisor).remainder.constant() == 0;
}

Index::Division Index::separate(Count divisor) const {
  const Count rest = (constant_ % divisor + divisor) % divisor;
  Division parts{(constant_ - rest) / divisor, rest};
  parts.quotient.source_ = parts.remainder.source_ = source_;
  for (const Term& term : terms_) {
    if (term.coefficient % divisor == 0) {
      parts.quotient.terms_.push_back({term.value, term.coefficient / divisor, term.max});
    } else {
      parts.remainder.terms_.push_back(term);
    }
  }
  return parts;
}

Index::Division Index::divide(Count divisor) const {
  Division parts = separate(divisor);
  if (parts.remainder.min() < 0) parts = {0, *this};
  const Index& rest = parts.remainder;
  if (rest.max() < divisor) return parts;

  // (g high + low) / (g d) is high / d, if low stays below g.
  for (const Term& term : rest.terms_) {
    const Count common = std::gcd(term.coefficient, divisor);
    if (common == 1 || common == divisor) continue;
    const auto [high, low] = rest.separate(common);
    if (low.min() < 0 || low.max() >= common) continue;
    const Division inner = high.divide(divisor / common);
    return {parts.quotient + inner.quotient, inner.remainder * common + low};
  }
  const Code operands = splice("(", rest.code(), ", ", divisor, ")");
  const Count most = rest.max() == kUnbounded ? kUnbounded : rest.max() / divisor;
  return {parts.quotient + computed(*source_, splice("CLFFT_DIV", operands), most),
          computed(*source_, splice("CLFFT_MOD", operands), divisor - 1)};
}

Index::Division Index::divide(const Index& divisor, Source& source) const {
  if (const auto known = divisor.constant()) return divide(*known);
  const Code operands = splice("(", code(), ", ", divisor.code(), ")");
  return {computed(source, splice("CLFFT_DIV", operands), max()),
          computed(source, splice("CLFFT_MOD", operands), divisor.max())};
}

// Term by term, so that a constant step in `a` stays a multiple of one value.
Index operator*(const Index& a, const Index& b) {
  Index sum = a * b.constant_ + (b - b.constant_) * a.constant_;
  for (const Index::Term& one : a.terms_) {
    for (const Index::Term& other : b.terms_) {
      // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): an index with terms has a source
      const Index both = Index::computed(*a.source_, splice(one.value, " * ", other.value),
                                         saturatingProduct(one.max, other.max));
      sum = sum + both * (one.coefficient * other.coefficient);
    }
  }
  return sum;
}

Index operator+(const Index& a, const Index& b) {
  Index sum = a;
  sum.constant_ += b.constant_;
  if (b.source_ != nullptr) sum.source_ = b.source_;
  for (const Index::Term& term : b.terms_) {
    const auto at =
        std::find_if(sum.terms_.begin(), sum.terms_.end(),
                     [&](const Index::Term& other) { return other.value.name >= term.value.name; });
    if (at == sum.terms_.end() || at->value.name != term.value.name) {
      sum.terms_.insert(at, term);
    } else if (at->coefficient == -term.coefficient) {
      sum.terms_.erase(at);
    } else {
      at->coefficient += term.coefficient;
    }
  }
  return sum;
}

Index operator*(const Index& a, Count factor) {
  if (factor == 0) return 0;
  Index scaled = a;
  scaled.constant_ *= factor;
  for (Index::Term& term : scaled.terms_) term.coefficient *= factor;
  return scaled;
}

Condition less(const Index& a, const Index& b) {
  const Index difference = a - b;
  if (difference.max() < 0 || difference.min() >= 0) return Condition::known(difference.max() < 0);
  return Condition(splice(a.code(), " < ", b.code()));
}

Condition differs(const Index& a, const Index& b) {
  const Index difference = a - b;
  if (difference.constant() == 0) return Condition::known(false);
  if (difference.min() > 0 || difference.max() < 0 || (difference + 1).isMultipleOf(2)) return {};
  return Condition(splice(a.code(), " != ", b.code()));
}

Index select(const Condition& condition, const Index& a, const Index& b, Source& source) {
  if (condition.always() || condition.never()) return condition.always() ? a : b;
  return Index::computed(source, splice(condition.code(), " ? ", a.code(), " : ", b.code()),
                         std::max(a.max(), b.max()));
}

Index distance(const Index& a, const Index& b) {
  const Index difference = a - b;
  const Condition negative = less(a, b);
  if (negative.always() || negative.never()) return negative.never() ? difference : b - a;
  return select(negative, b - a, difference, *difference.source_);
}

Index minimum(const Index& a, const Index& b, Source& source) {
  const Condition first = less(a, b + 1);
  if (first.always() || first.never()) return first.always() ? a : b;
  return Index::computed(source, splice(first.code(), " ? ", a.code(), " : ", b.code()),
                         std::min(a.max(), b.max()));
}

Index exclusiveOr(const Index& a, const Index& b, Count bound, Source& source) {
  if (a.constant() == 0 || b.constant() == 0) return a + b;
  return Index::computed(source, splice("(", a.code(), ") ^ (", b.code(), ")"), bound - 1);
}

void forRange(Source& source, const Index& begin, const Index& end, Count most,
              const std::function<void(const Index&)>& body) {
  const Value i = source.counter();
  source.scope(splice("for (", kIndexType, " ", i, " = ", begin.code(), "; ", i, " < ", end.code(),
                      "; ++", i, ")"),
               [&] { body(Index::variable(source, i, most - 1)); });
}

void forEach(Source& source, Count count, const std::function<void(const Index&)>& body) {
  count == 1 ? body(0) : forRange(source, 0, count, count, body);
}

}  // namespace clfft
