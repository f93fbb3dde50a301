#include "codegen/steps/stored_values.hpp"

#include <algorithm>

#include "codegen/memory/callbacks.hpp"
#include "codegen/memory/lanes.hpp"
#include "codegen/memory/locations.hpp"

namespace clfft {
namespace {

/// A number in memory that is all of an element, or one part of it.
struct StoredValue {
  Part part = Part::Whole;
  SelectedLocation location;  ///< with the stored index
};

std::vector<StoredValue> storedValues(Emitter& emitter, Side side, const Element& element,
                                      const Line& line) {
  const View& view = emitter.pass().view(side);
  std::vector<StoredValue> values;
  for (const Part part : partsFor(view)) {
    SelectedLocation location =
        selectLocation(emitter, side, element.at, line, part, &Location::stored);
    location.applies = element.used && location.applies;
    if (part != Part::Whole || view.format.layout != Layout::Real) {
      values.push_back({part, location});
      continue;
    }
    values.push_back({Part::Re, location});
    location.index = location.index + 1;
    if (view.format.pairStride) values.push_back({Part::Im, location});
  }
  return values;
}

/// The weights of an element's real and imaginary part, in one line. Where there is none, it is 0.
Complex weightsOf(Emitter& emitter, const Weigh& weigh, const Element& element, const Line& line,
                  const Condition& lineExists) {
  Complex weights;
  for (const auto& [part, location] : storedValues(emitter, weigh.side, element, line)) {
    const Address address{splice(emitter.use(BufferRole{Buffer::Weights})),
                          location.index + weigh.first};
    const Real weight = loadScalar(emitter.source(), address, lineExists && location.applies);
    if (part != Part::Im) weights.re = weight;
    // A lone real number may be the magnitude of both parts.
    if (part != Part::Re || !emitter.pass().view(weigh.side).splitsParts()) weights.im = weight;
  }
  return weights;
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
  const Index others = line.ordinal + emitter.withinTile(element.at, &Axis::ordinal);
  const Count weight = emitter.pass().view(call.side).map.value().ordinal;
  Complex result;
  for (const auto& [part, location] : storedValues(emitter, call.side, element, line)) {
    const Condition needed = wanted && line.exists && location.applies;
    if (needed.never()) continue;
    const Complex stored = location.withSigns(source, given);
    const auto callWith = [&, index = location.index](const Code& value) {
      return indexedCall(emitter, call, others + index * weight, value);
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
  const bool isShared = std::all_of(task.lines.begin(), task.lines.end(), [&](const Line& line) {
    return (line.position - first.position).constant() == 0 &&
           (line.residue - first.residue).constant() == 0;
  });
  const bool isInRange = task.clamped || (first.position.constant() && first.residue.constant());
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
