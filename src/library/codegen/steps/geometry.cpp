#include "codegen/steps/geometry.hpp"

namespace clfft {
namespace {

/// Element k and its mirror image, which is unused where it would be element k again.
/// `cyclic` says that the axis has no element at `period`, because that is element 0.
std::vector<Element> mirrorPair(const Coordinates& task, std::size_t axis, Count period,
                                bool cyclic) {
  const Index& k = task[axis];
  return {{task, {}},
          {along(task, axis, Index(period) - k),
           differs(k * 2, period) && (cyclic ? differs(k, 0) : Condition())}};
}

/// An odd Mirror's task (q, r) has bin q * period + r and the mirror image of bin
/// N - q * period + r. These are their places in the half spectrum. With r = 0 they coincide.
std::vector<Element> foldedPair(const Mirror& mirror, const Coordinates& task) {
  const auto [q, r] = task[mirror.axis].divide(hermitianLength(mirror.period));
  std::vector<Element> pair{{along(task, mirror.axis, q * mirror.period + r), {}}};
  if (mirror.period > 1) {
    pair.push_back(
        {along(task, mirror.axis, distance(q * mirror.period, r)), differs(q, 0) && differs(r, 0)});
  }
  return pair;
}

/// Points k and `length` - k of one of `inner` interleaved sequences.
std::vector<Element> oppositePoints(const Coordinates& task, std::size_t axis, Count length,
                                    Count inner) {
  const auto [k, sequence] = task[axis].divide(inner);
  return {{task, {}}, {along(task, axis, (Index(length) - k) * inner + sequence), differs(k, 0)}};
}

/// The second butterfly of a paired task.
Index partnerOf(const Index& butterfly, Count span) {
  return Index(span - 1) - (butterfly + (span / 2 - 1)) % (span / 2);
}

/// The half spectrum of a paired task: each bin below the middle one and then its image, for one
/// butterfly and then for the other. Last comes the middle bin, which belongs to task 0.
std::vector<Element> joinedBins(const Mirror& mirror, const Coordinates& task, Wanted wanted) {
  const Count last = mirror.length / 2;
  const Count span = last / mirror.joinedRadix;
  const Index& own = task[mirror.axis];
  std::vector<Element> bins;
  for (const Index& butterfly : {own, partnerOf(own, span)}) {
    for (Count start = 0; start < last / 2; start += span) {
      bins.push_back({along(task, mirror.axis, butterfly + start), {}});
      bins.push_back({along(task, mirror.axis, Index(last - start) - butterfly), {}});
    }
  }
  if (wanted == Wanted::All) bins.push_back({along(task, mirror.axis, last / 2), !differs(own, 0)});
  return bins;
}

std::vector<Element> elementsOf(const Mirror& mirror, const Coordinates& task, Side side) {
  const bool atHalfSpectrum = mirror.givesHalfSpectrum() == (side == Side::Out);
  if (mirror.length % 2 == 0) {
    std::vector<Element> elements =
        mirrorPair(task, mirror.axis, mirror.length / 2, !atHalfSpectrum || mirror.isPacked);
    for (std::size_t i = 0; i < 2 && mirror.addsImages && atHalfSpectrum; ++i) {
      const Element bin = elements[i];
      elements.push_back({along(task, mirror.axis, Index(mirror.length) - bin.at[mirror.axis]),
                          bin.used && differs(task[mirror.axis], 0)});
    }
    return elements;
  }
  if (atHalfSpectrum) return foldedPair(mirror, task);
  return oppositePoints(task, mirror.axis, mirror.length / mirror.period,
                        hermitianLength(mirror.period));
}

std::vector<Element> elementsOf(const JoinParts& join, const Coordinates& task, Side side) {
  if (side == Side::Out) return oppositePoints(task, join.axis, join.length, join.inner);
  const auto [k, sequence] = task[join.axis].divide(join.inner);
  const Count half = hermitianLength(join.length);
  const Index first = sequence * 2 * half + k;
  return {{along(task, join.axis, first), {}}, {along(task, join.axis, first + half), {}}};
}

/// A butterfly's bin k of its short spectrum j.
Element shortBin(const Stage& stage, const Coordinates& task, Count j) {
  return {along(task, stage.axis, task[stage.axis] + j * stage.span()), {}};
}

/// Its bin k + j * done of the long spectrum. Where that is not kept, it is the mirror image, which
/// for k = 0 is the butterfly's own element radix - j.
Element longBin(const Stage& stage, const Coordinates& task, Count j) {
  const auto [spectrum, k] = task[stage.axis].divide(stage.shortSpectrum());
  const Index start = spectrum * stage.longSpectrum();
  if (!isMirrored(stage, j)) return {along(task, stage.axis, start + j * stage.done + k), {}};
  return {along(task, stage.axis, start + (stage.radix - j) * stage.done - k), differs(k, 0)};
}

std::vector<Element> elementsOf(const Stage& stage, const Coordinates& task, Side side,
                                Wanted wanted) {
  const bool isLong = (stage.symmetry == Symmetry::RealOutput) == (side == Side::In);
  std::vector<Element> elements;
  for (const Coordinates& butterfly : butterfliesOf(stage, task)) {
    for (Count j = 0; j < stage.radix; j += wanted == Wanted::All ? 1 : stage.radix - 1)
      elements.push_back(isLong ? longBin(stage, butterfly, j) : shortBin(stage, butterfly, j));
  }
  return elements;
}

std::vector<Element> elementsOf(const Operation* operation, const Coordinates& task, Side side,
                                Wanted wanted) {
  if (const auto* stage = std::get_if<Stage>(operation))
    return elementsOf(*stage, task, side, wanted);
  if (const auto* mirror = std::get_if<Mirror>(operation)) {
    // On its other side, a joined one has the elements of its stage.
    return mirror->joinedRadix > 0 ? joinedBins(*mirror, task, wanted)
                                   : elementsOf(*mirror, task, side);
  }
  if (const auto* join = std::get_if<JoinParts>(operation)) return elementsOf(*join, task, side);
  const auto* evaluate = std::get_if<Evaluate>(operation);
  if (evaluate == nullptr) return {{task, {}}};
  std::vector<Element> mixed;
  for (Count i = 0; i < (side == Side::In ? evaluate->inputs : std::ssize(evaluate->results)); ++i)
    mixed.push_back({along(task, Evaluate::kMixedAxis, i), {}});
  return mixed;
}

}  // namespace

Coordinates along(Coordinates at, std::size_t axis, const Index& index) {
  at[axis] = index;
  return at;
}

Coordinates unflatten(const Index& number, const Extents& box, std::span<const std::size_t> order) {
  Coordinates at(box.size());
  Index rest = number;
  for (const std::size_t dimension : order) {
    Index::Division parts = rest.divide(box[dimension]);
    at[dimension] = std::move(parts.remainder);
    rest = std::move(parts.quotient);
  }
  return at;
}

Coordinates advanced(Coordinates at, Count step, const Extents& box,
                     std::span<const std::size_t> order, Source& source) {
  Index carry;
  for (const std::size_t dimension : order.first(order.size() - 1)) {
    const Index sum = at[dimension] + step % box[dimension] + carry;
    carry = select(less(sum, box[dimension]), Index(0), Index(1), source);
    at[dimension] = sum - carry * box[dimension];
    step /= box[dimension];
  }
  at[order.back()] = at[order.back()] + step + carry;
  return at;
}

Extents withLines(Extents extents, Count lines) {
  extents.push_back(lines);
  return extents;
}

bool isMirrored(const Stage& stage, Count j) {
  return j >= keptBins(stage.radix, stage.symmetry);
}

std::vector<Coordinates> butterfliesOf(const Stage& stage, const Coordinates& task) {
  if (stage.isPaired)
    return {task, along(task, stage.axis, partnerOf(task[stage.axis], stage.span()))};
  std::vector<Coordinates> all{task};
  for (Count member = 1; member < stage.members; ++member)
    all.push_back(along(task, Evaluate::kMixedAxis, member));
  return all;
}

std::vector<Element> inputsOf(const Phase& phase, const Coordinates& task, Wanted wanted) {
  std::vector<Element> elements = elementsOf(phase.opening(), task, Side::In, wanted);
  // A Dft extends an axis that is too short with zeros.
  if (phase.hasButterflies()) {
    for (auto& [at, used, value] : elements)
      used = used && less(at[phase.axis], phase.before[phase.axis]);
  }
  return elements;
}

std::vector<Element> outputsOf(const Operation* operation, const Coordinates& task, Wanted wanted) {
  return elementsOf(operation, task, Side::Out, wanted);
}

}  // namespace clfft
