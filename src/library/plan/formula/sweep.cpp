#include "plan/formula/sweep.hpp"

#include <algorithm>

#include "plan/formula/joins.hpp"
#include "plan/rules/cosine.hpp"
#include "plan/rules/rules.hpp"

namespace clfft {
namespace {

/// An inverse Fourier transform is a forward one between conjugations.
std::vector<Step> stepsBefore(const AxisTransform& transform) {
  if (!transform.isInverse || transform.isCosine()) return {};
  return {Conjugate{}};
}

std::vector<Step> stepsAfter(const AxisTransform& transform, Count length) {
  if (!transform.isInverse) return {};
  if (transform.isCosine()) {
    const Count ends = transform.basis == Basis::Cosine ? -1 : 1;
    return {Divide{2 * (length + (transform.type == 1 ? ends : 0))}};
  }
  if (transform.kind != Kind::Complex) return {Divide{length}};
  return {Conjugate{}, Divide{length}};
}

void extend(std::vector<Step>& steps, const std::vector<Step>& more) {
  steps.insert(steps.end(), more.begin(), more.end());
}

class SweepSolver {
 public:
  SweepSolver(Planner& planner, const Formula& formula, const Sweep& sweep,
              std::span<const Home> homes, std::span<const Count> firsts)
      : planner_(planner),
        formula_(formula),
        sweep_(sweep),
        homes_(homes),
        firsts_(firsts.begin(), firsts.end()),
        // The loads of a sweep without a source go unused.
        source_(operandFor(sweep.source.value_or(Reading{sweep.sink}))),
        sink_(homes[sweep.sink]) {
    for (const SweepLoop& loop : sweep.loops) {
      if (loop.first != 0) firsts_[loop.axis] += loop.first;
    }
    for (std::size_t i = 0; i < sweep.functions.size(); ++i) functions_.push_back(stepsOf(i));
  }

  Candidate solve() {
    if (sweep_.transforms.empty()) return solvePointwise();
    Selector selector({.scratch = planner_.avoidsScratch() ? ScratchPreference::None
                                                           : ScratchPreference::Indifferent});
    if (!sweep_.isOneTile) selector.offer(planner_.solve(wholeSubproblem()));
    if (std::optional<PassDraft> draft = inOneTile()) {
      if (sweep_.isOneTile) selector.offer(planner_.rate(*draft));
      for (std::vector<Step>& steps : joinedForms(draft->steps)) {
        draft->steps = std::move(steps);
        selector.offer(planner_.rate(*draft));
      }
    }
    return selector.best();
  }

 private:
  std::optional<PassDraft> inOneTile() {
    if (formula_.lengthOf(sweep_.transforms.front()) > 2 * planner_.largestTile())
      return std::nullopt;
    PassDraft draft = tilePass(planner_, subproblemOf(0));
    draft.turns = loops(true);
    if (sweep_.transforms.size() == 1) return draft;

    const PassDraft second = tilePass(planner_, subproblemOf(1));
    for (const auto* steps :
         {&std::as_const(draft).sink.steps, &second.source.steps, &second.steps})
      extend(draft.steps, *steps);
    draft.sink = second.sink;
    draft.tile.front().out = second.tile.front().out;
    if (sweep_.inputs > 1 || sweep_.outputs > 1) {
      if (hasStep<Permute>(draft.steps)) return std::nullopt;
      // A lone member must not seem to be the fastest axis.
      const Count in = sweep_.inputs > 1 ? source_.strides.back() : source_.extent;
      const Count out =
          sweep_.outputs > 1 ? sink_.strides.back() : operandFor({sweep_.sink}).extent;
      draft.tile.push_back({.length = sweep_.inputs, .in = in, .out = out});
    }
    return draft;
  }

  /// Two transforms are solved as a convolution is, with the function in place of its product.
  [[nodiscard]] Subproblem wholeSubproblem() const {
    Subproblem sub = subproblemOf(0);
    if (sweep_.transforms.size() == 1) return sub;
    const Subproblem second = subproblemOf(1);
    sub.between = sub.sink.steps;
    extend(sub.between, second.source.steps);
    // Without any step between them, the rules would take it for one transform.
    if (sub.between.empty()) sub.between.emplace_back(Divide{1});
    sub.sink = second.sink;
    sub.axes.front().out = second.axes.front().out;
    return sub;
  }

