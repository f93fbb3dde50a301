#include "codegen/values/source.hpp"

#include <algorithm>

namespace clfft {

Value Source::fresh() {
  const ValueId id = values_++;
  return {concat("v", id), id};
}

Value Source::define(std::string_view type, const Code& expression) {
  for (const auto& scope : scopes_) {
    if (const auto found = scope.find(expression.text); found != scope.end()) return found->second;
  }
  return scopes_.back().emplace(expression.text, assign(type, expression)).first->second;
}

Value Source::load(std::string_view type, const Code& expression) {
  Value value = assign(type, expression);
  statements_.back().isLoad = true;
  return value;
}

Value Source::assign(std::string_view type, const Code& expression) {
  Value value = fresh();
  statements_.push_back({.code = splice(type, " const ", value.name, " = ", expression, ";"),
                         .depth = scopes_.size(),
                         .defines = value.id});
  return value;
}

Value Source::declare(std::string_view type) {
  Value value = fresh();
  statements_.push_back(
      {.code = splice(type, " ", value.name, ";"), .depth = scopes_.size(), .defines = value.id});
  return value;
}

void Source::effect(Code statement, Code guard) {
  heldBack_.push_back(
      {.code = std::move(statement), .guard = std::move(guard), .depth = scopes_.size()});
}

void Source::comment(std::string_view text) {
  statements_.push_back({.code = splice("// ", text), .depth = scopes_.size()});
}

void Source::flush() {
  std::move(heldBack_.begin(), heldBack_.end(), std::back_inserter(statements_));
  heldBack_.clear();
}

void Source::barrier(Code statement) {
  effect(std::move(statement));
  flush();
  statements_.back().isBarrier = true;
}

void Source::scope(const Code& header, const std::function<void()>& body) {
  barrier(header.text.empty() ? splice("{") : splice(header, " {"));
  scopes_.emplace_back();
  body();
  scopes_.pop_back();
  barrier(splice("}"));
}

void Source::declareArray(std::string_view type, std::string_view name, Count count) {
  barrier(splice(type, " ", name, "[", count, "];"));
}

void Source::butterfly(const std::function<void()>& body) {
  const std::size_t first = statements_.size();
  body();
  for (Statement& statement : std::span(statements_).subspan(first)) statement.inButterfly = true;
}

void Source::interleaved(const std::function<void()>& body) {
  flush();
  const std::size_t first = statements_.size();
  body();
  flush();
  interleave(std::span(statements_).subspan(first));
}

Value Source::counter() {
  return {concat("i", counters_++)};
}

std::vector<const Statement*> Source::liveStatements() const {
  std::vector<bool> used(values_);
  std::vector<const Statement*> live;
  for (auto statement = statements_.rbegin(); statement != statements_.rend(); ++statement) {
    if (statement->defines && !used[*statement->defines]) continue;
    for (const ValueId operand : statement->code.operands) used[operand] = true;
    for (const ValueId operand : statement->guard.operands) used[operand] = true;
    live.push_back(&*statement);
  }
  std::reverse(live.begin(), live.end());
  return live;
}

std::string Source::text() {
  flush();
  std::string text;
  const std::vector<const Statement*> live = liveStatements();
  for (std::size_t i = 0; i < live.size(); ++i) {
    const std::string indent(2 * live[i]->depth, ' ');
    const std::string& guard = live[i]->guard.text;
    if (guard.empty()) {
      text += concat(indent, live[i]->code.text, "\n");
      continue;
    }
    if (i == 0 || live[i - 1]->guard.text != guard) text += concat(indent, "if (", guard, ") {\n");
    text += concat(indent, "  ", live[i]->code.text, "\n");
    if (i + 1 == live.size() || live[i + 1]->guard.text != guard) text += concat(indent, "}\n");
  }
  return text;
}

}  // namespace clfft
