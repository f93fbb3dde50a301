#include "codegen/values/statement.hpp"

#include <algorithm>
#include <unordered_map>

namespace clfft {
namespace {

/// For a run of statements without scopes, of which [first, last] are in butterflies or between.
class Interleaver {
 public:
  Interleaver(std::span<const Statement> run, std::size_t first, std::size_t last)
      : run_(run), last_(last), done_(run.size()), needs_(run.size()), releases_(run.size()) {
    std::unordered_map<ValueId, std::size_t> definitions;
    // The last statement of the butterflies that each one depends on, or `first`.
    std::vector<std::size_t> latest(run.size(), first);
    for (std::size_t i = 0; i < run.size(); ++i) {
      for (const Code* code : {&run[i].code, &run[i].guard}) {
        for (const ValueId operand : code->operands) {
          const auto found = definitions.find(operand);
          if (found == definitions.end()) continue;
          needs_[i].push_back(found->second);
          latest[i] = std::max(latest[i], latest[found->second]);
        }
      }
      if (i >= first && i <= last) latest[i] = i;
      if (const std::optional<ValueId> defined = run[i].defines) definitions[*defined] = i;
      if (i > last && !run[i].defines) releases_[latest[i]].push_back(i);
      if (i < first && !run[i].defines) emit(i);
    }
    for (std::size_t i = first; i <= last; ++i) {
      emit(i);
      for (const std::size_t effect : releases_[i]) release(effect);
    }
    for (std::size_t i = 0; i < run.size(); ++i) emit(i);
  }

  std::vector<Statement> result() && { return std::move(ordered_); }

 private:
  void emit(std::size_t index) {
    if (done_[index]) return;
    done_[index] = true;
    for (const std::size_t need : needs_[index]) emit(need);
    ordered_.push_back(run_[index]);
  }

  /// A store may overwrite what a load reads, so all loads come before it.
  void release(std::size_t effect) {
    for (; settled_ <= last_; ++settled_) {
      if (run_[settled_].isLoad) emit(settled_);
    }
    emit(effect);
  }

  std::span<const Statement> run_;
  std::size_t last_;
  std::size_t settled_ = 0;
  std::vector<bool> done_;
  std::vector<std::vector<std::size_t>> needs_;     ///< the definitions of each one's operands
  std::vector<std::vector<std::size_t>> releases_;  ///< the effects that wait for each one
  std::vector<Statement> ordered_;
};

}  // namespace

void interleave(std::span<Statement> statements) {
  const auto inButterfly = [](const Statement& each) { return each.inButterfly; };
  const auto isBarrier = [](const Statement& each) { return each.isBarrier; };
  const auto first = std::find_if(statements.begin(), statements.end(), inButterfly);
  const auto end = std::find_if(first, statements.end(), isBarrier);
  if (first == end) return;
  const auto begin =
      std::find_if(std::reverse_iterator(first), statements.rend(), isBarrier).base();
  const auto last =
      std::find_if(std::reverse_iterator(end), statements.rend(), inButterfly).base() - 1;
  std::vector<Statement> ordered = Interleaver({begin, end}, first - begin, last - begin).result();
  std::move(ordered.begin(), ordered.end(), begin);
}

}  // namespace clfft