  Candidate solvePointwise() {
    PassDraft draft{.tile = {Axis{}},
                    .loops = loops(false),
                    .source = {sourceView(), functions_.front()},
                    .sink = {sinkView()},
                    .turns = loops(true)};
    Selector selector;
    selector.offer(planner_.rate(draft));
    if (planner_.device().kind == DeviceKind::Cpu || draft.loops.empty()) return selector.best();

    // A tile has only so many lines. With one element in each, groups end sooner than others start.
    constexpr Count kLongestRow = 1024;
    Axis& fastest = draft.loops[orderOfSpacing(draft.loops, Side::Out).front()];
    const Count row = divisorsUpTo(fastest.length, kLongestRow).back();
    draft.tile = {fastest.timesWeights(1, row)};
    fastest = fastest.timesWeights(row, fastest.length / row);
    if (row > 1) selector.offer(planner_.rate(draft));
    return selector.best();
  }

  /// In elements.
  [[nodiscard]] Count shiftOf(const Reading& reading) const {
    Count shift = 0;
    for (const auto& [axis, count] : reading.shifts)
      shift += count * homes_[reading.home].strides[axis];
    return shift;
  }

  /// Without the reading's shifts.
  [[nodiscard]] Operand operandFor(const Reading& reading) const {
    const Home& home = homes_[reading.home];
    Operand operand{home.buffer, home.offset, home.layout, home.encoding, home.strides};
    for (std::size_t axis = 0; axis < home.lengths.size(); ++axis)
      operand.extent += (home.lengths[axis] - 1) * std::abs(home.strides[axis]);
    for (const AxisId axis : reading.fixed) operand.strides[axis] = 0;
    for (const SweepLoop& loop : sweep_.loops)
      operand.offset += loop.first * operand.strides[loop.axis] * scalarsPerStride(home.layout);
    operand.mayStartOdd = mayStartOdd(operand.buffer, operand.offset, operand.layout);
    return operand;
  }

  /// None if the function changes nothing.
  [[nodiscard]] std::vector<Step> stepsOf(std::size_t number) const {
    const Function& function = sweep_.functions[number];
    const std::vector<AxisTransform>& transforms = sweep_.transforms;
    Evaluate step{
        .number = number, .terms = function.terms, .results = function.results, .firsts = firsts_};
    if (number < transforms.size()) step.lineAxis = transforms[number].from;
    if (number > 0) step.lineAxis = transforms[number - 1].to;
    if (number > 0 && number < transforms.size()) {
      step.inputs = sweep_.inputs;
      step.kept = formula_.storedPart(transforms[number], Side::In);
      step.inPairs = transforms[number].kind == Kind::RealToComplex;
    } else if (!transforms.empty()) {
      step.side = number == 0 ? Side::In : Side::Out;
    }
    for (Term& term : step.terms) {
      if (!term.hasOperand()) continue;
      const Reading& reading = function.readings[term.id];
      Operand operand = operandFor(reading);
      operand.strides.pop_back();
      term.number = shiftOf(reading);
      term.id =
          std::find(step.operands.begin(), step.operands.end(), operand) - step.operands.begin();
      if (term.id == step.operands.size()) step.operands.push_back(operand);
    }
    const bool isIdentity = step.terms.size() == 1 && step.terms.front().op == Operator::Held &&
                            !step.mixes() && step.kept.empty();
    return step.results.empty() || isIdentity ? std::vector<Step>() : std::vector<Step>{step};
  }

  [[nodiscard]] bool needsIndex(AxisId axis) const {
    return std::any_of(functions_.begin(), functions_.end(), [&](const std::vector<Step>& steps) {
      const Evaluate* step = findStep<Evaluate>(steps);
      if (step == nullptr) return false;
      return std::any_of(step->terms.begin(), step->terms.end(), [&](const Term& term) {
        return (term.op == Operator::Index && term.id == axis) ||
               (term.hasOperand() && step->operands[term.id].strides[axis] != 0);
      });
    });
  }

