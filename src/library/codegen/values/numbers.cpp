#include "codegen/values/numbers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace clfft {
namespace {

template <class T>
std::string literal(T value) {
  std::array<char, 32> digits{};
  char* const first = digits.data();
  return {first,
          std::to_chars(first, first + digits.size(), value, std::chars_format::scientific).ptr};
}

Real computed(Source& source, const Code& expression, Width width, bool negated) {
  const Real value(source, source.define(typeName(width), expression), width);
  return negated ? -value : value;
}

Code orZero(const Source& source, std::string_view type, const Code& expression,
            const Condition& wanted) {
  if (wanted.always()) return expression;
  return splice(wanted.code(), " ? ", expression, " : (", type, ")(", Real().code(source), ")");
}

}  // namespace

std::string_view typeName(Width width) {
  return width == Width::Scalar ? "clfft_real" : "clfft_lanes";
}

Real::Real(long double constant) : constant_(std::abs(constant)), negated_(constant < 0) {}

Real::Real(Source& source, Value value, Width width)
    : source_(&source), value_(std::move(value)), width_(width) {}

Code Real::magnitude(const Source& source) const {
  if (!isConstant()) return splice(value_);
  if (source.precision() == Precision::Double)
    return splice(literal(static_cast<double>(constant_)));
  return splice(literal(static_cast<float>(constant_)), "f");
}

Code Real::code(const Source& source) const {
  return negated_ ? splice("-", magnitude(source)) : magnitude(source);
}

Code Real::code(const Source& source, Width width) const {
  return width == width_ ? code(source) : splice("(", typeName(width), ")(", code(source), ")");
}

Real operator-(Real a) {
  a.negated_ = !a.negated_ && !a.isZero();
  return a;
}

Real operator+(const Real& a, const Real& b) {
  if (a.isConstant() && b.isConstant()) return Real(a.signedConstant() + b.signedConstant());
  if (a.isZero() || b.isZero()) return a.isConstant() ? b : a;
  if (a.negated_ && !b.negated_) return b + a;
  Source& source = *(a.isConstant() ? b : a).source_;
  const char* operation = a.negated_ == b.negated_ ? " + " : " - ";
  return computed(source, splice(a.magnitude(source), operation, b.magnitude(source)),
                  std::max(a.width_, b.width_), a.negated_);
}

Real operator*(const Real& a, const Real& b) {
  if (a.isConstant() && b.isConstant()) return Real(a.signedConstant() * b.signedConstant());
  if (a.isConstant()) return b * a;
  if (b.isZero()) return b;
  if (b.hasMagnitude(1)) return b.negated_ ? -a : a;
  Source& source = *a.source_;
  return computed(source, splice(a.magnitude(source), " * ", b.magnitude(source)),
                  std::max(a.width_, b.width_), a.negated_ != b.negated_);
}

Real multiplyAdd(const Real& a, const Real& b, const Real& c) {
  if (a.isTrivialFactor() || b.isTrivialFactor() || c.isConstant() ||
      (a.isConstant() && b.isConstant())) {
    return a * b + c;
  }
  Source& source = *c.source_;
  const Code term = splice(a.magnitude(source), " * ", b.magnitude(source));
  const Width width = std::max({a.width_, b.width_, c.width_});
  if ((a.negated_ != b.negated_) == c.negated_) {
    return computed(source, splice(term, " + ", c.value_), width, c.negated_);
  }
  return computed(source,
                  c.negated_ ? splice(term, " - ", c.value_) : splice(c.value_, " - ", term), width,
                  false);
}

Real select(const Condition& condition, const Real& a, const Real& b, Source& source) {
  if (condition.always() || condition.never()) return condition.always() ? a : b;
  const Width width = std::max(a.width(), b.width());
  return computed(
      source, splice(condition.code(), " ? ", a.code(source, width), " : ", b.code(source, width)),
      width, false);
}

// OpenCL's hypot() takes longer on a CPU than the whole transform. Here, very large and very small
// numbers are scaled by a power of two, so that their squares stay in range.
Real hypotenuse(const Real& a, const Real& b, Source& source) {
  const Width width = std::max(a.width(), b.width());
  const auto call = [&](std::string_view function, const Real& x) {
    if (x.isZero()) return x;
    return computed(source, splice(function, "(", x.code(source, width), ")"), width, false);
  };
  if (b.isZero()) return call("fabs", a);

  const bool single = source.precision() == Precision::Single;
  const long double limit = single ? 0x1p60L : 0x1p500L;
  const long double factor = single ? 0x1p90L : 0x1p600L;
  const Code size = (call("fabs", a) + call("fabs", b)).code(source, width);
  const auto bySize = [&](long double ifSmall) {
    const auto number = [&](long double value) { return Real(value).code(source, width); };
    return computed(source,
                    splice(size, " < ", number(1 / limit), " ? ", number(ifSmall), " : (", size,
                           " > ", number(limit), " ? ", number(1 / ifSmall), " : ", number(1), ")"),
                    width, false);
  };
  const Real x = a * bySize(factor);
  const Real y = b * bySize(factor);
  return call("sqrt", multiplyAdd(x, x, y * y)) * bySize(1 / factor);
}

Complex operator*(const Complex& a, const Complex& b) {
  return {multiplyAdd(a.re, b.re, -(a.im * b.im)), multiplyAdd(a.re, b.im, a.im * b.re)};
}

Complex operator*(const Complex& a, Precise constant) {
  if (constant.real() == constant.imag()) return (a + timesI(a)) * Real(constant.real());
  if (constant.real() == -constant.imag()) return (a - timesI(a)) * Real(constant.real());
  return a * Complex{Real(constant.real()), Real(constant.imag())};
}

Complex select(const Condition& condition, const Complex& a, const Complex& b, Source& source) {
  return {select(condition, a.re, b.re, source), select(condition, a.im, b.im, source)};
}

Real loadReal(Source& source, const Code& expression, const Condition& wanted, Width width) {
  if (wanted.never()) return {};
  const std::string_view type = typeName(width);
  return {source, source.load(type, orZero(source, type, expression, wanted)), width};
}

Complex loadComplex(Source& source, const Code& expression, const Condition& wanted) {
  if (wanted.never()) return {};
  constexpr std::string_view kType = "clfft_complex";
  return partsOf(source, source.load(kType, orZero(source, kType, expression, wanted)));
}

Complex partsOf(Source& source, const Value& value, Width width) {
  return {Real(source, {value.name + ".x", value.id}, width),
          Real(source, {value.name + ".y", value.id}, width)};
}

Code packed(const Complex& value, const Source& source) {
  return splice("(clfft_complex)(", value.re.code(source), ", ", value.im.code(source), ")");
}

}  // namespace clfft
