#include "codegen/cpu/local_tile.hpp"

#include <algorithm>

#include "codegen/steps/constants.hpp"

namespace clfft {
namespace {

/// The first digit above those that count to `count`. One that reaches beyond it is split there.
Digits::iterator above(Digits& digits, Count count) {
  auto digit = digits.begin();
  for (; count > 1 && digit->length <= count; ++digit) count /= digit->length;
  if (count == 1) return digit;
  const Digit upper{digit->length / count, digit->stride * count};
  digit->length = count;
  return digits.insert(digit + 1, upper);
}

/// The digits of a task's number, for a phase that does not follow those of the tile. Its
/// arithmetic then needs no division.
Digits digitsOfTasks(const Phase& phase, Count stride) {
  const Permute* gather = phase.permute(Permute::Direction::Gather);
  Count low = gather != nullptr ? gather->inner : 1;
  if (const auto* stage = std::get_if<Stage>(phase.opening())) low = stage->shortSpectrum();
  if (const auto* mirror = std::get_if<Mirror>(phase.opening()))
    low = hermitianLength(mirror->period);
  return {{low, stride}, {phase.tasks[phase.axis] / low, low * stride}};
}

/// Takes the stage's digit off the top of an axis's digits.
Digit takeLeading(Digits& digits, const Stage& stage) {
  // The axis may have room beyond the transform's length.
  Digit& top = digits.back();
  top.length = stage.length / stage.radix / indexCount(std::span(digits).first(digits.size() - 1));
  const Digit leading{stage.radix, top.stride * top.length};
  if (top.length == 1) digits.pop_back();
  return leading;
}

}  // namespace

LocalTile::LocalTile(Emitter& emitter, Code array, const TileRoom::Layout& layout)
    : emitter_(&emitter), array_(std::move(array)), start_(layout.start) {
  for (const Digits& digits : layout.dimensions) dimensions_.push_back({digits, digits});
}

LocalTile LocalTile::after(const Phase& phase) const {
  LocalTile next = *this;
  for (const Operation& operation : phase.operations) {
    if (const auto* mirror = std::get_if<Mirror>(&operation)) {
      // A half spectrum has one more bin than the digits can count.
      Dimension& along = next.dimensions_[mirror->axis];
      along.usesTable = mirror->form == Mirror::Form::Separate && along.digits != along.natural;
      along.hasImages = mirror->addsImages;
    }
    const auto* stage = std::get_if<Stage>(&operation);
    if (stage == nullptr) continue;
    // A stage takes the index's leading digit, and puts its result above those of earlier stages.
    Digits& digits = next.dimensions_[stage->axis].digits;
    const Digit moved = takeLeading(digits, *stage);
    digits.insert(above(digits, stage->done), moved);
  }
  return next;
}

LocalTile LocalTile::inRunsOf(std::size_t axis, Count run) const {
  return dimensions_[axis].digits.front().length % run == 0 ? *this : inAnyOrder(axis);
}

LocalTile LocalTile::inAnyOrder(std::size_t axis) const {
  LocalTile same = *this;
  Dimension& along = same.dimensions_[axis];
  along.usesTable = along.usesTable || along.digits.size() > 1;
  return same;
}

std::vector<DigitLoop> LocalTile::loopsOf(const Phase& phase) const {
  const Extents box = localBox(phase.tasks, *emitter_);
  const auto* stage = std::get_if<Stage>(phase.opening());
  std::vector<DigitLoop> loops;
  for (std::size_t dimension = 0; dimension < box.size(); ++dimension) {
    Digits digits = dimensions_[dimension].digits;
    if (!phase.worksInPlace() && dimension == phase.axis) {
      digits = digitsOfTasks(phase, dimensions_[dimension].natural.front().stride);
    } else if (stage != nullptr && dimension == stage->axis) {
      takeLeading(digits, *stage);
    } else if (indexCount(digits) != box[dimension]) {
      const auto finer = [](const Digit& a, const Digit& b) { return a.stride < b.stride; };
      digits = {{box[dimension], std::min_element(digits.begin(), digits.end(), finer)->stride}};
    }
    Count weight = 1;
    for (const auto& [length, stride] : digits) {
      if (length > 1) loops.push_back({dimension, length, stride, weight});
      weight *= length;
    }
  }
  std::sort(loops.begin(), loops.end(),
            [](const DigitLoop& a, const DigitLoop& b) { return a.stride > b.stride; });
  return loops;
}

Index LocalTile::placeAlong(const Dimension& dimension, const Index& coordinate,
                            const Condition& wanted) const {
  if (!dimension.usesTable) return placeOf(coordinate, dimension.digits);
  const Places places{dimension.digits, placeOf(indexCount(dimension.digits), dimension.natural),
                      dimension.hasImages ? dimension.natural : Digits()};
  return lookUpPlace(*emitter_, places, coordinate, wanted);
}

Index LocalTile::vectorIndex(const Coordinates& at, const Index& part,
                             const Condition& wanted) const {
  Index index = part + start_;
  for (std::size_t dimension = 0; dimension < at.size(); ++dimension)
    index = index + placeAlong(dimensions_[dimension], at[dimension], wanted);
  return index;
}

Code LocalTile::scalarSlot(const Coordinates& at, Count part, const Index& lane) const {
  return (vectorIndex(at, part) * emitter_->lanes() + lane)
      .subscript(splice("((__local clfft_real*)", array_, ")"));
}

Real LocalTile::readPart(const Coordinates& at, const Index& part, const Condition& wanted) const {
  return loadReal(emitter_->source(), vectorIndex(at, part, wanted).subscript(array_), wanted,
                  emitter_->width());
}

void LocalTile::writePart(const Coordinates& at, const Index& part, const Real& value,
                          const Condition& wanted) const {
  Source& source = emitter_->source();
  runIf(source, wanted,
        splice(vectorIndex(at, part, wanted).subscript(array_), " = ",
               value.code(source, emitter_->width()), ";"));
}

Complex LocalTile::read(const Coordinates& at, const Condition& wanted) const {
  return {readPart(at, 0, wanted), readPart(at, 1, wanted)};
}

void LocalTile::write(const Coordinates& at, const Complex& value, const Condition& wanted) const {
  writePart(at, 0, value.re, wanted);
  writePart(at, 1, value.im, wanted);
}

Complex LocalTile::readLane(const Coordinates& at, const Index& lane) const {
  Source& source = emitter_->source();
  return {loadReal(source, scalarSlot(at, 0, lane)), loadReal(source, scalarSlot(at, 1, lane))};
}

void LocalTile::writeLane(const Coordinates& at, const Index& lane, const Complex& value) const {
  Source& source = emitter_->source();
  source.effect(splice(scalarSlot(at, 0, lane), " = ", value.re.code(source), ";"));
  source.effect(splice(scalarSlot(at, 1, lane), " = ", value.im.code(source), ";"));
}

Extents localBox(const Extents& extents, const Emitter& emitter) {
  return withLines(extents, emitter.tiling().lines / emitter.lanes());
}

void forEachIn(Source& source, const Extents& box, std::span<const std::size_t> order,
               const std::function<void(const Coordinates&)>& body) {
  if (order.empty()) return body(Coordinates(box.size()));
  forEach(source, box[order.back()], [&](const Index& index) {
    forEachIn(source, box, order.first(order.size() - 1), [&](Coordinates at) {
      at[order.back()] = index;
      body(at);
    });
  });
}

}  // namespace clfft
