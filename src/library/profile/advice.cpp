// The profile says where the time went, and the planner's cost model what another problem would
// take in its place. Nothing is run to find out.
#include "profile/advice.hpp"

#include <algorithm>

#include "model/text.hpp"
#include "plan/choices.hpp"
#include "report/numbers.hpp"

namespace clfft {
namespace {

/// Of the time in kernels, on the host and in repeated bakes, the least that advice must save.
constexpr double kWorthwhileShare = 0.05;

constexpr std::uint64_t kManyRebakes = 4;
constexpr std::uint64_t kManyRuns = 50;

/// The least speed-ups that the cost model is trusted to foresee.
constexpr double kPaddingGain = 1.3;
constexpr double kBatchingGain = 2;

/// A run that takes less than this is mostly its launch.
constexpr double kTinyRunSeconds = 20e-6;

/// Larger batches gain little more, and need memory that the program may not have.
constexpr std::uint64_t kLargestBatch = 256;

using Lengths = std::vector<Count>;

Lengths lengthsOf(const Problem& problem) {
  Lengths lengths;
  for (const Dimension& axis : problem.axes) lengths.push_back(axis.length);
  return lengths;
}

std::string inMilliseconds(double seconds) {
  return concat(fixed(seconds * 1e3, seconds < 0.01 ? 2 : 0), " ms");
}

/// The problem with these lengths and this batch: packed, whole and out of place. Comparing two of
/// these leaves out the strides, which the advice is not about.
Problem packedProblem(const Problem& original, const Lengths& lengths, Count batch) {
  Problem problem{.precision = original.precision,
                  .input = original.input,
                  .output = original.output,
                  .correlates = original.correlates,
                  .storesWholeSpectrum = original.storesWholeSpectrum};
  Count in = 1;
  Count out = 1;
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    const Dimension& old = original.axes.at(i);
    Dimension axis{{lengths[i]}, old.basis};
    axis.type = old.type;
    axis.taps = old.taps;
    if (axis.length > 1) std::tie(axis.in, axis.out) = std::pair(in, out);
    const auto stored = [&](Side side) {
      return i == 0 && original.isHalved(side) ? hermitianLength(axis.length) : axis.length;
    };
    in = saturatingProduct(in, stored(Side::In));
    out = saturatingProduct(out, stored(Side::Out));
    problem.axes.push_back(axis);
  }
  if (batch > 1) problem.loops.push_back({batch, in, out});
  return problem;
}

std::optional<double> cyclesFor(const TransformFigures& transform, const Lengths& lengths,
                                Count batch) {
  const Problem problem = packedProblem(transform.subject.problem, lengths, batch);
  const std::optional<Choice> choice = bestChoice({programOf(problem)}, transform.traits);
  if (!choice) return std::nullopt;
  return choice->launches.cycles;
}

/// How many times as fast the work gets with other lengths, and `runs` runs in one.
double expectedGain(const TransformFigures& transform, const Lengths& lengths, Count runs) {
  const Problem& problem = transform.subject.problem;
  const Count batch = elementCount(problem.loops);
  const std::optional<double> before = cyclesFor(transform, lengthsOf(problem), batch);
  const std::optional<double> after = cyclesFor(transform, lengths, saturatingProduct(batch, runs));
  return before && after ? *before * static_cast<double>(runs) / *after : 1;
}

double secondsOf(const TransformFigures& transform) {
  return transform.work.times.total() + transform.hostSeconds;
}

double savedBy(double gain, const TransformFigures& transform) {
  return transform.work.times.total() * (1 - 1 / gain);
}

std::optional<Advice> adviseKeeping(const TransformFigures& transform) {
  if (transform.rebakes < kManyRebakes) return std::nullopt;
  return Advice{.kind = Advice::Kind::KeepThePlan,
                .savedSeconds = transform.rebakeSeconds,
                .text = concat("was baked ", transform.bakes,
                               " times. Keep one baked plan, and call no setter between its runs, "
                               "to save ",
                               inMilliseconds(transform.rebakeSeconds), ".")};
}

std::optional<Advice> advisePadding(const TransformFigures& transform) {
  const Problem& problem = transform.subject.problem;
  Lengths lengths;
  for (const Dimension& axis : problem.axes) {
    // The planner pads a linear filter by itself.
    lengths.push_back(axis.basis == Basis::LinearFilter ? axis.length : smoothFrom(axis.length));
  }
  if (lengths == lengthsOf(problem)) return std::nullopt;
  const double gain = expectedGain(transform, lengths, 1);
  if (gain < kPaddingGain) return std::nullopt;
  return Advice{.kind = Advice::Kind::Pad,
                .savedSeconds = savedBy(gain, transform),
                .text = concat("has a slow length. If your data can be padded, ",
                               join(lengths, "x"), " should be about ", significant(gain, 2),
                               " times as fast. `clfft-client --pad ",
                               join(lengthsOf(problem), "x"), "` times the sizes nearby.")};
}

std::optional<Advice> adviseBatching(const TransformFigures& transform) {
  const std::optional<clfftStatistics> run = transform.work.times.statistics();
  if (!run || transform.runs < kManyRuns) return std::nullopt;
  const std::uint64_t together = std::min(transform.runs, kLargestBatch);
  const double gain =
      expectedGain(transform, lengthsOf(transform.subject.problem), static_cast<Count>(together));
  if (gain < kBatchingGain) return std::nullopt;
  return Advice{.kind = Advice::Kind::Batch,
                .savedSeconds = secondsOf(transform) * (1 - 1 / gain),
                .text = concat("ran ", transform.runs, " times, for ", fixed(run->median * 1e6, 1),
                               " us each, which is too little work to keep the device busy. If "
                               "the runs do not depend on each other, do ",
                               together, " of them at once with clfftSetPlanBatchSize.")};
}

/// For tiny runs that are spread over many transforms, none of which has enough by itself.
std::optional<Advice> adviseGathering(std::span<const TransformFigures* const> transforms) {
  Advice advice{.kind = Advice::Kind::Batch};
  std::uint64_t runs = 0;
  std::size_t count = 0;
  for (const TransformFigures* transform : transforms) {
    const std::optional<clfftStatistics> run = transform->work.times.statistics();
    if (!run || run->median >= kTinyRunSeconds) continue;
    if (++count == 1) advice.transform = transform->subject.title();
    runs += transform->runs;
    advice.savedSeconds += secondsOf(*transform) * (1 - 1 / kBatchingGain);
  }
  if (count < 2 || runs < kManyRuns) return std::nullopt;
  advice.text = concat(advice.transform, " and ", count - 1, " other transforms ran ", runs,
                       " times, each time with too little work to keep the device busy. If you "
                       "can, pad them to a few sizes, and run each size as a batch.");
  return advice;
}

/// For many transforms that each took far longer to compile than to run.
std::optional<Advice> adviseQuickEffort(const Figures& figures) {
  // Shared kernels are about this much slower, and those of about this many sizes must be compiled.
  constexpr double kSlowdown = 4;
  constexpr std::size_t kSharedSizes = 8;
  Advice advice{.kind = Advice::Kind::QuickEffort};
  double bakeSeconds = 0;
  std::size_t count = 0;
  for (const TransformFigures& transform : figures.transforms) {
    const double saved = transform.bakeSeconds - (kSlowdown - 1) * transform.work.times.total();
    const bool mayBeQuicker = !transform.subject.name.isQuick && transform.subject.formula.empty();
    if (transform.origins.compiled == 0 || !mayBeQuicker || saved <= 0) continue;
    if (++count == 1) advice.transform = transform.subject.title();
    if (count > kSharedSizes) advice.savedSeconds += saved;
    bakeSeconds += transform.bakeSeconds;
  }
  if (count <= kSharedSizes) return std::nullopt;
  advice.text = concat(advice.transform, " and ", count - 1, " other transforms took ",
                       inMilliseconds(bakeSeconds),
                       " to compile, far longer than they ran. If the sizes differ from one run "
                       "of the program to the next, set CLFFT_EFFORT=quick.");
  return advice;
}

}  // namespace

