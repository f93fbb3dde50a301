// Long real lines. With N = period * columns, sample n1 * columns + n2 is first transformed over
// n1. Those transforms are real, so only the residues k1 <= period / 2 are kept. A complex
// transform over n2 then gives bin k1 + period * k2, and a fold stores it or the conjugate of its
// mirror image. The way back is the same in reverse.
#include <algorithm>

#include "plan/rules/rules.hpp"

namespace clfft {
namespace {

/// The axes as a forward transform has them: `in` is the real side and `out` the Hermitian side.
std::vector<Axis> facing(std::vector<Axis> axes, Kind kind) {
  if (kind == Kind::ComplexToReal) {
    for (Axis& axis : axes) std::swap(axis.in, axis.out);
  }
  return axes;
}

/// Turns a subproblem that was written from the real side to the Hermitian side the way `kind`
/// runs.
Subproblem directed(Subproblem sub, Kind kind) {
  if (kind == Kind::ComplexToReal) std::swap(sub.source, sub.sink);
  sub.axes = facing(sub.axes, kind);
  sub.loops = facing(sub.loops, kind);
  return sub;
}

/// The array of residues. Its strides are between columns, between residues, and of each loop.
WorkArray layOutResidues(const Subproblem& forward, Count period) {
  const Axis& line = forward.axes.front();
  std::vector<Axis> axes{{line.length / period, line.in}, {hermitianLength(period), line.in}};
  axes.insert(axes.end(), forward.loops.begin(), forward.loops.end());
  return layOutScratch(axes, Side::In, forward.scratchStart);
}

/// The pass between the samples and the residues. `forward` has the samples on its `in` side.
Candidate realPass(Planner& planner, const Subproblem& forward, Kind kind, Count period,
                   const WorkArray& residues) {
  const Axis& line = forward.axes.front();
  const Count columns = line.length / period;
  Subproblem real{.kind = kind,
                  .axes = {{.length = period,
                            .in = line.in * columns,
                            .out = residues.strides[1],
                            .position = columns}},
                  .loops = forward.loops,
                  .source = forward.source,
                  .sink = residues.endpoint};
  for (std::size_t i = 0; i < real.loops.size(); ++i) real.loops[i].out = residues.strides[i + 2];
  real.loops.push_back(
      {.length = columns, .in = line.in, .out = residues.strides[0], .position = 1, .column = 1});

  PassDraft pass = tilePass(planner, directed(real, kind));
  pass.steps.insert(kind == Kind::RealToComplex ? pass.steps.end() : pass.steps.begin(),
                    Twiddle{.order = line.length, .columns = columns});
  Candidate candidate{.scratchEnd = residues.scratchEnd};
  return candidate += planner.rate(std::move(pass));
}

/// The complex transform from the residues to the bins.
Subproblem overColumns(const Subproblem& forward, Count period, const WorkArray& residues) {
  const Axis& line = forward.axes.front();
  Subproblem complex{.axes = {{.length = line.length / period,
                               .in = residues.strides[0],
                               .out = line.out * period,
                               .filter = line.filter * period}},
                     .loops = forward.loops,
                     .source = residues.endpoint,
                     .sink = forward.sink,
                     .scratchStart = residues.scratchEnd};
  for (std::size_t i = 0; i < complex.loops.size(); ++i)
    complex.loops[i].in = residues.strides[i + 2];
  complex.loops.push_back({.length = hermitianLength(period),
                           .in = residues.strides[1],
                           .out = line.out,
                           .residue = 1,
                           .filter = line.filter});
  return complex;
}

Candidate convolveWithPeriod(Planner& planner, const Subproblem& sub, Count period) {
  const WorkArray residues = layOutResidues(sub, period);
  Candidate candidate = realPass(planner, sub, Kind::RealToComplex, period, residues);
  if (!candidate.possible()) return candidate;
  Subproblem complex = overColumns(sub, period, residues);
  complex.sink = complex.source;
  complex.between = sub.between;
  for (std::vector<Axis>* axes : {&complex.axes, &complex.loops}) {
    for (Axis& axis : *axes) axis.out = axis.in;
  }
  candidate += planner.solve(complex);
  return candidate += realPass(planner, directed(sub, Kind::ComplexToReal), Kind::ComplexToReal,
                               period, residues);
}

}  // namespace

Candidate splitWithPeriod(Planner& planner, const Subproblem& original, Count period) {
  const Kind kind = original.kind;
  Subproblem sub = directed(original, kind);
  const Axis& line = sub.axes.front();
  fold(sub.sink, line.length, period, line.out);
  // At a power of two the real bins are sums and differences of samples, and so are exactly real as
  // they are. The bins of a cosine transform are not real once they have their phases.
  const bool shifted =
      !sub.sink.steps.empty() && std::holds_alternative<Multiply>(sub.sink.steps.front());
  sub.sink.maps.front().zeroesImaginary =
      kind == Kind::ComplexToReal || (!shifted && line.length != powerOfTwoFrom(line.length));
  if (period == 1) {
    sub.kind = Kind::Complex;
    return planner.solve(directed(sub, kind));
  }

  const WorkArray residues = layOutResidues(sub, period);
  Candidate real = realPass(planner, sub, kind, period, residues);
  if (!real.possible()) return real;
  Candidate complex = planner.solve(directed(overColumns(sub, period, residues), kind));
  return kind == Kind::RealToComplex ? real += complex : complex += real;
}

void offerRealSplit(Planner& planner, const Subproblem& sub, Selector& selector) {
  if (!isLineTransform(sub) || sub.kind == Kind::Complex || sub.isPacked) return;
  Candidate copy;
  Subproblem transform = sub;
  if (sub.kind == Kind::ComplexToReal && sub.source.format.accessor) {
    // A fold loads some bins twice, which a callback must not see. So they go to scratch first.
    const WorkArray scratch = layOutScratch(complexAxes(sub), Side::In, sub.scratchStart);
    auto [toScratch, fromScratch] = cutAt(sub, scratch);
    toScratch.axes.front().length = hermitianLength(sub.length());
    copy = planner.rate(copyPass(toScratch));
    copy.scratchEnd = scratch.scratchEnd;
    transform = std::move(fromScratch);
  }
  const auto offer = [&](Count period) {
    const Candidate split = splitWithPeriod(planner, transform, period);
    selector.offer(Candidate(copy) += split);
    return split.possible();
  };
  bool anyPossible = false;
  for (const Count period : planner.shortlist().realFactors(sub.length()))
    anyPossible = offer(period) || anyPossible;
  // With a period of 1 there is no real pass, and the whole transform is complex.
  if (!anyPossible) offer(1);
}

void offerRealConvolution(Planner& planner, const Subproblem& sub, Selector& selector) {
  if (!isLineConvolution(sub) || sub.kind == Kind::Complex) return;
  for (const Count period : planner.shortlist().realFactors(sub.length()))
    selector.offer(convolveWithPeriod(planner, sub, period));
}

}  // namespace clfft
