// Writes a formula's text, and works out its results on the host meanwhile.
#pragma once

#include <clFFT.ext.h>

#include <optional>
#include <string>
#include <vector>

#include "storage/encodings.hpp"
#include "support/dice.hpp"
#include "support/tensor.hpp"

namespace clfft::test {

struct Expression {
  Expression(std::string written, Tensor evaluated)
      : text(std::move(written)), value(std::move(evaluated)) {}
  Expression(double constant);  // NOLINT(*-explicit-*): as in a formula

  [[nodiscard]] bool has(const std::string& axis) const { return value.lengths.contains(axis); }

  std::string text;
  Tensor value;
};

/// For a sign such as "*" or "<", or a function such as "abs2".
Expression call(const std::string& name, const std::vector<Expression>& arguments);
Expression imaginaryUnit();
Expression sum(const Expression& terms, const std::string& axis);

inline Expression operator+(const Expression& a, const Expression& b) {
  return call("+", {a, b});
}
inline Expression operator-(const Expression& a, const Expression& b) {
  return call("-", {a, b});
}
inline Expression operator*(const Expression& a, const Expression& b) {
  return call("*", {a, b});
}
inline Expression operator/(const Expression& a, const Expression& b) {
  return call("/", {a, b});
}

struct NamedArray {
  std::string name;
  bool isOutput = false;
  bool isComplex = false;
  Encoding encoding = Encoding::Native;
  std::vector<size_t> lengths;
  std::vector<Estimate> places;  ///< the last dimension is the fastest
};

enum class Numbers { Real, Complex };

/// Axes, subscripts and arrows are written as in a formula.
class FormulaCase {
 public:
  /// The lengths are those of all axes and sizes. The seed is for the inputs.
  explicit FormulaCase(ByAxis lengths, clfftPrecision precision = CLFFT_SINGLE, unsigned seed = 1)
      : lengths_(std::move(lengths)), precision_(precision), dice_(seed) {}

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const ByAxis& lengths() const { return lengths_; }
  [[nodiscard]] clfftPrecision precision() const { return precision_; }
  [[nodiscard]] const std::map<std::string, double>& scalars() const { return scalars_; }
  [[nodiscard]] const std::vector<NamedArray>& arrays() const { return arrays_; }

  /// A dimension that is not just an axis has `spare` places beyond those that it needs.
  Expression input(const std::string& name, Numbers numbers, const std::string& subscripts,
                   Encoding encoding = Encoding::Native, size_t spare = 0);
  Expression output(const std::string& name, const std::string& subscripts, const Expression& value,
                    size_t spare = 0);
  Expression scalar(const std::string& name, double value);

  /// Gives it a line of its own.
  Expression named(const Expression& value);

  [[nodiscard]] Expression index(const std::string& axis) const;
  [[nodiscard]] Expression mode(const std::string& axis, bool isHalved = false) const;
  [[nodiscard]] Expression len(const std::string& axis) const;

  /// `function` is "fft", "ifft", "rfft" or "irfft".
  [[nodiscard]] Expression transform(const std::string& function, const Expression& value,
                                     const std::string& arrows) const;

 private:
  /// Adds an array of zeros, and gives the step that each of its axes takes among its places.
  ByAxis addArray(NamedArray array, const std::string& subscripts, size_t spare);

  ByAxis lengths_;
  clfftPrecision precision_;
  Dice dice_;
  std::string text_;
  std::map<std::string, double> scalars_;
  std::vector<NamedArray> arrays_;
};

}  // namespace clfft::test
