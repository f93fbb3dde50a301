#include "codegen/memory/elements.hpp"

#include <algorithm>

#include "codegen/memory/callbacks.hpp"

namespace clfft {
namespace {

/// The value without an imaginary part that the map zeroes. A step that comes between
/// memory and that rule applies it itself.
Complex zeroedIfReal(Emitter& emitter, Side side, const Coordinates& at, const Line& line,
                     const Complex& value) {
  if (changesStoredValues(emitter.pass(), side)) return value;
  return {value.re,
          select(hasImaginaryPart(emitter, side, at, line), value.im, {}, emitter.source())};
}

bool movesAsPair(const Emitter& emitter, Side side, const Address& first) {
  const View& view = emitter.pass().view(side);
  return first.offset.isMultipleOf(2) &&
         (emitter.startsEven(side) || (view.hasAdjacentParts() && !view.mayStartOdd));
}

/// Calls `move` for what the view finds in memory separately, with its location.
void forEachPart(Emitter& emitter, Side side, const Coordinates& at, const Line& line,
                 const std::function<void(Part, const SelectedLocation&)>& move) {
  const View& view = emitter.pass().view(side);
  if (emitter.startsEven(side) && view.mayEndWithinPair())
    return move(Part::Whole, selectLocation(emitter, side, at, line, Part::Re));
  for (const Part part : partsFor(view)) move(part, selectLocation(emitter, side, at, line, part));
}

Complex loadAt(Emitter& emitter, const Index& offset, Part part, const Condition& wanted) {
  Source& source = emitter.source();
  const View& view = emitter.pass().source;
  if (view.format.accessor && view.format.layout != Layout::Real) {
    return loadComplex(source, callbackCall(emitter, Side::In, offset), wanted);
  }
  const std::vector<Address> addresses = addressesAt(emitter, Side::In, offset, part);
  if (!view.format.accessor && movesAsPair(emitter, Side::In, addresses.front())) {
    return loadPair(source, addresses.front(), wanted);
  }
  std::vector<Real> parts;
  for (const Address& address : addresses) {
    parts.push_back(view.format.accessor
                        ? loadReal(source, callbackCall(emitter, Side::In, address.offset), wanted)
                        : loadScalar(source, address, wanted));
  }
  parts.resize(2);
  return part == Part::Im ? Complex{{}, parts[0]} : Complex{parts[0], parts[1]};
}

void storeAt(Emitter& emitter, const Index& offset, Part part, const Condition& wanted,
             const Complex& value) {
  Source& source = emitter.source();
  const View& view = emitter.pass().sink;
  if (view.format.accessor && view.format.layout != Layout::Real) {
    const Code values = view.format.layout == Layout::Planar
                            ? splice(value.re.code(source), ", ", value.im.code(source))
                            : packed(value, source);
    return runIf(source, wanted, splice(callbackCall(emitter, Side::Out, offset, values), ";"));
  }
  const std::vector<Address> addresses = addressesAt(emitter, Side::Out, offset, part);
  if (!view.format.accessor && movesAsPair(emitter, Side::Out, addresses.front())) {
    return storePair(source, addresses.front(), value, wanted);
  }
  const Real* next = part == Part::Im ? &value.im : &value.re;
  for (const Address& address : addresses) {
    if (view.format.layout == Layout::Real) {
      storeSample(emitter, address.offset, wanted, *next);
    } else {
      storeScalar(source, address, *next, wanted);
    }
    next = &value.im;
  }
}

/// The element of column 0 at this offset. See PackedEdges.
Complex loadEdges(Emitter& emitter, const Index& offset, const Condition& wanted) {
  const PackedEdges& edges = emitter.pass().source.edges.value();
  Index image = offset;
  for (const auto& [length, stride] : edges.axes) {
    const Index k = offset / stride % length;
    image = image + (select(differs(k, 0), Index(length) - k, 0, emitter.source()) - k) * stride;
  }
  const auto hermitianPart = [&](Count bin) {
    const Real half(0.5L);
    const Complex own = loadAt(emitter, offset + bin, Part::Whole, wanted);
    return multiplyAdd(conjugate(loadAt(emitter, image + bin, Part::Whole, wanted)), half,
                       own * half);
  };
  const Complex first = hermitianPart(0);
  const Complex middle = timesI(hermitianPart(edges.middle));
  return edges.negatesMiddle ? first - middle : first + middle;
}

/// One branch serves all elements, so that neither way waits for one load before it starts the
/// next.
void loadPacked(Emitter& emitter, std::span<Element> elements, const Line& line,
                const Condition& wanted) {
  Source& source = emitter.source();
  std::vector<Value> variables;
  while (variables.size() < elements.size()) variables.push_back(source.declare("clfft_complex"));
  const auto loadAll = [&](bool isEdge) {
    for (std::size_t i = 0; i < elements.size(); ++i) {
      const Index offset = plainOffset(emitter, Side::In, elements[i].at, line);
      const Condition needed = wanted && elements[i].used;
      Complex value;
      if (!needed.never()) {
        value = isEdge ? loadEdges(emitter, offset, needed)
                       : loadAt(emitter, offset, Part::Whole, needed);
      }
      source.effect(splice(variables[i], " = ", packed(value, source), ";"));
    }
  };
  branch(
      source, isBesideEdges(emitter, Side::In, line), [&] { loadAll(false); },
      [&] { loadAll(true); });
  source.flush();
  for (std::size_t i = 0; i < elements.size(); ++i)
    elements[i].value = partsOf(source, variables[i]);
}

}  // namespace

Condition isBesideEdges(const Emitter& emitter, Side side, const Line& line) {
  const std::optional<PackedEdges>& edges = emitter.pass().view(side).edges;
  return edges ? differs(line.in % edges->pitch, 0) : Condition();
}

void openViews(Emitter& emitter) {
  for (const Side side : {Side::In, Side::Out}) {
    const std::vector<Code> pointers = emitter.dataPointers(side);
    const std::vector<Code> buffers = emitter.buffers(side);
    for (std::size_t plane = 0; plane < buffers.size(); ++plane) {
      emitter.source().effect(splice(pointerType(emitter.pass().view(side)), " const ",
                                     pointers[plane], " = ", buffers[plane], " + ",
                                     emitter.dataOffset(side), ";"));
    }
  }
  emitter.source().flush();
}

std::vector<Address> addressesAt(Emitter& emitter, Side side, const Index& offset, Part part) {
  const View& view = emitter.pass().view(side);
  const std::vector<Code> pointers = emitter.dataPointers(side);
  const Address first{pointers.front(),
                      offset * scalarsPerStride(view.format.layout),
                      view.format.encoding,
                      emitter.streams(side),
                      side == Side::Out && emitter.keepsSink(),
                      side == Side::Out ? emitter.adds() : Condition::known(false)};
  if (view.format.layout == Layout::Planar)
    return {first, {pointers.back(), offset, first.encoding, first.streamed}};
  if (view.format.layout == Layout::Interleaved) return {first, first + 1};
  if (view.format.pairs && part == Part::Whole) return {first, first + view.format.pairs->stride};
  return {first};
}

Condition startsEven(Emitter& emitter, Side side) {
  const Pass& pass = emitter.pass();
  const View& view = pass.view(side);
  if (view.format.accessor || !(view.hasAdjacentParts() || view.mayEndWithinPair()))
    return Condition::known(false);
  Code numbers;  // that must all be even
  const auto require = [&](const Value& number) {
    append(numbers, splice(numbers.text.empty() ? "" : " | ", number));
  };
  if (view.mayStartOdd) require(emitter.dataOffset(side));
  for (std::size_t i = 0; i < pass.loops.size() && view.format.layout == Layout::Real; ++i) {
    const PassNumber stride = PassNumber::stride(pass.tile.size() + i, side);
    if (pass.isOpen(stride)) {
      require(emitter.use(stride));
    } else if (pass.loops[i].stride(side) % 2 != 0) {
      return Condition::known(false);
    }
  }
  for (const auto what : {PassNumber::What::Begin, PassNumber::What::End}) {
    const PassNumber edge{what, 0, side};
    if (view.mayEndWithinPair() && pass.isOpen(edge)) require(emitter.use(edge));
  }
  if (numbers.text.empty()) return Condition::known(false);
  return Condition(splice("(", numbers, ") % 2 == 0"));
}

Complex loadElement(Emitter& emitter, const Coordinates& at, const Line& line,
                    const Condition& wanted) {
  if (emitter.pass().source.edges) {
    Element element{at};
    loadPacked(emitter, {&element, 1}, line, wanted);
    return element.value;
  }
  Source& source = emitter.source();
  Complex value;
  forEachPart(emitter, Side::In, at, line, [&](Part part, const SelectedLocation& location) {
    const Condition needed = wanted && location.applies;
    if (needed.never()) return;
    value = value + location.withSigns(source, loadAt(emitter, location.index, part, needed));
  });
  return zeroedIfReal(emitter, Side::In, at, line, value);
}

void storeElement(Emitter& emitter, const Coordinates& at, const Line& line,
                  const Condition& wanted, const Complex& value) {
  Source& source = emitter.source();
  const Complex stored = zeroedIfReal(emitter, Side::Out, at, line, value);
  forEachPart(emitter, Side::Out, at, line, [&](Part part, const SelectedLocation& location) {
    const Condition needed = wanted && location.applies;
    if (!needed.never())
      storeAt(emitter, location.index, part, needed, location.withSigns(source, stored));
  });
}

void storeSample(Emitter& emitter, const Index& offset, const Condition& wanted,
                 const Real& value) {
  Source& source = emitter.source();
  if (emitter.pass().sink.format.accessor) {
    return runIf(source, wanted,
                 splice(callbackCall(emitter, Side::Out, offset, value.code(source)), ";"));
  }
  storeScalar(source, addressesAt(emitter, Side::Out, offset, Part::Re).front(), value, wanted);
}

void loadTask(Emitter& emitter, Task& task, const Condition& wanted) {
  if (emitter.pass().source.edges)
    return loadPacked(emitter, task.elements, task.lines.front(), wanted);
  for (auto& [at, used, value] : task.elements) {
    value = loadElement(emitter, at, task.lines.front(), wanted && used);
  }
}

void storeTask(Emitter& emitter, const Task& task) {
  const Line& line = task.lines.front();
  for (const auto& [at, used, value] : task.elements) {
    storeElement(emitter, at, line, task.active && line.exists && used, value);
  }
  emitter.source().flush();
}

}  // namespace clfft
