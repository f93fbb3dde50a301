#pragma once

#include <utility>

#include "codegen/values/source.hpp"

namespace clfft {

/// A truth value in a kernel, which may already be known while generating it.
class Condition {
 public:
  /// Always true.
  Condition() = default;
  explicit Condition(Code code) : code_(std::move(code)) {}
  static Condition known(bool value) { return value ? Condition() : Condition(splice("0")); }

  [[nodiscard]] bool always() const { return code_.text.empty(); }
  [[nodiscard]] bool never() const { return code_.text == "0"; }

  /// Empty if always true.
  [[nodiscard]] const Code& code() const { return code_; }

  friend Condition operator&&(const Condition& a, const Condition& b) {
    if (a.never() || b.always()) return a;
    if (b.never() || a.always()) return b;
    return Condition(splice(a.code_, " && ", b.code_));
  }

  friend Condition operator!(const Condition& a) {
    if (a.always() || a.never()) return known(a.never());
    return Condition(splice("!(", a.code_, ")"));
  }

  friend Condition operator||(const Condition& a, const Condition& b) {
    if (a.never() || b.never()) return a.never() ? b : a;
    if (a.always() || b.always() || b.code_ == (!a).code_) return {};
    return Condition(splice("((", a.code_, ") || (", b.code_, "))"));
  }

 private:
  Code code_;
};

/// Emits a statement that runs only if the condition holds.
inline void runIf(Source& source, const Condition& condition, Code statement) {
  if (!condition.never()) source.effect(std::move(statement), condition.code());
}

/// Emits one body or the other, or both under an `if`.
inline void branch(Source& source, const Condition& condition, const std::function<void()>& then,
                   const std::function<void()>& otherwise) {
  if (condition.always()) return then();
  if (condition.never()) return otherwise();
  source.scope(splice("if (", condition.code(), ")"), then);
  source.scope(splice("else"), otherwise);
}

}  // namespace clfft
