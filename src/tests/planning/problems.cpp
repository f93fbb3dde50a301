#include "planning/problems.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "model/text.hpp"
#include "plan/aliasing.hpp"
#include "plan/choices.hpp"
#include "support/dice.hpp"

namespace clfft::test {
namespace {

constexpr auto kComplex = Layout::Interleaved;

struct ProblemKind {
  Basis basis = Basis::Fourier;
  Layout input = Layout::Real;
  Layout output = Layout::Real;
  bool correlates = false;
  int type = 0;
};

std::vector<ProblemKind> problemKinds() {
  using enum Basis;
  std::vector<ProblemKind> kinds{{Fourier, kComplex, kComplex},
                                 {Fourier, Layout::Real, kComplex},
                                 {Fourier, kComplex, Layout::Real}};
  for (const Basis basis : {Cosine, Sine}) {
    for (const int type : {1, 2, 3, 4}) kinds.push_back({.basis = basis, .type = type});
  }
  for (const Basis basis : {CircularFilter, LinearFilter}) {
    for (const Layout layout : {kComplex, Layout::Real}) {
      for (const bool correlates : {false, true})
        kinds.push_back({basis, layout, layout, correlates});
    }
  }
  return kinds;
}

Count countBelow(Dice& dice, Count end) {
  return static_cast<Count>(dice.below(static_cast<size_t>(end)));
}

/// A length of 1 has no cosine transform of type I, so it gets type II.
Example ofKind(const ProblemKind& kind, const std::vector<Count>& lengths, Count batch, Dice dice) {
  Example problem = packed(lengths, batch, kind.input, kind.output);
  problem.correlates = kind.correlates;
  problem.demands.overlap = static_cast<Overlap>(dice.below(3));
  for (Dimension& axis : problem.axes) {
    axis.basis = kind.basis;
    axis.type = kind.basis == Basis::Cosine && kind.type == 1 && axis.length == 1 ? 2 : kind.type;
    if (!axis.isFiltered()) continue;
    axis.taps = 1 + countBelow(dice, axis.length);
    axis.origin = countBelow(dice, axis.taps);
  }
  return problem;
}

/// Reverses the order of the strides on one side, so that the batch is the fastest axis.
void reverseStrides(Example& problem, Side side) {
  const std::vector<Axis> stored = storedAxes(problem, side);
  Count stride = 1;
  for (std::size_t i = stored.size(); i-- > 0; stride *= stored[i].length) {
    Axis& axis = i < problem.axes.size() ? problem.axes[i] : problem.loops[i - problem.axes.size()];
    (side == Side::In ? axis.in : axis.out) = stride;
  }
}

void addFeatures(Example& problem, Side side, Dice& dice) {
  const bool in = side == Side::In;
  if (dice.oneIn(6)) reverseStrides(problem, side);
  const std::vector<Axis> whole = storedAxes(problem, side);
  for (std::size_t i = 0; i < problem.axes.size(); ++i) {
    if (whole[i].length == 1 || !dice.oneIn(8)) continue;
    (in ? problem.axes[i].input : problem.axes[i].output) =
        prefix(1 + countBelow(dice, whole[i].length - 1));
  }
  if (dice.oneIn(8)) {
    (in ? problem.pre : problem.post) = Accessor{{"f"}, dice.oneIn(2) ? 0 : 64};
  } else if (problem.precision == Precision::Single && dice.oneIn(8)) {
    (in ? problem.inputEncoding : problem.outputEncoding) = Encoding::Half;
  }
  if (problem.layout(side) == kComplex && problem.demands.overlap != Overlap::SameStart &&
      dice.oneIn(6))
    (in ? problem.input : problem.output) = Layout::Planar;
}

void addPipeline(Example& problem, Side side, Dice& dice) {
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
  ValueFunction function{{in ? "f" : "g"}};
  for (const Dimension& axis : problem.axes) function.lengths.push_back(axis.length);
  callback = function;
}

/// What a baked filter may be asked for later.
std::vector<Example> variantsOf(Example baked, const FilterSpectrum& spectrum) {
  baked.demands.spectrum = spectrum;
  std::vector<Example> variants{baked};
  Overlap& overlap = variants.front().demands.overlap;
  overlap = overlap == Overlap::None ? Overlap::Arbitrary : Overlap::None;
  const bool sharesInput = !baked.loops.empty() && baked.loops.front().in == 0;
  baked.demands.spectrum->isForAdjoint = true;
  if (baked.form == ResultForm::Plain && !sharesInput)
    variants.push_back(Example{{adjointOf(static_cast<const Problem&>(baked))}, baked.demands});
  return variants;
}

std::string faultInPass(const Request& request, const Pass& pass, Ratings& ratings) {
  const auto& [program, demands] = request;
  if (!ratings.cyclesOf(pass) && !bestSchedule(pass, ratings.device()))
    return "a pass has no schedule";
  if (!isRaceFree(pass, demands.overlap)) return "a pass races";
  if (pass.sink.buffer == Buffer::Input && demands.overlap != Overlap::SameStart)
    return "a pass writes the input";
  const View& output = program.array(Side::Out).view;
  if (pass.source.buffer == Buffer::Output && (demands.writeOnlyOutput || output.format.accessor ||
                                               output.format.encoding != Encoding::Native)) {
    return "a pass reads an output that cannot hold intermediate results";
  }
  const bool hasPost = output.format.accessor ||
                       hasStep<Call>(std::get<Pointwise>(program.nodes.back().action).steps);
  if (hasPost && (userCodeOf(pass, Side::Out) != nullptr) != hasStep<Scale>(pass.steps))
    return "the post-callback is not in the pass that scales";
  return "";
}

/// As a bake does it.
std::string faultIn(const std::optional<Plan>& plan, const Request& request, Ratings& ratings) {
  if (!plan) return "there is no plan";
  if (plan->passes.front().source.buffer != Buffer::Input ||
      plan->passes.back().sink.buffer != Buffer::Output) {
    return "the plan does not lead from the input to the output";
  }
  for (const Pass& pass : plan->passes) {
    if (std::string fault = faultInPass(request, pass, ratings); !fault.empty()) return fault;
  }
  if (request.demands.spectrum && plan->spectrum != request.demands.spectrum)
    return "it reads another spectrum than the one that was fixed";
  return "";
}

}  // namespace

Example packed(const std::vector<Count>& lengths, Count batch, Layout input, Layout output) {
  Example problem{{.input = input, .output = output}};
  Axis next{1, 1, 1};
  for (const Count length : lengths) {
    const Count bins = problem.axes.empty() && input != output ? hermitianLength(length) : length;
    problem.axes.push_back({{length, next.in, next.out}});
    next = {batch, next.in * (input == Layout::Real ? length : bins),
            next.out * (output == Layout::Real ? length : bins)};
  }
  if (batch > 1) problem.loops = {next};
  return problem;
}

Example interleaved(const std::vector<Count>& lengths, Count batch, Layout input, Layout output) {
  Example problem = packed(lengths, batch, input, output);
  for (Dimension& axis : problem.axes) {
    axis.in *= batch;
    axis.out *= batch;
  }
  problem.loops = {{batch, 1, 1}};
  return problem;
}

std::vector<Example> everyKindOf(Count length, Precision precision, unsigned seed) {
  Dice dice(seed);
  const Count batch = std::array{1, 100, 10000}.at(dice.below(3));
  std::vector<Example> problems;
  for (const ProblemKind& kind : problemKinds()) {
    problems.push_back(ofKind(kind, {length}, batch, dice));
    problems.back().precision = precision;
  }
  return problems;
}

Example randomProblem(unsigned seed) {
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
  Example problem = ofKind(kind, lengths, batch, Dice(seed + 1));
  problem.precision = dice.oneIn(3) ? Precision::Double : Precision::Single;
  for (const Side side : {Side::In, Side::Out}) addFeatures(problem, side, dice);
  problem.demands.writeOnlyOutput = problem.demands.overlap == Overlap::None && dice.oneIn(3);
  problem.demands.avoidScratch = dice.oneIn(8);
  if (dice.oneIn(4)) {
    problem.demands.scratchLimit = std::max(arrayOf(problem, Side::In).bytes(problem.precision),
                                            arrayOf(problem, Side::Out).bytes(problem.precision));
  } else if (dice.oneIn(4)) {
    problem.demands.effort = Effort::Quick;
  }
  return problem;
}

Example randomPipeline(unsigned seed) {
  Example problem = randomProblem(seed);
  Dice dice(seed + 2);
  const bool isShort = dice.oneIn(2);
  for (Dimension& axis : std::span(problem.axes).subspan(1)) {
    if (axis.basis != Basis::Fourier || !dice.oneIn(3)) continue;
    axis.basis = Basis::Cosine;
    axis.type = 2;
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
  if (problem.demands.overlap != Overlap::SameStart && dice.oneIn(4))
    problem.form = ResultForm::Power;
  for (const Side side : {Side::In, Side::Out}) addPipeline(problem, side, dice);
  if (dice.oneIn(4)) problem.demands.effort = Effort::Quick;
  return problem;
}

std::string describe(const Example& problem) {
  const auto number = [](auto enumerator) { return static_cast<int>(enumerator); };
  std::string text =
      concat("precision ", number(problem.precision), ", layout ", number(problem.input), " to ",
             number(problem.output), ", overlap ", number(problem.demands.overlap), ", batch ",
             elementCount(problem.loops));
  for (const Dimension& axis : problem.axes) {
    text += concat(", axis ", axis.length, ":", axis.in, ":", axis.out, " of basis ",
                   number(axis.basis), axis.isMapped() ? " with a window" : "");
  }
  return concat(text, problem.pre ? ", pre-callback" : "", problem.post ? ", post-callback" : "");
}

std::optional<Plan> planFor(const Request& request, Ratings& ratings) {
  if (request.demands.effort == Effort::Quick) {
    if (std::optional<Choice> choice = quickChoice(request, ratings)) return choice->plan;
  }
  return planPasses(withFullEffort(request), ratings);
}

std::string faultInPlan(const Example& problem, Ratings& ratings) {
  const std::optional<Plan> plan = planFor(problem, ratings);
  std::string fault = faultIn(plan, problem, ratings);
  if (!fault.empty() || !plan.value().spectrum) return fault;
  for (const Example& variant : variantsOf(problem, plan.value().spectrum.value())) {
    fault = faultIn(planFor(variant, ratings), variant, ratings);
    const bool isAdjoint = variant.correlates != problem.correlates;
    if (!fault.empty())
      return concat(isAdjoint ? "for the adjoint, " : "for other buffers, ", fault);
  }
  const Request preparation = preparationFor(problem, plan.value().spectrum.value());
  fault = faultIn(planPasses(preparation, ratings), preparation, ratings);
  return fault.empty() ? "" : "for the filter, " + fault;
}

Request preparationFor(const Example& problem, const FilterSpectrum& spectrum) {
  return {preparationOf(problem, spectrum, FilterForm::Taps),
          {.scratchLimit = problem.demands.scratchLimit,
           .rowsWithoutScratch = problem.demands.rowsWithoutScratch}};
}

}  // namespace clfft::test
