#include "codegen/view.hpp"

#include "codegen/callbacks.hpp"

namespace clfft {
namespace {

/// The element's offset in the units of the view's strides.
Index elementOffset(const Pass& pass, Side side, const Coordinates& at, const Line& line) {
  Index offset = side == Side::In ? line.in : line.out;
  for (std::size_t axis = 0; axis < pass.tile.size(); ++axis) {
    offset = offset + at[axis] * pass.tile[axis].stride(side);
  }
  return offset;
}

std::vector<PartAddress> addressesAt(Emitter& emitter, Side side, const Index& offset) {
  const View& view = emitter.pass().view(side);
  const std::vector<std::string> pointers = emitter.dataPointers(side);
  if (view.storage == Storage::Planar) return {{pointers[0], offset}, {pointers[1], offset}};
  if (view.storage == Storage::Interleaved) {
    return {{pointers[0], offset * 2}, {pointers[0], offset * 2 + 1}};
  }
  if (view.pairStride) return {{pointers[0], offset}, {pointers[0], offset + *view.pairStride}};
  return {{pointers[0], offset}};
}

/// The element as one `clfft_complex` in memory, if its parts are adjacent and aligned.
std::optional<std::string> wholeElement(Emitter& emitter, Side side, const Index& offset) {
  const View& view = emitter.pass().view(side);
  const Index scalars = offset * scalarsPerStride(view.storage);
  if (!hasAdjacentParts(view) || !scalars.isMultipleOf(2)) return std::nullopt;
  return (scalars / 2)
      .subscript(concat("((__global clfft_complex*)", emitter.dataPointers(side).front(), ")"));
}

/// An element's offset once the view's fold, if any, is applied.
struct Folded {
  Index offset;
  Index bin;
  Condition direct;  ///< false where the conjugate of the mirror image stands for the element
};

Folded fold(Emitter& emitter, Side side, const Coordinates& at, const Line& line) {
  const Index offset = elementOffset(emitter.pass(), side, at, line);
  const auto& fold = emitter.pass().view(side).fold;
  if (!fold) return {offset, 0, {}};
  const Index bin = emitter.position(at, line) * fold->period + line.residue;
  const Condition direct = less(bin, hermitianLength(fold->length));
  const Index mirrored = offset + (Index(fold->length) - bin * 2) * fold->stride;
  return {select(direct, offset, mirrored, emitter.source()), bin, direct};
}

Complex loadAt(Emitter& emitter, const Index& offset, const Condition& wanted) {
  Source& source = emitter.source();
  if (emitter.pass().source.callback) return loadByCallback(emitter, offset, wanted);
  if (const auto whole = wholeElement(emitter, Side::In, offset)) {
    return loadComplex(source, *whole, wanted);
  }
  std::vector<Real> parts;
  for (const PartAddress& part : addressesAt(emitter, Side::In, offset)) {
    parts.push_back(loadReal(source, part.offset.subscript(part.pointer), wanted));
  }
  parts.resize(2);
  return {parts[0], parts[1]};
}

void storeAt(Emitter& emitter, const Index& offset, const Condition& wanted, const Complex& value) {
  Source& source = emitter.source();
  if (emitter.pass().sink.callback) return storeByCallback(emitter, offset, wanted, value);
  if (const auto whole = wholeElement(emitter, Side::Out, offset)) {
    return runIf(source, wanted, concat(*whole, " = ", packed(value, source), ";"));
  }
  const Real* part = &value.re;
  for (const PartAddress& address : addressesAt(emitter, Side::Out, offset)) {
    runIf(source, wanted,
          concat(address.offset.subscript(address.pointer), " = ", part->text(source), ";"));
    part = &value.im;
  }
}

}  // namespace

void openViews(Emitter& emitter) {
  for (const Side side : {Side::In, Side::Out}) {
    if (emitter.pass().view(side).callback) continue;
    const Argument offset = side == Side::In ? Argument::SourceOffset : Argument::SinkOffset;
    for (const std::string& pointer : emitter.dataPointers(side)) {
      emitter.source().effect(concat(pointer, " += ", emitter.use(offset), ";"));
    }
  }
  emitter.source().flush();
}

std::vector<PartAddress> partAddresses(Emitter& emitter, Side side, const Coordinates& at,
                                       const Line& line) {
  return addressesAt(emitter, side, elementOffset(emitter.pass(), side, at, line));
}

bool hasAdjacentParts(const View& view) {
  return view.storage == Storage::Interleaved || view.pairStride == 1;
}

Condition withinLimit(Emitter& emitter, Side side, const Coordinates& at, const Line& line) {
  const auto& limit = emitter.pass().view(side).limit;
  return limit ? less(emitter.position(at, line), *limit) : Condition();
}

Complex loadElement(Emitter& emitter, const Coordinates& at, const Line& line,
                    const Condition& wanted) {
  const Condition needed = wanted && withinLimit(emitter, Side::In, at, line);
  if (needed.never()) return {};
  const Folded folded = fold(emitter, Side::In, at, line);
  Complex value = loadAt(emitter, folded.offset, needed);
  if (const auto& fold = emitter.pass().source.fold) {
    Source& source = emitter.source();
    const Condition complexBin = differs(folded.bin, 0) && differs(folded.bin * 2, fold->length);
    value.im = select(complexBin, select(folded.direct, value.im, -value.im, source), {}, source);
  }
  return value;
}

void storeElement(Emitter& emitter, const Coordinates& at, const Line& line,
                  const Condition& wanted, const Complex& value) {
  Condition needed = wanted && withinLimit(emitter, Side::Out, at, line);
  if (needed.never()) return;
  const Folded folded = fold(emitter, Side::Out, at, line);
  if (const auto& fold = emitter.pass().sink.fold) {
    // A residue that is its own mirror image holds both bins of each pair; one store is enough.
    needed = needed && (folded.direct ||
                        (differs(line.residue, 0) && differs(line.residue * 2, fold->period)));
  }
  storeAt(emitter, folded.offset, needed,
          {value.re, select(folded.direct, value.im, -value.im, emitter.source())});
}

void loadUnit(Emitter& emitter, Unit& unit, const Condition& wanted) {
  for (auto& [place, value] : unit.elements) {
    value = loadElement(emitter, place.at, unit.lines.front(), wanted && place.used);
  }
}

void storeUnit(Emitter& emitter, const Unit& unit) {
  const Line& line = unit.lines.front();
  for (const auto& [place, value] : unit.elements) {
    storeElement(emitter, place.at, line, unit.active && line.exists && place.used, value);
  }
  emitter.source().flush();
}

}  // namespace clfft
