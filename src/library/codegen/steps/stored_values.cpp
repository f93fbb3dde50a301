#include "codegen/steps/stored_values.hpp"

#include <algorithm>

#include "codegen/memory/callbacks.hpp"
#include "codegen/memory/lanes.hpp"
#include "codegen/memory/locations.hpp"

namespace clfft {
namespace {

/// The numbers in memory that make up an element: one complex number, or real ones.
std::vector<Part> numbersOf(const View& view) {
  if (view.format.layout != Layout::Real) return {Part::Whole};
  return view.format.pairs || view.splitsParts() ? std::vector{Part::Re, Part::Im}
                                                 : std::vector{Part::Re};
}

/// The weights of an element's real and imaginary part, in one line. Where there is none, it is 0.
Complex weightsOf(Emitter& emitter, const Weigh& weigh, const Element& element, const Line& line,
                  const Condition& lineExists) {
  const auto weightOf = [&](Part part) {
    const SelectedLocation stored =
        selectStoredIndex(emitter, weigh.side, element.at, line, part, weigh.along);
    return loadScalar(
        emitter.source(),
        {splice(emitter.use(BufferRole{Buffer::Weights})), stored.index + weigh.first},
        lineExists && element.used && stored.applies);
  };
  const View& view = emitter.pass().view(weigh.side);
  const bool partsDiffer =
      view.format.pairs ? view.format.pairs->along == weigh.along : view.splitsParts();
  const Real first = weightOf(Part::Re);
  return {first, partsDiffer ? weightOf(Part::Im) : first};
}

/// Where one of an element's numbers is stored, with its ordinal within the pass as the index.
SelectedLocation ordinalOf(Emitter& emitter, const Call& call, const Element& element,
                           const Line& line, Part part) {
  const Condition never = Condition::known(false);
  SelectedLocation all{element.used, line.sum(&Axis::ordinal), never, never};
  for (std::size_t along = 0; along < call.ordinals.size(); ++along) {
    const SelectedLocation own =
        selectStoredIndex(emitter, call.side, element.at, line, part, along);
    all = {all.applies && own.applies, all.index + own.index * call.ordinals[along],
           all.negatesRe || own.negatesRe, all.negatesIm || own.negatesIm};
  }
  return all;
}

/// The element of one line, after the callback.
Complex called(Emitter& emitter, const Call& call, const Element& element, const Line& line,
               const Condition& wanted) {
  Source& source = emitter.source();
  const auto realIfDue = [&](const Complex& value) -> Complex {
    const Condition due = hasImaginaryPart(emitter, call.side, element.at, line);
    return {value.re, select(due, value.im, {}, source)};
  };
  const Complex given = call.side == Side::Out ? realIfDue(element.value) : element.value;
  Complex result;
  for (const Part part : numbersOf(emitter.pass().view(call.side))) {
    const SelectedLocation location = ordinalOf(emitter, call, element, line, part);
    const Condition needed = wanted && line.exists && location.applies;
    if (needed.never()) continue;
    const Complex stored = location.withSigns(source, given);
    const auto callWith = [&](const Code& value) {
      return indexedCall(emitter, call, location.index, value);
    };
    Complex changed;
    if (part == Part::Whole) {
      changed = loadComplex(source, callWith(packed(stored, source)), needed);
    } else {
      const auto member = part == Part::Re ? &Complex::re : &Complex::im;
      changed.*member = loadReal(source, callWith((stored.*member).code(source)), needed);
    }
    result = result + location.withSigns(source, changed);
  }
  return call.side == Side::In ? realIfDue(result) : result;
}

/// A task's elements in a private array, where a loop can take them one lane at a time. That keeps
/// the code as short as on a GPU.
///
/// Compilers vectorise such a loop for real numbers, but not for a float2. So complex numbers lie
/// interleaved, and each is loaded and stored whole. Without `volatile`, compilers would replace
/// that by several shuffles for each.
class LaneArray {
 public:
  LaneArray(Emitter& emitter, Side side, const Task& task)
      : emitter_(emitter),
        source_(emitter.source()),
        name_(side == Side::In ? "called_in" : "called_out"),
        interleaves_(emitter.pass().view(side).format.layout != Layout::Real) {
    source_.declareArray(typeName(Width::Lanes), name_, 2 * std::ssize(task.elements));
    for (Count i = 0; const Element& element : task.elements) {
      const Complex held =
          interleaves_ ? interleaved(source_, element.value, emitter.laneOrder()) : element.value;
      for (const Real& vector : {held.re, held.im})
        source_.effect(splice(name_, "[", i++, "] = ", vector.code(source_, Width::Lanes), ";"));
    }
    source_.flush();
  }

