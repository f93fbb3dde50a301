// A long real line of even length N, as a complex line of N / 2 pairs of samples. Bins k and
// N / 2 - k depend on the same two elements of that line's spectrum. No tile of a split holds both,
// so they meet in a pass of their own: one at j = k, and the other's conjugate at j = N / 2 + k.
#include "plan/rules/rules.hpp"

namespace clfft {
namespace {

/// `firstImage` is the element that goes with element 0, if there is one. A middle element is its
/// own image, so it is loaded twice and stored once.
Segments withImages(Count half, Side side, std::optional<Count> firstImage) {
  const Count images = side == Side::In ? hermitianLength(half) : ceilDiv(half, 2);
  Segments segments = prefix(hermitianLength(half));
  if (firstImage) {
    segments.push_back({.begin = half, .end = half + 1, .first = *firstImage, .conjugated = true});
  }
  segments.push_back(
      {.begin = half + 1, .end = half + images, .first = half - 1, .step = -1, .conjugated = true});
  return segments;
}

/// The pass between the spectrum of the pairs and the bins, which are the two ends of `sub`.
PassDraft mirrorPass(const Subproblem& sub) {
  const Axis& line = sub.axes.front();
  const Count half = line.length / 2;
  const bool separates = sub.kind == Kind::RealToComplex;
  PassDraft pass{
      .tile = {{.length = 2, .in = line.in * half, .out = line.out * half, .position = half}},
      .loops = sub.loops,
      .source = sub.source,
      .sink = sub.sink,
      .steps = {Dft{.length = 2}, Twiddle{.order = line.length, .columns = half},
                Multiply{.table = MirrorFactors{separates}}, Dft{.length = 2}}};
  pass.loops.push_back({.length = hermitianLength(half),
                        .in = line.in,
                        .out = line.out,
                        .position = 1,
                        .column = 1});
  if (separates) {
    pass.source.maps = {{withImages(half, Side::In, 0), line.in}};
    pass.sink.maps = {{withImages(half, Side::Out, half), line.out}};
  } else {
    // The imaginary parts of the first and the middle bin are ignored.
    fold(pass.source, line.length, 1, line.in);
    pass.source.maps.front().zeroesImaginary = true;
    pass.sink.maps = {{withImages(half, Side::Out, std::nullopt), line.out}};
  }
  return pass;
}

/// The complex transform that takes the samples on one side of a real one two at a time.
Subproblem overPairs(Subproblem sub, Side side) {
  Axis& line = sub.axes.front();
  sub.kind = Kind::Complex;
  pairSamples(side == Side::In ? sub.source : sub.sink, line, side);
  (side == Side::In ? line.in : line.out) *= 2;
  line.length /= 2;
  return sub;
}

}  // namespace

void offerRealPairs(Planner& planner, const Subproblem& sub, Selector& selector) {
  if (!isLineTransform(sub) || sub.kind == Kind::Complex || sub.length() % 2 != 0 || sub.isPacked ||
      sub.source.goesByPlace(1) || sub.sink.goesByPlace(1)) {
    return;
  }
  // Where a line has a real split, the extra pass can only pay on a CPU: it reads memory in order.
  if (planner.hasButterflies(sub.length()) && planner.device().vectorBytes == 0) return;
  const bool fromReal = sub.kind == Kind::RealToComplex;
  const Side samples = fromReal ? Side::In : Side::Out;
  const WorkArray spectrum =
      layOutScratch(allAxes(overPairs(sub, samples)), samples, sub.scratchStart);
  const auto [first, second] = cutAt(sub, spectrum);
  Candidate candidate{.scratchEnd = spectrum.scratchEnd};
  candidate +=
      fromReal ? planner.solve(overPairs(first, samples)) : planner.rate(mirrorPass(first));
  candidate +=
      fromReal ? planner.rate(mirrorPass(second)) : planner.solve(overPairs(second, samples));
  selector.offer(std::move(candidate));
}

}  // namespace clfft
