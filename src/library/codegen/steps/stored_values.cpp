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

/// A loop over the lanes keeps the code as short as on a GPU, and compilers can vectorise it.
void applyToLanes(Emitter& emitter, const Call& call, Task& task) {
  Source& source = emitter.source();
  std::vector<Value> vectors;
  for (const Element& element : task.elements) {
    for (const Real& part : {element.value.re, element.value.im}) {
      vectors.push_back(source.declare(typeName(Width::Lanes)));
      source.effect(splice(vectors.back(), " = ", part.code(source, Width::Lanes), ";"));
    }
  }
  for (std::size_t i = 0; i < task.elements.size(); ++i) {
    Element& element = task.elements[i];
    forEach(source, emitter.lanes(), [&](const Index& lane) {
      const auto scalar = [&](std::size_t part) {
        return lane.subscript(splice("((clfft_real*)&", vectors[2 * i + part], ")"));
      };
      element.value = {loadReal(source, scalar(0)), loadReal(source, scalar(1))};
      const Line line = emitter.lineInLane(task.at, lane);
      const Complex result = called(emitter, call, element, line, {});
      source.effect(splice(scalar(0), " = ", result.re.code(source), ";"));
      source.effect(splice(scalar(1), " = ", result.im.code(source), ";"));
    });
    element.value = {{source, vectors[2 * i], Width::Lanes},
                     {source, vectors[2 * i + 1], Width::Lanes}};
  }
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