  [[nodiscard]] Complex read(Count element, const Index& lane) const {
    if (interleaves_) return loadComplex(source_, pair(element, lane));
    return {loadReal(source_, scalar(element, 0, lane)),
            loadReal(source_, scalar(element, 1, lane))};
  }

  void write(Count element, const Index& lane, const Complex& value) const {
    if (interleaves_)
      return source_.effect(splice(pair(element, lane), " = ", packed(value, source_), ";"));
    source_.effect(splice(scalar(element, 0, lane), " = ", value.re.code(source_), ";"));
    source_.effect(splice(scalar(element, 1, lane), " = ", value.im.code(source_), ";"));
  }

  /// All lanes of an element.
  [[nodiscard]] Complex result(Count element) const {
    const auto vector = [&](Count half) {
      return loadReal(source_, splice(name_, "[", 2 * element + half, "]"), {}, Width::Lanes);
    };
    const Real low = vector(0);
    const Real high = vector(1);
    return interleaves_ ? parted(source_, low, high, emitter_.laneOrder()) : Complex{low, high};
  }

 private:
  [[nodiscard]] Code pair(Count element, const Index& lane) const {
    return (lane + element * emitter_.lanes())
        .subscript(splice("((volatile clfft_complex*)", name_, ")"));
  }
  [[nodiscard]] Code scalar(Count element, Count part, const Index& lane) const {
    return (lane + (2 * element + part) * emitter_.lanes())
        .subscript(splice("((clfft_real*)", name_, ")"));
  }

  Emitter& emitter_;
  Source& source_;
  std::string_view name_;
  bool interleaves_;
};

void applyToLanes(Emitter& emitter, const Call& call, Task& task) {
  Source& source = emitter.source();
  if (task.elements.empty()) return;
  const LaneArray array(emitter, call.side, task);
  const auto callFor = [&](Count i, const Index& lane, const Line& line) {
    Element element = task.elements[i];
    element.value = array.read(i, lane);
    array.write(i, lane, called(emitter, call, element, line, {}));
  };
  const auto forWholeVector = [&] {
    for (Count i = 0; i < std::ssize(task.elements); ++i) {
      forEach(source, emitter.lanes(), [&](const Index& lane) {
        Line line = emitter.lineInLane(task.at, lane);
        line.exists = {};
        callFor(i, lane, line);
      });
    }
  };
  const auto forSomeLanes = [&] {
    forEach(source, emitter.lanes(), [&](const Index& lane) {
      for (Count i = 0; i < std::ssize(task.elements); ++i)
        callFor(i, lane, emitter.lineInLane(task.at, lane));
    });
  };
  branch(source, task.lines.back().exists, forWholeVector, forSomeLanes);
  source.flush();
  for (Count i = 0; i < std::ssize(task.elements); ++i) task.elements[i].value = array.result(i);
}

}  // namespace

void applyWeights(Emitter& emitter, const Weigh& weigh, Task& task) {
  const Line& first = task.lines.front();
  const auto placeOf = [&](const Line& line) {
    return std::pair(line.position(weigh.along), line.sum(&Axis::residue));
  };
  const auto start = placeOf(first);
  const bool isShared = std::all_of(task.lines.begin(), task.lines.end(), [&](const Line& line) {
    const auto [position, residue] = placeOf(line);
    return (position - start.first).constant() == 0 && (residue - start.second).constant() == 0;
  });
  const bool isInRange = task.clamped || (start.first.constant() && start.second.constant());
  for (Element& element : task.elements) {
    std::vector<Real> re;
    std::vector<Real> im;
    for (const Line& line : std::span(task.lines).first(isShared ? 1 : task.lines.size())) {
      const Complex weights = weightsOf(emitter, weigh, element, line,
                                        isShared && isInRange ? Condition() : line.exists);
      re.push_back(weights.re);
      im.push_back(weights.im);
    }
    const auto joined = [&](const std::vector<Real>& lanes) {
      return isShared ? lanes.front() : gatherLanes(emitter.source(), lanes, emitter.laneOrder());
    };
    element.value = {element.value.re * joined(re), element.value.im * joined(im)};
  }
}

void applyCallback(Emitter& emitter, const Call& call, Task& task) {
  if (emitter.lanes() > 1) return applyToLanes(emitter, call, task);
  // The task's own line may stand for another, and the callback must not see that one twice.
  const Line line = emitter.line(task.at.back());
  for (Element& element : task.elements)
    element.value = called(emitter, call, element, line, task.active);
}

}  // namespace clfft