  [[nodiscard]] std::vector<Axis> loops(bool takeTurns) const {
    std::vector<Axis> axes;
    for (const SweepLoop& loop : sweep_.loops) {
      if (loop.takesTurns != takeTurns || loop.length == 1) continue;
      const bool isCounted = needsIndex(loop.axis);
      axes.push_back({.length = loop.length,
                      .in = source_.strides[loop.axis] * loop.step,
                      .out = sink_.strides[loop.axis] * loop.sinkStep,
                      .ordinal = isCounted ? loop.step : 0,
                      .counted = isCounted ? loop.axis : 0});
    }
    return axes;
  }

  [[nodiscard]] bool mayStartOdd(Buffer buffer, Count offset, Layout layout) const {
    return layout == Layout::Real &&
           (offset % 2 != 0 || (buffer != Buffer::Scratch && planner_.demands().mayStartOdd));
  }

  [[nodiscard]] View viewOf(Buffer buffer, Count offset, Layout layout, Encoding encoding) const {
    return {.buffer = buffer,
            .offset = offset,
            .format = {layout, encoding},
            .mayStartOdd = mayStartOdd(buffer, offset, layout)};
  }

  [[nodiscard]] View sourceView() const {
    const Count shift =
        sweep_.source ? shiftOf(*sweep_.source) * scalarsPerStride(source_.layout) : 0;
    View view = viewOf(source_.buffer, source_.offset + shift, source_.layout, source_.encoding);
    view.isReadAgain = sweep_.isSourceReadAgain;
    return view;
  }

  [[nodiscard]] View sinkView() const {
    Count shift = 0;
    for (const SweepLoop& loop : sweep_.loops) shift += loop.sinkFirst * sink_.strides[loop.axis];
    View view = viewOf(sink_.buffer, sink_.offset + shift * scalarsPerStride(sink_.layout),
                       sink_.layout, sink_.encoding);
    const bool hasOneTurn = sweep_.adding == Adding::ToEarlierTurns && loops(true).empty();
    view.adding = hasOneTurn ? Adding::Never : sweep_.adding;
    return view;
  }

  /// One of the transforms with the function before it, and if it is the last with the one after.
  [[nodiscard]] Subproblem subproblemOf(std::size_t number) const {
    const AxisTransform& transform = sweep_.transforms[number];
    const Count length = formula_.lengthOf(transform);
    const bool isFirst = number == 0;
    const bool isLast = number + 1 == sweep_.transforms.size();
    Subproblem sub{.kind = transform.kind,
                   .axes = {{length, source_.strides[transform.from], sink_.strides[transform.to]}},
                   .loops = loops(false),
                   .source = {sourceView(), functions_[number]},
                   .sink = {sinkView(), stepsAfter(transform, length)},
                   .scratchStart = sweep_.scratchStart};
    extend(sub.source.steps, stepsBefore(transform));
    if (isLast) extend(sub.sink.steps, functions_.back());
    Dimension stored;
    if (isFirst) stored.input = formula_.storedPart(transform, Side::In);
    if (isLast) stored.output = formula_.storedPart(transform, Side::Out);
    if (transform.isCosine()) {
      // Types 2 and 3 undo each other, and the others themselves.
      const bool swaps = transform.isInverse && (transform.type == 2 || transform.type == 3);
      stored.length = length;
      stored.basis = transform.basis;
      stored.type = swaps ? 5 - transform.type : transform.type;
      return asFourier(std::move(sub), stored);
    }
    adopt(sub, 0, stored);
    return sub;
  }

  Planner& planner_;
  const Formula& formula_;
  const Sweep& sweep_;
  std::span<const Home> homes_;
  std::vector<Count> firsts_;
  Operand source_;
  const Home& sink_;
  std::vector<std::vector<Step>> functions_;
};

}  // namespace

std::vector<HomeId> Sweep::operands(Operator use) const {
  std::vector<HomeId> homes;
  for (const Function& function : functions) {
    for (const Term& term : function.terms) {
      if (term.op == use) homes.push_back(function.readings[term.id].home);
    }
  }
  return homes;
}

Candidate solveSweep(Planner& planner, const Formula& formula, const Sweep& sweep,
                     std::span<const Home> homes, std::span<const Count> firsts) {
  return SweepSolver(planner, formula, sweep, homes, firsts).solve();
}

}  // namespace clfft
