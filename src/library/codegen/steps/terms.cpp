#include "codegen/steps/terms.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace clfft {
namespace {

/// Real operations for which `Real` has no operator. All of their operands get one width.
class Operations {
 public:
  Operations(Source& source, std::vector<Real> operands)
      : source_(source), operands_(std::move(operands)) {
    for (const Real& operand : operands_) width_ = std::max(width_, operand.width());
  }

  [[nodiscard]] Real call(std::string_view function) const {
    std::vector<Code> arguments;
    for (const Real& operand : operands_) arguments.push_back(codeOf(operand));
    return named(splice(function, "(", commaList(arguments), ")"));
  }

  [[nodiscard]] Real quotient() const {
    return named(splice(codeOf(operands_[0]), " / ", codeOf(operands_[1])));
  }

  /// The third operand if the first two compare so, and otherwise the fourth.
  [[nodiscard]] Real pick(std::string_view comparison) const {
    return named(splice(codeOf(operands_[0]), " ", comparison, " ", codeOf(operands_[1]), " ? ",
                        codeOf(operands_[2]), " : ", codeOf(operands_[3])));
  }

 private:
  [[nodiscard]] Code codeOf(const Real& number) const { return number.code(source_, width_); }
  [[nodiscard]] Real named(const Code& code) const {
    return {source_, source_.define(typeName(width_), code), width_};
  }

  Source& source_;
  std::vector<Real> operands_;
  Width width_ = Width::Scalar;
};

/// Only zeros and ones fold, so that all other arithmetic is in the kernel's precision.
Real constantOf(double value, Source& source) {
  if (source.precision() == Precision::Single) value = static_cast<float>(value);
  Real constant(value);
  if (value == 0 || std::abs(value) == 1) return constant;
  return {source, source.define(typeName(Width::Scalar), constant.code(source)), Width::Scalar};
}

Complex phaseOf(const Real& angle, Source& source) {
  const bool isScalar = angle.width() == Width::Scalar;
  const Code call = splice(isScalar ? "clfft_phase(" : "clfft_phases(", angle.code(source), ")");
  return partsOf(source, source.define(isScalar ? "clfft_complex" : "clfft_complex_lanes", call),
                 angle.width());
}

Complex quotientOf(const Complex& a, const Complex& b, bool isComplex, Source& source) {
  const auto over = [&](const Complex& z, const Real& divisor) -> Complex {
    return {Operations(source, {z.re, divisor}).quotient(),
            isComplex ? Operations(source, {z.im, divisor}).quotient() : Real()};
  };
  if (b.im.isZero()) return over(a, b.re);
  // Dividing twice by |b| stays in range where |b|^2 would not.
  const Real size = hypotenuse(b.re, b.im, source);
  return over(a * conjugate(over(b, size)), size);
}

}  // namespace

Real choose(const Real& flag, const Real& a, const Real& b, Source& source) {
  if (a.isZero() && b.isZero()) return {};
  return Operations(source, {flag, Real(), a, b}).pick("!=");
}

Complex valueOfTerm(const Term& term, std::span<const Complex> earlier, Source& source) {
  const auto argument = [&](std::size_t i) {
    return i < term.arguments.size() ? earlier[term.arguments[i]] : Complex();
  };
  const Complex a = argument(0);
  const Complex b = argument(1);
  const Complex c = argument(2);
  const auto with = [&](std::vector<Real> operands) {
    return Operations(source, std::move(operands));
  };
  const auto frequency = [&] {
    const Real half = constantOf(toDouble(ceilDiv(term.number, 2)), source);
    return with({a.re, half, a.re, a.re - constantOf(toDouble(term.number), source)}).pick("<");
  };
  // clang-format off
  switch (term.op) {
    case Operator::Constant:      return {constantOf(term.re, source), constantOf(term.im, source)};
    case Operator::Frequency:     return {frequency(), {}};
    case Operator::Add:           return a + b;
    case Operator::Subtract:      return a - b;
    case Operator::Multiply:      return a * b;
    case Operator::Divide:        return quotientOf(a, b, term.isComplex, source);
    case Operator::Negate:        return {-a.re, -a.im};
    case Operator::Compare:       return {with({a.re, b.re, Real(1.0L), Real()}).pick(term.function), {}};
    case Operator::Where:         return {choose(a.re, b.re, c.re, source), choose(a.re, b.im, c.im, source)};
    case Operator::RealPart:      return {a.re, {}};
    case Operator::ImaginaryPart: return {a.im, {}};
    case Operator::Conjugate:     return conjugate(a);
    case Operator::Abs:           return {hypotenuse(a.re, a.im, source), {}};
    case Operator::Abs2:          return {multiplyAdd(a.re, a.re, a.im * a.im), {}};
    case Operator::Angle:         return {with({a.im, a.re}).call("atan2"), {}};
    case Operator::Cis:           return phaseOf(a.re, source);
    case Operator::Builtin:       return {(term.arguments.size() == 1 ? with({a.re}) : with({a.re, b.re})).call(term.function), {}};
    default:                      throw std::logic_error("a term has no arithmetic of its own");
  }
  // clang-format on
}

}  // namespace clfft
