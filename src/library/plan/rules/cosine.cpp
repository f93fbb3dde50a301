// Cosine and sine transforms, each as a Fourier transform between two maps and two phase shifts.
//
// - Type II is a real transform of the even samples followed by the odd ones in reverse. Once
//   shifted, bin k holds coefficient k and, negated in its imaginary part, coefficient N - k.
// - Type III is the same backwards.
// - Type IV takes the samples in that order too. An even length pairs its two halves up.
// - Type I is a real transform of the symmetric extension.
// - A sine transform of type II or IV is the cosine one with the odd samples negated and the
//   coefficients reversed.
#include "plan/rules/cosine.hpp"

namespace clfft {
namespace {

using Use = CosineFactors::Use;

/// How the Fourier transform sees the real numbers on one side.
struct Ordering {
  Segments segments;
  std::optional<Use> shift;  ///< the phase factors there
};

struct Recipe {
  Kind kind = Kind::Complex;
  Count length = 1;
  Ordering in;
  Ordering out;
};

/// x[0], x[2], x[4], ..., x[5], x[3], x[1]
Segments evensThenOdds(Count n, bool negatesOdds) {
  const Count evens = ceilDiv(n, 2);
  return {
      {.end = evens, .step = 2},
      {.begin = evens, .end = n, .first = 2 * (n - evens) - 1, .step = -2, .negated = negatesOdds}};
}

/// z[j] = x[2j] + i x[n - 1 - 2j], for even n.
Segments evensWithOdds(Count n, bool negatesOdds) {
  return {{.end = n / 2, .step = 2, .part = Part::Re},
          {.end = n / 2, .first = n - 1, .step = -2, .negated = negatesOdds, .part = Part::Im}};
}

/// The same with x[n - 1 - i] in place of x[i].
Segments reversedIf(bool reversed, Segments segments, Count n) {
  if (!reversed) return segments;
  for (Segment& segment : segments) {
    segment.first = n - 1 - segment.first;
    segment.step = -segment.step;
  }
  return segments;
}

/// z[k] = c[k] - i c[n - k] after type II, and c[k] + i c[n - k] before type III.
Ordering shiftedBins(Count n, bool reversed, Use shift) {
  const Segments segments{{.end = hermitianLength(n), .part = Part::Re},
                          {.begin = 1,
                           .end = ceilDiv(n, 2),
                           .first = n - 1,
                           .step = -1,
                           .negated = shift == Use::AfterType2,
                           .part = Part::Im}};
  return {reversedIf(reversed, segments, n), shift};
}

Recipe typeOne(Count n, bool sine) {
  if (!sine) {
    return {.kind = Kind::RealToComplex,
            .length = 2 * n - 2,
            .in = {{{.end = n}, {.begin = n, .end = 2 * n - 2, .first = n - 2, .step = -1}}},
            .out = {prefix(n)}};
  }
  const Segment reflected{
      .begin = n + 2, .end = 2 * n + 2, .first = n - 1, .step = -1, .negated = true};
  return {.kind = Kind::RealToComplex,
          .length = 2 * n + 2,
          .in = {{{.begin = 1, .end = n + 1}, reflected}},
          .out = {{{.begin = 1, .end = n + 1, .negated = true, .part = Part::Im}}}};
}

Recipe typeFour(Count n, bool sine) {
  const bool even = n % 2 == 0;
  return {.length = even ? n / 2 : n,
          .in = {even ? evensWithOdds(n, sine) : evensThenOdds(n, !sine), Use::BeforeType4},
          .out = {reversedIf(sine, even ? evensWithOdds(n, true) : prefix(n), n), Use::AfterType4}};
}

Recipe recipeFor(const Dimension& axis) {
  const Count n = axis.length;
  const bool sine = axis.basis == Basis::Sine;
  const Ordering samples{evensThenOdds(n, sine)};
  switch (axis.type) {
    case 1:
      return typeOne(n, sine);
    case 2:
      return {Kind::RealToComplex, n, samples, shiftedBins(n, sine, Use::AfterType2)};
    case 3:
      return {Kind::ComplexToReal, n, shiftedBins(n, sine, Use::BeforeType3), samples};
    default:
      return typeFour(n, sine);
  }
}

}  // namespace

Subproblem asFourier(Subproblem sub, const Dimension& axis) {
  const Recipe recipe = recipeFor(axis);
  sub.kind = recipe.kind;
  sub.axes.front().length = recipe.length;
  const auto stored = [&](const Ordering& ordering, Side side) {
    const Segments& own = axis.segments(side);
    return composed(ordering.segments, own.empty() ? prefix(axis.length) : own);
  };
  Dimension reordered = axis;
  reordered.opensBounds = false;
  reordered.input = stored(recipe.in, Side::In);
  reordered.output = stored(recipe.out, Side::Out);
  adopt(sub, 0, reordered);
  if (const auto use = recipe.in.shift) {
    sub.source.steps.emplace_back(
        Multiply{.table = CosineFactors{axis.length, *use}, .by = Multiply::By::SourceIndex});
  }
  if (const auto use = recipe.out.shift) {
    sub.sink.steps.emplace(
        sub.sink.steps.begin(),
        Multiply{.table = CosineFactors{axis.length, *use}, .by = Multiply::By::SinkIndex});
  }
  return sub;
}

std::optional<Subproblem> overParts(Subproblem sub) {
  for (Endpoint* end : {&sub.source, &sub.sink}) {
    ElementFormat& format = end->format;
    if (format.layout != Layout::Interleaved || end->hasUserCode()) return std::nullopt;
    format.layout = Layout::Real;
  }
  for (std::vector<Axis>* axes : {&sub.axes, &sub.loops}) {
    for (Axis& axis : *axes) {
      axis.in *= 2;
      axis.out *= 2;
    }
  }
  sub.loops.push_back({.length = 2, .in = 1, .out = 1});
  return sub;
}

}  // namespace clfft
