// Floating-point values in a kernel. Arithmetic on them emits code, so that the generator reads
// like the mathematics. Signs, zeros and ones fold away.
#pragma once

#include "codegen/values/condition.hpp"
#include "math/roots.hpp"

namespace clfft {

/// One number, or one for each vector lane. Arithmetic may mix the two.
enum class Width { Scalar, Lanes };

std::string_view typeName(Width width);

class Real {
 public:
  Real() : Real(0.0L) {}
  explicit Real(long double constant);
  Real(Source& source, Value value, Width width);

  [[nodiscard]] Width width() const { return width_; }
  [[nodiscard]] bool isZero() const { return hasMagnitude(0); }
  [[nodiscard]] Code code(const Source& source) const;

  /// As code(), but widened to `width` if it is narrower.
  [[nodiscard]] Code code(const Source& source, Width width) const;

  friend Real operator-(Real a);
  friend Real operator+(const Real& a, const Real& b);
  friend Real operator-(const Real& a, const Real& b) { return a + -b; }
  friend Real operator*(const Real& a, const Real& b);

  /// a b + c as one expression, which is what lets a compiler fuse it.
  friend Real multiplyAdd(const Real& a, const Real& b, const Real& c);

 private:
  [[nodiscard]] Code magnitude(const Source& source) const;
  [[nodiscard]] bool isConstant() const { return source_ == nullptr; }
  [[nodiscard]] bool hasMagnitude(long double value) const {
    return isConstant() && constant_ == value;
  }
  [[nodiscard]] bool isTrivialFactor() const { return isZero() || hasMagnitude(1); }
  [[nodiscard]] long double signedConstant() const { return negated_ ? -constant_ : constant_; }

  Source* source_ = nullptr;  ///< null for a constant
  Value value_;
  long double constant_ = 0;  ///< its magnitude
  Width width_ = Width::Scalar;
  bool negated_ = false;
};

Real select(const Condition& condition, const Real& a, const Real& b, Source& source);

/// The square root of a^2 + b^2, which overflows only if its value does.
Real hypotenuse(const Real& a, const Real& b, Source& source);

inline Real negatedIf(const Condition& condition, const Real& a, Source& source) {
  return a.isZero() ? a : select(condition, -a, a, source);
}

struct Complex {
  Real re;
  Real im;
};

inline Complex operator+(const Complex& a, const Complex& b) {
  return {a.re + b.re, a.im + b.im};
}

inline Complex operator-(const Complex& a, const Complex& b) {
  return {a.re - b.re, a.im - b.im};
}

inline Complex operator*(const Complex& a, const Real& b) {
  return {a.re * b, a.im * b};
}

inline Complex multiplyAdd(const Complex& a, const Real& b, const Complex& c) {
  return {multiplyAdd(a.re, b, c.re), multiplyAdd(a.im, b, c.im)};
}

inline Complex conjugate(const Complex& a) {
  return {a.re, -a.im};
}

inline Complex timesI(const Complex& a) {
  return {-a.im, a.re};
}

Complex operator*(const Complex& a, const Complex& b);
Complex operator*(const Complex& a, Precise constant);
Complex select(const Condition& condition, const Complex& a, const Complex& b, Source& source);

/// The value of a `clfft_real` expression that is evaluated only if `wanted`; otherwise zero.
Real loadReal(Source& source, const Code& expression, const Condition& wanted = {},
              Width width = Width::Scalar);

/// Likewise for a `clfft_complex` expression.
Complex loadComplex(Source& source, const Code& expression, const Condition& wanted = {});

/// The parts of a named `clfft_complex`, or of a pair of vectors with the same members.
Complex partsOf(Source& source, const Value& value, Width width = Width::Scalar);

/// A `clfft_complex` expression.
Code packed(const Complex& value, const Source& source);

}  // namespace clfft
