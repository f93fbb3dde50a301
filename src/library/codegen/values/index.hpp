// Integer expressions in a kernel, kept as linear forms over values with known ranges.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "codegen/values/condition.hpp"
#include "math/integers.hpp"

namespace clfft {

/// The ranges let most divisions and bounds checks fold away. That turns general formulas such as
/// "task u of a tile" into one base address per work-item plus constants.
class Index {
 public:
  struct Division;

  Index(Count constant = 0) : constant_(constant) {}  // NOLINT(*-explicit-*): reads as a number

  /// A named value in [0, max].
  static Index variable(Source& source, Value value, Count max = kUnbounded);

  /// The value of an expression, which is in [0, max].
  static Index computed(Source& source, const Code& expression, Count max = kUnbounded);

  [[nodiscard]] std::optional<Count> constant() const;
  [[nodiscard]] Count min() const;
  [[nodiscard]] Count max() const;
  [[nodiscard]] Code code() const;

  /// `array[*this]`, written so that the constant part becomes an immediate offset.
  [[nodiscard]] Code subscript(const Code& array) const;

  /// `array + *this`, likewise.
  [[nodiscard]] Code pointerInto(const Code& array) const;

  /// Whether the form shows that every value is a multiple of `divisor`.
  [[nodiscard]] bool isMultipleOf(Count divisor) const;

  /// The index must not be negative when the kernel runs.
  [[nodiscard]] Division divide(Count divisor) const;
  [[nodiscard]] Division divide(const Index& divisor, Source& source) const;

  friend Index operator+(const Index& a, const Index& b);
  friend Index operator*(const Index& a, Count factor);
  friend Index operator*(const Index& a, const Index& b);
  friend Index operator-(const Index& a, const Index& b) { return a + b * -1; }
  friend Condition less(const Index& a, const Index& b);
  friend Condition differs(const Index& a, const Index& b);

  /// |a - b|, for indices that are not negative.
  friend Index distance(const Index& a, const Index& b);

  /// The indices must not be negative where they are chosen.
  friend Index select(const Condition& condition, const Index& a, const Index& b, Source& source);

 private:
  struct Term {
    Value value;
    Count coefficient = 1;
    Count max = 0;
  };

  /// As divisor * quotient + rest, moving whole terms only. The rest may be of any size.
  [[nodiscard]] Division separate(Count divisor) const;
  [[nodiscard]] Code variablePart() const;

  Source* source_ = nullptr;
  std::vector<Term> terms_;  ///< sorted by name
  Count constant_ = 0;
};

struct Index::Division {
  Index quotient;
  Index remainder;
};

inline Index operator/(const Index& a, Count divisor) {
  return a.divide(divisor).quotient;
}

inline Index operator%(const Index& a, Count divisor) {
  return a.divide(divisor).remainder;
}

/// Whether begin <= index < end.
inline Condition within(const Index& index, const Index& begin, const Index& end) {
  return !less(index, begin) && less(index, end);
}

/// The lesser of two indices that are not negative.
Index minimum(const Index& a, const Index& b, Source& source);

/// a ^ b, for indices below `bound`, which is a power of two.
Index exclusiveOr(const Index& a, const Index& b, Count bound, Source& source);

/// Emits a loop over [begin, end), where begin is not negative and end is at most `most`.
void forRange(Source& source, const Index& begin, const Index& end, Count most,
              const std::function<void(const Index&)>& body);

/// Emits a loop over [0, count).
void forEach(Source& source, Count count, const std::function<void(const Index&)>& body);

}  // namespace clfft
