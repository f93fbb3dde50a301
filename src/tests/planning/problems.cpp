#include "planning/problems.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "model/text.hpp"
#include "plan/aliasing.hpp"
#include "support/dice.hpp"

namespace clfft::test {
namespace {

constexpr auto kComplex = Storage::Interleaved;

struct ProblemKind {
  Basis basis = Basis::Fourier;
  Storage input = Storage::Real;
  Storage output = Storage::Real;
  bool correlates = false;
};

std::vector<ProblemKind> problemKinds() {
  using enum Basis;
  std::vector<ProblemKind> kinds{{Fourier, kComplex, kComplex},
                                 {Fourier, Storage::Real, kComplex},
                                 {Fourier, kComplex, Storage::Real}};
  for (const Basis basis : {Cosine1, Cosine2, Cosine3, Cosine4, Sine1, Sine2, Sine3, Sine4})
    kinds.push_back({basis});
  for (const Basis basis : {CircularFilter, LinearFilter}) {
    for (const Storage storage : {kComplex, Storage::Real}) {
      for (const bool correlates : {false, true})
        kinds.push_back({basis, storage, storage, correlates});
    }
  }
  return kinds;
}

Count countBelow(Dice& dice, Count end) {
  return static_cast<Count>(dice.below(static_cast<size_t>(end)));
}

/// A length of 1 has no cosine transform of type I, so it gets type II.
Problem ofKind(const ProblemKind& kind, const std::vector<Count>& lengths, Count batch, Dice dice) {
  Problem problem = packed(lengths, batch, kind.input, kind.output);
  problem.correlates = kind.correlates;
  problem.overlap = static_cast<Overlap>(dice.below(3));
  for (Dimension& axis : problem.axes) {
    axis.basis = kind.basis == Basis::Cosine1 && axis.length == 1 ? Basis::Cosine2 : kind.basis;
    if (!axis.isFiltered()) continue;
    axis.taps = 1 + countBelow(dice, axis.length);
    axis.origin = countBelow(dice, axis.taps);
  }
  return problem;
}

/// Reverses the order of the strides on one side, so that the batch is the fastest axis.
void reverseStrides(Problem& problem, Side side) {
  const std::vector<Axis> stored = storedAxes(problem, side);
  Count stride = 1;
  for (std::size_t i = stored.size(); i-- > 0; stride *= stored[i].length) {
    Axis& axis = i < problem.axes.size() ? problem.axes[i] : problem.loops[i - problem.axes.size()];
    (side == Side::In ? axis.in : axis.out) = stride;
  }
}

void addFeatures(Problem& problem, Side side, Dice& dice) {
  const bool in = side == Side::In;
  if (dice.oneIn(6)) reverseStrides(problem, side);
  const std::vector<Axis> whole = storedAxes(problem, side);
  for (std::size_t i = 0; i < problem.axes.size(); ++i) {
    if (whole[i].length == 1 || !dice.oneIn(8)) continue;
    (in ? problem.axes[i].input : problem.axes[i].output) =
        prefix(1 + countBelow(dice, whole[i].length - 1));
  }
  if (dice.oneIn(8)) {
    (in ? problem.pre : problem.post) = Callback{"f", "", dice.oneIn(2) ? 0 : 64};
  } else if (problem.precision == Precision::Single && dice.oneIn(8)) {
    (in ? problem.inputEncoding : problem.outputEncoding) = Encoding::Half;
  }
  if (problem.storage(side) == kComplex && problem.overlap != Overlap::SameStart && dice.oneIn(6))
    (in ? problem.input : problem.output) = Storage::Planar;
}

void addPipeline(Problem& problem, Side side, Dice& dice) {
  const bool in = side == Side::In;
  const std::vector<Axis> stored = storedAxes(problem, side);
  for (std::size_t i = 0; i < problem.axes.size(); ++i) {
    Dimension& axis = problem.axes[i];
    const bool mayWrap = i > 0 || !problem.isHalved(side);
    if (mayWrap && dice.oneIn(6))
      (in ? axis.input : axis.output) =
          wrapped(countBelow(dice, axis.length), stored[i].length, axis.length);
    if (dice.oneIn(6)) (in ? axis.inWeights : axis.outWeights) = 0;
    if (dice.oneIn(6)) (in ? axis.in : axis.out) *= -1;
  }
  std::optional<Callback>& callback = in ? problem.pre : problem.post;
  if (callback || !dice.oneIn(5)) return;
  callback = {.name = in ? "f" : "g", .isIndexed = true};
  Count ordinal = 1;
  for (Dimension& axis : problem.axes)
    axis.ordinal = std::exchange(ordinal, ordinal * callback->lengths.emplace_back(axis.length));
  for (Axis& loop : problem.loops) loop.ordinal = ordinal;
}

/// What a baked filter may be asked for later.
std::vector<Problem> variantsOf(const Problem& baked) {
  std::vector<Problem> variants{baked};
  variants.front().overlap = baked.overlap == Overlap::None ? Overlap::Arbitrary : Overlap::None;
  const bool sharesInput = !baked.loops.empty() && baked.loops.front().in == 0;
  if (baked.form == ResultForm::Plain && !sharesInput) variants.push_back(adjointOf(baked));
  return variants;
}

std::string faultInPass(const Problem& problem, const Pass& pass, Ratings& ratings) {
  if (!ratings.cyclesOf(pass) && !bestSchedule(pass, ratings.device()))
    return "a pass has no schedule";
  if (!isRaceFree(pass, problem.overlap)) return "a pass races";
  if (pass.sink.buffer == Buffer::Input && problem.overlap != Overlap::SameStart)
    return "a pass writes the input";
  if (pass.source.buffer == Buffer::Output &&
      (problem.writeOnlyOutput || problem.post || problem.outputEncoding != Encoding::Native)) {
    return "a pass reads an output that cannot hold intermediate results";
  }
  if (problem.post && (callbackOf(pass, Side::Out) != nullptr) != hasStep<Scale>(pass.steps))
    return "the post-callback is not in the pass that scales";
  return "";
}

}  // namespace

Problem packed(const std::vector<Count>& lengths, Count batch, Storage input, Storage output) {
  Problem problem{.input = input, .output = output};
  Axis next{1, 1, 1};
  for (const Count length : lengths) {
    const Count bins = problem.axes.empty() && input != output ? hermitianLength(length) : length;
    problem.axes.push_back({{length, next.in, next.out}});
    next = {batch, next.in * (input == Storage::Real ? length : bins),
            next.out * (output == Storage::Real ? length : bins)};
  }
  if (batch > 1) problem.loops = {next};
  return problem;
}

std::vector<Problem> everyKindOf(Count length, Precision precision, unsigned seed) {
  Dice dice(seed);
  const Count batch = std::array{1, 100, 10000}.at(dice.below(3));
  std::vector<Problem> problems;
  for (const ProblemKind& kind : problemKinds()) {
    problems.push_back(ofKind(kind, {length}, batch, dice));
    problems.back().precision = precision;
  }
  return problems;
}

Problem randomProblem(unsigned seed) {
  Dice dice(seed);
  std::vector<Count> lengths(1 + dice.below(4));
  std::size_t bitsLeft = 26;
  for (Count& length : lengths) {
    const std::size_t bits = dice.below(bitsLeft + 1);
    bitsLeft -= bits;
    length = 1 + countBelow(dice, Count{1} << bits);
    if (dice.oneIn(3)) length = smoothFrom(length);
  }
  std::rotate(lengths.begin(), lengths.begin() + countBelow(dice, std::ssize(lengths)),
              lengths.end());

  // Half are Fourier transforms, the first three kinds.
  const std::vector<ProblemKind> kinds = problemKinds();
  const ProblemKind kind = kinds[dice.below(dice.oneIn(2) ? 3 : kinds.size())];
  const Count batch = 1 + countBelow(dice, 3) * 50;
  Problem problem = ofKind(kind, lengths, batch, Dice(seed + 1));
  problem.precision = dice.oneIn(3) ? Precision::Double : Precision::Single;
  for (const Side side : {Side::In, Side::Out}) addFeatures(problem, side, dice);
  problem.writeOnlyOutput = problem.overlap == Overlap::None && dice.oneIn(3);
  problem.avoidScratch = dice.oneIn(8);
  if (dice.oneIn(4)) {
    problem.scratchLimit =
        std::max(bufferBytes(problem, Side::In), bufferBytes(problem, Side::Out));
  }
  return problem;
}

Problem randomPipeline(unsigned seed) {
  Problem problem = randomProblem(seed);
  Dice dice(seed + 2);
  const bool isShort = dice.oneIn(2);
  for (Dimension& axis : std::span(problem.axes).subspan(1)) {
    if (axis.basis == Basis::Fourier && dice.oneIn(3)) axis.basis = Basis::Cosine2;
  }
  for (Dimension& axis : problem.axes) {
    if (!axis.isFiltered() || !isShort) continue;
    axis.taps = 1 + axis.taps % 100;
    axis.origin %= axis.taps;
    axis.basis = Basis::LinearFilter;
  }
  for (Axis& loop : problem.loops) {
    if (!problem.axes.front().isFiltered() || dice.oneIn(3)) continue;
    loop.filter = 1;
    if (dice.oneIn(2)) loop.in = 0;
  }
  if (problem.overlap != Overlap::SameStart && dice.oneIn(4)) problem.form = ResultForm::Power;
  for (const Side side : {Side::In, Side::Out}) addPipeline(problem, side, dice);
  return problem;
}

std::string describe(const Problem& problem) {
  const auto number = [](auto enumerator) { return static_cast<int>(enumerator); };
  std::string text = concat("precision ", number(problem.precision), ", storage ",
                            number(problem.input), " to ", number(problem.output), ", overlap ",
                            number(problem.overlap), ", batch ", elementCount(problem.loops));
  for (const Dimension& axis : problem.axes) {
    text += concat(", axis ", axis.length, ":", axis.in, ":", axis.out, " of basis ",
                   number(axis.basis), axis.isMapped() ? " with a window" : "");
  }
  return concat(text, problem.pre ? ", pre-callback" : "", problem.post ? ", post-callback" : "");
}

std::string faultInPlan(const Problem& problem, Ratings& ratings) {
  const std::optional<Plan> plan = planProblem(problem, ratings);
  if (!plan) return "there is no plan";
  if (plan->passes.front().source.buffer != Buffer::Input ||
      plan->passes.back().sink.buffer != Buffer::Output) {
    return "the plan does not lead from the input to the output";
  }
  for (const Pass& pass : plan->passes) {
    if (std::string fault = faultInPass(problem, pass, ratings); !fault.empty()) return fault;
  }
  if (!plan->filter) return "";
  if (problem.hasFixedSpectrum()) {
    const bool isSame = withFilterOf(problem, *plan->filter) == problem;
    return isSame ? "" : "it reads another spectrum than the one that was fixed";
  }
  for (const Problem& variant : variantsOf(withFilterOf(problem, *plan->filter))) {
    if (const std::string fault = faultInPlan(variant, ratings); !fault.empty())
      return concat(variant.isAdjoint ? "for the adjoint, " : "for other buffers, ", fault);
  }
  const std::string fault = faultInPlan(plan->filter->problem, ratings);
  return fault.empty() ? "" : "for the filter, " + fault;
}

}  // namespace clfft::test
