#include "codegen/memory/locations.hpp"

#include <algorithm>
#include <cstdlib>

#include "codegen/steps/constants.hpp"

namespace clfft {
namespace {

/// The largest j of any element.
Count largestIndex(const Pass& pass, Side side, const IndexMap& map) {
  Count largest = 0;
  for (const Axis& axis : tileAxes(pass, side)) {
    if (axis.along == map.along)
      largest += (axis.length - 1) * axis.position * map.spread * map.period;
  }
  for (const Axis& loop : pass.loops) {
    if (loop.along == map.along)
      largest += (loop.length - 1) * (loop.position * map.period + loop.residue);
  }
  return largest;
}

/// A number of one of the view's maps.
Index numberOf(const Emitter& emitter, Side side, const IndexMap& map, PassNumber::What what,
               std::size_t part = 0) {
  const auto index = static_cast<std::size_t>(&map - emitter.pass().view(side).maps.data());
  return emitter.number({what, index, side, part});
}

/// How much further on the line's mirror image lies than the line itself, in the source.
Index shiftToImage(const Emitter& emitter, const IndexMap& map, const Line& line) {
  using enum PassNumber::What;
  Source& source = emitter.source();
  const Index start = line.in - line.position() * numberOf(emitter, Side::In, map, MapStride);
  Index shift;
  for (std::size_t i = 0; i < map.mirroredAxes.size(); ++i) {
    const Index length = numberOf(emitter, Side::In, map, MirroredLength, i);
    const Index stride = numberOf(emitter, Side::In, map, MirroredStride, i);
    const Index k = start.divide(stride, source).quotient.divide(length, source).remainder;
    shift = shift + ((length - k).divide(length, source).remainder - k) * stride;
  }
  return shift;
}

/// The locations of a fold along one axis, as those of a fold along several.
std::vector<Location> withMirroredAxes(const Emitter& emitter, std::vector<Location> locations,
                                       const IndexMap& map, const Line& line,
                                       const Condition& isInnerBin) {
  const Index shift = shiftToImage(emitter, map, line);
  for (Location& mirrored : std::span(locations).subspan(1))
    mirrored.offset = mirrored.offset + shift;
  const Condition takesImage = !isInnerBin && less(line.in + shift, line.in);
  const Location own = locations.front();
  locations.front().applies = own.applies && !takesImage;
  locations.push_back({own.applies && takesImage, own.offset + shift, false, true, own.stored});
  return locations;
}

/// What one map does: a location for each of the part's segments, moved on from `start`.
std::vector<Location> locationsIn(const IndexMap& map, const Location& start, Emitter& emitter,
                                  Side side, const Coordinates& at, const Line& line, Part part) {
  const Index plain = emitter.mapIndex(map, at, line);
  const Index j = map.order ? lookUpPower(emitter, *map.order, plain) : plain;
  const Count largest = largestIndex(emitter.pass(), side, map);
  std::vector<Location> locations;
  for (std::size_t i = 0; i < map.segments.size(); ++i) {
    using enum PassNumber::What;
    const Segment& segment = map.segments[i];
    if (segment.part != part) continue;
    const Index begin = numberOf(emitter, side, map, Begin, i);
    // No element that is loaded or stored has a j below 0 or above the largest.
    Condition applies = segment.begin > 0 ? !less(j, begin) : Condition();
    if (map.bound || segment.end <= largest)
      applies = applies && less(j, numberOf(emitter, side, map, End, i));
    // If bins j and N - j have the same residue, both are computed. Storing the lower one is
    // enough.
    if (side == Side::Out && map.foldedLength != 0 && !map.bound &&
        segment.begin >= hermitianLength(map.foldedLength)) {
      const Index residue = line.sum(&Axis::residue);
      applies = applies && differs(residue, 0) && differs(residue * 2, map.period);
    }
    const Index stored = (j - begin) * segment.step + numberOf(emitter, side, map, First, i);
    locations.push_back(
        {.applies = applies && start.applies,
         .offset = start.offset + (stored - plain) * numberOf(emitter, side, map, MapStride),
         .negated = segment.negated,
         .conjugated = segment.conjugated,
         .stored = stored});
  }
  if (map.mirroredAxes.empty()) return locations;
  return withMirroredAxes(emitter, std::move(locations), map, line,
                          isInnerBin(emitter, side, at, line));
}

/// An Index takes what it selects to be positive. `isSigned` says that it may not be.
SelectedLocation selectAmong(std::vector<Location> locations, Index Location::*wanted,
                             bool isSigned, Source& source) {
  std::erase_if(locations, [](const Location& each) { return each.applies.never(); });
  SelectedLocation selected;
  for (const Location& each : locations) {
    const Index& own = each.*wanted;
    if (selected.applies.never() || each.applies.always()) {
      selected.index = own;
    } else if (isSigned) {
      selected.index = Index::computed(
          source, splice(each.applies.code(), " ? ", own.code(), " : ", selected.index.code()));
    } else {
      selected.index = select(each.applies, own, selected.index, source);
    }
    selected.applies = selected.applies || each.applies;
  }
  // Where none applies the value is zero or is dropped, so a sign that all of them share is known.
  const auto where = [&](const auto& test) {
    if (std::all_of(locations.begin(), locations.end(), test)) return Condition();
    Condition any = Condition::known(false);
    for (const Location& each : locations) any = test(each) ? any || each.applies : any;
    return any;
  };
  selected.negatesRe = where([](const Location& each) { return each.negated; });
  selected.negatesIm = where([](const Location& each) { return each.negated != each.conjugated; });
  return selected;
}

}  // namespace

std::vector<Part> partsFor(const View& view) {
  return view.splitsParts() ? std::vector{Part::Re, Part::Im} : std::vector{Part::Whole};
}

Index plainOffset(const Emitter& emitter, Side side, const Coordinates& at, const Line& line) {
  return side == Side::In ? line.in + emitter.withinTile(at, PassNumber::What::In)
                          : line.out + emitter.withinTile(at, PassNumber::What::Out);
}

Location locationWithout(const IndexMap* map, Emitter& emitter, Side side, const Coordinates& at,
                         const Line& line) {
  Location location{.offset = plainOffset(emitter, side, at, line)};
  for (const IndexMap& other : emitter.pass().view(side).maps) {
    if (&other == map) continue;
    const SelectedLocation stored =
        selectStoredIndex(emitter, side, at, line, Part::Whole, other.along);
    location.applies = location.applies && stored.applies;
    location.offset =
        location.offset + (stored.index - emitter.mapIndex(other, at, line)) *
                              numberOf(emitter, side, other, PassNumber::What::MapStride);
  }
  return location;
}

std::vector<Location> locationsOf(Emitter& emitter, Side side, const Coordinates& at,
                                  const Line& line, Part part) {
  const std::vector<IndexMap>& maps = emitter.pass().view(side).maps;
  if (maps.empty()) return {{.offset = plainOffset(emitter, side, at, line)}};
  const Location start = locationWithout(&maps.front(), emitter, side, at, line);
  return locationsIn(maps.front(), start, emitter, side, at, line, part);
}

SelectedLocation selectLocation(Emitter& emitter, Side side, const Coordinates& at,
                                const Line& line, Part part) {
  return selectAmong(locationsOf(emitter, side, at, line, part), &Location::offset,
                     reverses(emitter.pass(), side), emitter.source());
}

SelectedLocation selectStoredIndex(Emitter& emitter, Side side, const Coordinates& at,
                                   const Line& line, Part part, std::size_t along) {
  const View& view = emitter.pass().view(side);
  const IndexMap* const map = view.mapAlong(along);
  if (map != nullptr && map->segments.front().part != Part::Whole) {
    return selectAmong(locationsIn(*map, {}, emitter, side, at, line, part), &Location::stored,
                       false, emitter.source());
  }
  const std::optional<Pairs>& pairs = view.format.pairs;
  const bool isPaired = pairs && pairs->along == along;
  const Condition never = Condition::known(false);
  SelectedLocation whole =
      map == nullptr
          ? SelectedLocation{{}, emitter.position(at, line, along, isPaired ? 2 : 1), never, never}
          : selectAmong(locationsIn(*map, {}, emitter, side, at, line, Part::Whole),
                        &Location::stored, false, emitter.source());
  if (isPaired && part == Part::Im) whole.index = whole.index + pairs->position;
  return whole;
}

Condition isInnerBin(const Emitter& emitter, Side side, const Coordinates& at, const Line& line) {
  const std::vector<IndexMap>& maps = emitter.pass().view(side).maps;
  if (maps.empty() || !maps.front().zeroesImaginary) return {};
  const Index bin = emitter.mapIndex(maps.front(), at, line);
  return differs(bin, 0) &&
         differs(bin * 2, emitter.number({PassNumber::What::FoldedLength, 0, side}));
}

Condition hasImaginaryPart(const Emitter& emitter, Side side, const Coordinates& at,
                           const Line& line) {
  const std::vector<IndexMap>& maps = emitter.pass().view(side).maps;
  Condition inner = isInnerBin(emitter, side, at, line);
  if (maps.empty() || maps.front().mirroredAxes.empty()) return inner;
  return inner || differs(line.in + shiftToImage(emitter, maps.front(), line), line.in);
}

std::vector<Preimage> preimagesOf(const IndexMap& map, const Index& stored) {
  std::vector<Preimage> preimages;
  for (const Segment& segment : map.segments) {
    // Coordinate c of the tile has j = spread * c. So if the segment's first coordinate c0 is
    // stored at s0, then c0 + n is stored at s0 + n * spread * step.
    const Count distance = map.spread * std::abs(segment.step);
    const auto [quotient, remainder] = stored.divide(distance);
    const Count c0 = ceilDiv(std::max<Count>(segment.begin, 0), map.spread);
    const Count s0 = segment.first + (c0 * map.spread - segment.begin) * segment.step;
    if (c0 * map.spread >= segment.end) continue;
    // A whole pair of samples is two stored elements.
    const Count samples = segment.part == Part::Whole ? map.spread : 1;
    for (Count sample = 0; sample < samples; ++sample) {
      const Count start = s0 + sample;
      const Condition applies = !differs(remainder, start % distance) &&
                                within(stored, segment.lowest(), segment.highest() + 1);
      if (applies.never()) continue;
      preimages.push_back(
          {.applies = applies,
           .coordinate = (quotient - start / distance) * (segment.step > 0 ? 1 : -1) + c0,
           .part = segment.part == Part::Im ? 1 : sample,
           .negated = segment.negated});
    }
  }
  return preimages;
}

}  // namespace clfft
