#include "planning/addresses.hpp"

#include <array>

namespace clfft::test {
namespace {

constexpr std::size_t kMostAxes = 32;

/// Where an element, or a part of one, has got to.
struct Place {
  Count offset = 0;
  Part part = Part::Whole;
};

/// The segments take `n` for element `j`.
std::vector<Place> through(const IndexMap& map, Count j, Count n,
                           const std::vector<Place>& places) {
  std::vector<Place> moved;
  for (const auto& [offset, part] : places) {
    for (const Segment& segment : map.segments) {
      if (n < segment.begin || n >= segment.end) continue;
      const Count stored = segment.first + segment.step * (n - segment.begin);
      moved.push_back(
          {offset + (stored - j) * map.stride, part == Part::Whole ? segment.part : part});
    }
  }
  return moved;
}

}  // namespace

void forEachSum(std::span<const Axis> axes, const SumVisitor& visit) {
  for (Count number = 0; number < elementCount(axes); ++number) {
    Axis sum;
    std::array<Count, kMostAxes> positions{};
    Count rest = number;
    for (const Axis& axis : axes) {
      const Count index = rest % axis.length;
      for (const auto weight : {&Axis::in, &Axis::out, &Axis::position, &Axis::column,
                                &Axis::residue, &Axis::filter, &Axis::ordinal})
        sum.*weight += index * axis.*weight;
      positions.at(axis.along) += index * axis.position;
      rest /= axis.length;
    }
    visit(number, sum, positions);
  }
}

void forEachScalar(const Pass& pass, Side side, const std::function<void(Count, Count)>& visit) {
  const View& view = pass.view(side);
  const std::vector<Axis> tile = tileAxes(pass, side);
  const std::optional<Powers> powers = view.maps.empty() ? std::nullopt : view.maps.front().order;
  const std::vector<Count> order = powers ? powers->entries() : std::vector<Count>();
  forEachSum(pass.loops, [&](Count number, const Axis& line, std::span<const Count> ofLine) {
    forEachSum(tile, [&](Count, const Axis& element, std::span<const Count> inTile) {
      std::vector<Place> places{{line.stride(side) + element.stride(side)}};
      for (const IndexMap& map : view.maps) {
        const Count position = ofLine[map.along] + map.spread * inTile[map.along];
        const Count j = map.period * position + line.residue;
        // A fold stores a bin's mirror image only if no other line computes that.
        const bool isSpare = side == Side::Out && map.foldedLength != 0 &&
                             2 * j > map.foldedLength && 2 * line.residue % map.period == 0;
        places =
            isSpare ? std::vector<Place>() : through(map, j, map.order ? order.at(j) : j, places);
      }
      for (const auto& [offset, part] : places) {
        const Count first = view.offset + offset * scalarsPerStride(view.format.layout);
        visit(number, first);
        if (view.format.layout == Layout::Interleaved) visit(number, first + 1);
        if (view.format.pairs && part == Part::Whole)
          visit(number, first + view.format.pairs->stride);
      }
    });
  });
}

}  // namespace clfft::test