std::vector<Advice> advise(const Figures& figures) {
  double allSeconds = 0;
  for (const TransformFigures& transform : figures.transforms)
    allSeconds += secondsOf(transform) + transform.rebakeSeconds;
  const double worthwhile = kWorthwhileShare * allSeconds;

  std::vector<Advice> all;
  std::vector<const TransformFigures*> unbatched;
  for (const TransformFigures& transform : figures.transforms) {
    const auto consider = [&](std::optional<Advice> advice) {
      if (!advice || advice->savedSeconds <= worthwhile) return false;
      advice->transform = transform.subject.title();
      advice->text = concat(advice->transform, " ", advice->text);
      all.push_back(std::move(*advice));
      return true;
    };
    consider(adviseKeeping(transform));
    if (transform.subject.preparesFilter || !transform.subject.formula.empty()) continue;
    const bool matters = secondsOf(transform) > worthwhile;
    if (matters) consider(advisePadding(transform));
    if (!matters || !consider(adviseBatching(transform))) unbatched.push_back(&transform);
  }
  if (auto advice = adviseGathering(unbatched); advice && advice->savedSeconds > worthwhile)
    all.push_back(std::move(*advice));
  if (auto advice = adviseQuickEffort(figures); advice && advice->savedSeconds > worthwhile)
    all.push_back(std::move(*advice));
  std::stable_sort(all.begin(), all.end(), [](const Advice& a, const Advice& b) {
    return a.savedSeconds > b.savedSeconds;
  });
  return all;
}

}  // namespace clfft
