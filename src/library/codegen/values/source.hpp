// The body of a kernel as a list of single-assignment statements.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "codegen/values/statement.hpp"
#include "model/encoding.hpp"

namespace clfft {

/// Reuses equal expressions within their scope and drops values that nothing uses. All other
/// optimisation is left to the OpenCL compiler.
class Source {
 public:
  explicit Source(Precision precision) : precision_(precision), scopes_(1) {}

  [[nodiscard]] Precision precision() const { return precision_; }

  /// Names the value of an expression that depends only on other values and constant memory.
  Value define(std::string_view type, const Code& expression);

  /// Names the value of an expression that may differ the next time.
  Value load(std::string_view type, const Code& expression);

  /// Names a value that effects assign, one in each branch.
  Value declare(std::string_view type);

  /// A statement with an effect, run if `guard` holds or is empty. It is held back until the next
  /// flush, so that a run of statements with one guard shares one `if`.
  void effect(Code statement, Code guard = {});
  void flush();

  void comment(std::string_view text);

  /// Emits `header { body }`.
  void scope(const Code& header, const std::function<void()>& body);

  /// Declares a private array.
  void declareArray(std::string_view type, std::string_view name, Count count);

  /// The statements of `body` are those of a butterfly.
  void butterfly(const std::function<void()>& body);

  /// Emits `body`, which is one task, and then reorders it. See interleave().
  void interleaved(const std::function<void()>& body);

  /// A fresh name for a loop counter.
  Value counter();

  [[nodiscard]] std::string text();

 private:
  Value fresh();
  Value assign(std::string_view type, const Code& expression);
  void barrier(Code statement);
  [[nodiscard]] std::vector<const Statement*> liveStatements() const;

  Precision precision_;
  std::vector<Statement> statements_;
  std::vector<Statement> heldBack_;
  std::vector<std::unordered_map<std::string, Value>> scopes_;
  ValueId values_ = 0;
  std::size_t counters_ = 0;
};

}  // namespace clfft
