// Long complex lines, one factor of the length at a time. With factors N0, N1 and N2, a sample's
// index is (n0 N1 + n1) N2 + n2 and a bin's is k0 + N0 (k1 + N1 k2). Pass i turns n_i into k_i, so
// the reordering is only a matter of which stride each of them has in each array.
#include <algorithm>

#include "model/access.hpp"
#include "plan/aliasing.hpp"
#include "plan/rules/rules.hpp"

namespace clfft {
namespace {

enum class Order { Samples, Bins };

/// Where the lines lie.
struct Lines {
  Endpoint endpoint;
  std::vector<Count> strides;  ///< of the line, then of each loop
  Order order = Order::Samples;
};

Lines linesAt(const Subproblem& sub, Side side, Order order) {
  Lines lines{side == Side::In ? sub.source : sub.sink, {}, order};
  for (const Axis& axis : allAxes(sub)) lines.strides.push_back(axis.stride(side));
  return lines;
}

Count weight(std::span<const Count> factors, std::size_t factor, Order order) {
  return product(order == Order::Samples ? factors.subspan(factor + 1) : factors.first(factor));
}

/// The pass over one factor, without its steps.
PassDraft factorPass(const Subproblem& sub, std::span<const Count> factors, std::size_t factor,
                     const Lines& from, const Lines& to, Order positions) {
  PassDraft pass{.loops = sub.loops, .source = from.endpoint, .sink = to.endpoint};
  for (std::size_t i = 0; i < pass.loops.size(); ++i) {
    pass.loops[i].in = from.strides[i + 1];
    pass.loops[i].out = to.strides[i + 1];
  }
  for (std::size_t i = 0; i < factors.size(); ++i) {
    (i == factor ? pass.tile : pass.loops)
        .push_back({.length = factors[i],
                    .in = from.strides.front() * weight(factors, i, from.order),
                    .out = to.strides.front() * weight(factors, i, to.order),
                    .position = weight(factors, i, positions),
                    .column = i > factor ? weight(factors, i, Order::Samples) : 0,
                    .filter = sub.axes.front().filter * weight(factors, i, Order::Bins)});
  }
  return pass;
}

Twiddle twiddleAfter(std::span<const Count> factors, std::size_t factor) {
  return {.order = product(factors.subspan(factor)),
          .columns = product(factors.subspan(factor + 1))};
}

Candidate splitInto(Planner& planner, const Subproblem& sub, std::span<const Count> factors) {
  const Lines source = linesAt(sub, Side::In, Order::Samples);
  const Lines sink = linesAt(sub, Side::Out, Order::Bins);
  const bool disjoint =
      overlapOf(source.endpoint, sink.endpoint, planner.overlap()) == Overlap::None;

  // One pass has to reorder, and so cannot run in place: the first or the last.
  Candidate candidate;
  Lines work;
  if (disjoint && sink.endpoint.holdsIntermediates()) {
    work = {sub.sink.withoutSteps(), sink.strides, Order::Bins};
  } else if (disjoint && source.endpoint.buffer == Buffer::Scratch &&
             source.endpoint.holdsIntermediates()) {
    work = {sub.source.withoutSteps(), source.strides, Order::Samples};
  } else {
    const WorkArray scratch = layOutScratch(allAxes(sub), Side::Out, sub.scratchStart);
    work = {scratch.endpoint, scratch.strides, Order::Bins};
    candidate.scratchEnd = scratch.scratchEnd;
  }

  for (std::size_t i = 0; i < factors.size(); ++i) {
    const bool last = i + 1 == factors.size();
    PassDraft pass = factorPass(sub, factors, i, i == 0 ? source : work, last ? sink : work,
                                last ? Order::Bins : Order::Samples);
    planner.addTransform(pass, 0, factors[i]);
    if (!last) pass.steps.emplace_back(twiddleAfter(factors, i));
    candidate += planner.rate(std::move(pass));
  }
  return candidate;
}

/// What a split convolution does between its transforms, and how it keeps its lines meanwhile.
struct Middle {
  std::vector<Step> steps;
  Order work = Order::Samples;
  Order positions =
      Order::Samples;  ///< which of an element's two indices the steps get as its position
  std::optional<Multiply> chirp;  ///< applied first, and last to the conjugate
};

/// Whether the lines that are interleaved in the source are too few to make wide tiles. Those of a
/// fold are the residues of one real line.
bool hasFewNeighbours(const Planner& planner, const Subproblem& sub) {
  Count lines = 1;
  for (const Axis& loop : sub.loops)
    lines *= loopSpacing(loop.in) < sub.axes.front().spacing(Side::In) ? loop.length : 1;
  return sub.source.isFolded() || areFewLines(lines, planner.lanesToFill());
}

/// The second transform of a convolution undoes the factors in reverse, so nothing is reordered.
Candidate convolveOver(Planner& planner, const Subproblem& sub, const std::vector<Count>& factors,
                       const Middle& by) {
  const Lines source = linesAt(sub, Side::In, Order::Samples);
  const Lines sink = linesAt(sub, Side::Out, Order::Samples);
  std::vector<Axis> axes = allAxes(sub);
  axes.front().length = product(factors);
  if (hasFewNeighbours(planner, sub)) axes.front().in = 0;  // so each line lies by itself
  const WorkArray scratch = layOutScratch(axes, Side::In, sub.scratchStart);
  const Lines work{scratch.endpoint, scratch.strides, by.work};

  Candidate candidate{.scratchEnd = scratch.scratchEnd};
  const std::size_t middle = factors.size() - 1;
  for (std::size_t i = 0; i < middle; ++i) {
    PassDraft pass = factorPass(sub, factors, i, i == 0 ? source : work, work, Order::Samples);
    if (i == 0 && by.chirp) pass.steps = {*by.chirp};
    pass.steps.insert(pass.steps.end(), {Dft{.length = factors[i]}, twiddleAfter(factors, i)});
    candidate += planner.rate(std::move(pass));
  }

  PassDraft turn = factorPass(sub, factors, middle, work, work, by.positions);
  turn.steps = {Dft{.length = factors[middle]}, Dft{.length = factors[middle]}};
  turn.steps.insert(turn.steps.begin() + 1, by.steps.begin(), by.steps.end());
  candidate += planner.rate(std::move(turn));

  for (std::size_t i = middle; i-- > 0;) {
    PassDraft pass = factorPass(sub, factors, i, work, i == 0 ? sink : work, Order::Samples);
    pass.steps = {twiddleAfter(factors, i), Dft{.length = factors[i]}};
    if (i == 0 && by.chirp) pass.steps.insert(pass.steps.end(), {Conjugate{}, *by.chirp});
    candidate += planner.rate(std::move(pass));
  }
  return candidate;
}

/// For a length of outer * inner * outer, so that an index has a high, a middle and a low part.
/// Bins have the high and the low part swapped. The last pass holds both in its tile, and so can
/// swap them in place.
Candidate splitAround(Planner& planner, const Subproblem& sub, Count outer) {
  const Axis& line = sub.axes.front();
  const Count inner = line.length / (outer * outer);
  const Axis high{outer, line.in * inner * outer, line.in * inner * outer};
  const Axis middle{inner, line.in * outer, line.in * outer};
  const Axis low{outer, line.in, line.in};
  const auto with = [&](std::initializer_list<Axis> more) {
    std::vector<Axis> loops = sub.loops;
    loops.insert(loops.end(), more);
    return loops;
  };
  const auto weighted = [](Axis axis, Count position, Count column) {
    axis.position = position;
    axis.column = column;
    return axis;
  };

  const Endpoint work = sub.sink.withoutSteps();
  Candidate last = planner.rate(
      {.tile = {weighted({outer, low.in, high.in}, inner * outer, 0),
                weighted({outer, high.in, low.in}, 1, 0)},
       .loops = with({weighted(middle, outer, 1)}),
       .source = work,
       .sink = sub.sink,
       .steps = {Twiddle{.order = inner * outer, .columns = inner}, Dft{.length = outer}}});
  if (!last.possible()) return last;
  Candidate candidate = planner.rate(
      {.tile = {weighted(high, inner * outer, 0)},
       .loops = with({weighted(middle, outer, outer), weighted(low, 1, 1)}),
       .source = sub.source,
       .sink = work,
       .steps = {Dft{.length = outer}, Twiddle{.order = line.length, .columns = inner * outer}}});
  if (inner > 1) {
    candidate += planner.solve({.axes = {middle},
                                .loops = with({high, low}),
                                .source = work,
                                .sink = work,
                                .scratchStart = sub.scratchStart});
  }
  return candidate += last;
}

}  // namespace

Candidate chirpOver(Planner& planner, Subproblem sub, const std::vector<Count>& factors) {
  const Count length = sub.length();
  truncate(sub.source, length, sub.axes.front().in);
  truncate(sub.sink, length, sub.axes.front().out);
  // Neighbouring work-items take neighbours within a row; neighbouring lanes take different rows.
  const bool byRows = planner.device().kind == DeviceKind::Gpu;
  const ChirpSpectrum spectrum{length, byRows ? factors : std::vector{product(factors)}};
  return convolveOver(
      planner, sub, factors,
      {.steps = {Multiply{.table = spectrum, .by = Multiply::By::Position}, Conjugate{}},
       .positions = byRows ? Order::Samples : Order::Bins,
       .chirp = Multiply{.table = Chirp{length}, .by = Multiply::By::Position}});
}

void offerSplit(Planner& planner, const Subproblem& sub, Selector& selector) {
  if (!isLineTransform(sub) || sub.kind != Kind::Complex) return;
  for (Split& split : planner.shortlist().splits(sub.length(), 2)) {
    selector.offer(splitInto(planner, sub, split.factors));
    if (split.factors.front() == split.factors.back()) continue;
    std::reverse(split.factors.begin(), split.factors.end());
    selector.offer(splitInto(planner, sub, split.factors));
  }
}

void offerSplitInPlace(Planner& planner, const Subproblem& sub, Selector& selector) {
  if (!isLineTransform(sub) || sub.kind != Kind::Complex || !planner.avoidsScratch()) return;
  const std::vector<Axis> axes = allAxes(sub);
  const bool inPlace =
      overlapOf(sub.source, sub.sink, planner.overlap()) == Overlap::SameStart &&
      sub.source.format.layout == sub.sink.format.layout && sub.source.holdsIntermediates() &&
      sub.sink.holdsIntermediates() &&
      std::all_of(axes.begin(), axes.end(), [](const Axis& axis) { return axis.in == axis.out; });
  if (!inPlace) return;

  // The largest outer factor leaves the shortest middle.
  constexpr Count kLargestOuter = 64;
  const std::vector<Count> divisors = divisorsUpTo(sub.length(), kLargestOuter);
  for (auto outer = divisors.rbegin(); *outer > 1; ++outer) {
    if (sub.length() % (*outer * *outer) != 0 || !planner.hasButterflies(*outer)) continue;
    Candidate candidate = splitAround(planner, sub, *outer);
    if (!candidate.possible()) continue;
    selector.offer(std::move(candidate));
    return;
  }
}

void offerBluestein(Planner& planner, const Subproblem& sub, Selector& selector) {
  if (!isLineTransform(sub) || sub.kind != Kind::Complex || planner.hasButterflies(sub.length()))
    return;
  for (std::vector<Count>& factors : planner.shortlist().bluesteinSplits(sub.length())) {
    // Only the middle pass works on rows, which can be much longer than columns.
    std::sort(factors.begin(), factors.end());
    for (int shifts = 0; shifts < 4; ++shifts) {
      selector.offer(chirpOver(planner, sub, factors));
      if (factors.front() % 2 != 0 || factors.front() < 4) break;
      factors.front() /= 2;
      factors.back() *= 2;
    }
  }
}

void offerSplitConvolution(Planner& planner, const Subproblem& sub, Selector& selector) {
  if (!isLineConvolution(sub) || sub.kind != Kind::Complex) return;
  // In the order of bins, the lines lie as the filter's spectrum does.
  for (const Split& split : planner.shortlist().splits(sub.length(), 2))
    selector.offer(
        convolveOver(planner, sub, split.factors,
                     {.steps = sub.between, .work = Order::Bins, .positions = Order::Bins}));
}

}  // namespace clfft
