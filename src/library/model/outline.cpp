#include "model/outline.hpp"

#include <algorithm>

namespace clfft {
namespace {

using What = PassNumber::What;

/// Up to here a stride is that of neighbours: of numbers, or of pairs of them.
constexpr Count kDenseStride = 2;

template <class AnyPass>
auto& axisIn(AnyPass& pass, std::size_t axis) {
  return axis < pass.tile.size() ? pass.tile[axis] : pass.loops.at(axis - pass.tile.size());
}

template <class AnyPass>
auto& fieldIn(AnyPass& pass, PassNumber number) {
  const auto map = [&]() -> auto& {
    return (number.side == Side::In ? pass.source : pass.sink).maps.at(number.owner);
  };
  // clang-format off
  switch (number.what) {
    case What::Length:         return axisIn(pass, number.owner).length;
    case What::In:             return axisIn(pass, number.owner).in;
    case What::Out:            return axisIn(pass, number.owner).out;
    case What::Filter:         return axisIn(pass, number.owner).filter;
    case What::MapStride:      return map().stride;
    case What::FoldedLength:   return map().foldedLength;
    case What::Begin:          return map().segments.at(number.part).begin;
    case What::End:            return map().segments.at(number.part).end;
    case What::First:          return map().segments.at(number.part).first;
    case What::MirroredLength: return map().mirroredAxes.at(number.part).length;
    case What::MirroredStride: break;
  }
  // clang-format on
  return map().mirroredAxes.at(number.part).stride;
}

void openNumber(Pass& pass, PassNumber number, Count standIn) {
  Count& field = fieldIn(pass, number);
  field = field < 0 && number.what != What::End ? -standIn : standIn;
  pass.open.push_back(number);
}

/// Numbers up to 1 stay, since they say how the map works and fold away.
void openMap(Pass& pass, Side side, std::size_t index) {
  constexpr Count kAnyEnd = Count{1} << 12;
  const IndexMap map = pass.view(side).maps[index];
  const Count end = map.bound == kUnbounded ? kAnyEnd : map.bound.value();
  const auto openAboveOne = [&](What what, std::size_t part, Count standIn) {
    const PassNumber number{what, index, side, part};
    if (numberIn(pass, number) > 1) openNumber(pass, number, standIn);
  };
  for (std::size_t i = 0; i < map.segments.size(); ++i) {
    openNumber(pass, {What::End, index, side, i}, end);
    openAboveOne(What::Begin, i, end / 2);
    openAboveOne(What::First, i, end / 2);
  }
  openAboveOne(What::FoldedLength, 0, end);
  for (std::size_t i = 0; i < map.mirroredAxes.size(); ++i) {
    openAboveOne(What::MirroredLength, i, end);
    openAboveOne(What::MirroredStride, i, end);
  }
  if (pass.isQuick && std::abs(map.stride) > kDenseStride)
    openNumber(pass, {What::MapStride, index, side}, end);
}

/// A loop that is a factor of a transform belongs to its algorithm. Sections and copies have none.
void openLengths(Pass& pass) {
  // Odd, as most lengths fill no whole number of tiles. The last is plenty for any device.
  constexpr Count kInnerLength = 251;
  constexpr Count kPlentyOfPoints = Count{1} << 24;
  const bool hasOpenSections = pass.source.isSection && pass.source.hasOpenMap();
  const bool hasFactors = hasStep<Dft>(pass.steps) && !hasOpenSections;
  Count points = elementCount(pass.tile);
  for (std::size_t i = 0; i < pass.loops.size(); ++i) {
    const Axis& loop = pass.loops[i];
    const PassNumber length{What::Length, pass.tile.size() + i};
    const bool isFactor = hasFactors && loop.isTransformed();
    if (pass.isQuick && !isFactor) {
      const bool isLast = i + 1 == pass.loops.size();
      openNumber(pass, length, isLast ? (kPlentyOfPoints / points) | 3 : kInnerLength);
    } else if (hasOpenSections && loop.position != 0) {
      openNumber(pass, length, powerOfTwoFrom(loop.length));
    }
    points = saturatingProduct(points, loop.length);
  }
}

/// The tile's axes, and then the loops.
std::vector<Axis> axesOn(const Pass& pass, Side side) {
  std::vector<Axis> axes = tileAxes(pass, side);
  axes.insert(axes.end(), pass.loops.begin(), pass.loops.end());
  return axes;
}

/// Whether the last loop steps from item to item by a pitch that the transform does not imply.
bool hasFreePitch(const Pass& pass, Side side) {
  const View& view = pass.view(side);
  if (pass.loops.empty() || pass.inPlace || view.edges) return false;
  std::vector<Axis> inner = axesOn(pass, side);
  const Axis last = inner.back();
  inner.pop_back();
  const Count pitch = last.spacing(side);
  const auto isFiner = [&](const Axis& axis) {
    return view.isMapped(axis) ? std::abs(view.mapAlong(axis.along)->stride) < pitch
                               : axis.spacing(side) < pitch;
  };
  if (last.isPartOfLine() || pitch <= kDenseStride ||
      !std::all_of(inner.begin(), inner.end(), isFiner))
    return false;
  if (view.hasOpenMap()) return true;
  // One more is the second sample of a pair. Stores need a known pitch to stream whole cache lines.
  return side == Side::In && view.buffer != Buffer::Scratch && view.maps.empty() &&
         pitch > extent(inner, side) + (view.format.pairs ? view.format.pairs->stride : 0);
}

/// Whether an axis is, or is a factor of, a line whose neighbours are so in memory too.
bool isInDenseLine(const Pass& pass, Side side, std::size_t index) {
  const std::vector<Axis> axes = axesOn(pass, side);
  const auto isInLine = [&](std::size_t i) {
    return (i < pass.tile.size() || axes[i].isTransformed()) && axes[i].along == axes[index].along;
  };
  for (std::size_t i = 0; i < axes.size() && isInLine(index); ++i) {
    if (isInLine(i) && axes[i].length > 1 && axes[i].spacing(side) <= kDenseStride) return true;
  }
  return false;
}

/// The stand-ins keep the order of the strides, and leave a gap, so that nothing seems packed.
void openStrides(Pass& pass, Side side, bool opensPitch) {
  const std::vector<Axis> axes = axesOn(pass, side);
  std::vector<bool> opens(axes.size());
  for (std::size_t i = 0; i < axes.size() && pass.isQuick; ++i)
    opens[i] = axes[i].spacing(side) > kDenseStride && !isInDenseLine(pass, side, i);
  opens.back() = opens.back() || opensPitch;
  std::vector<std::size_t> order = orderOfSpacing(axes, side);
  // A padded line seems to reach beyond its pitch.
  std::stable_partition(order.begin(), order.end(), [&](std::size_t i) { return !opens[i]; });
  Count covered = kDenseStride;
  for (const std::size_t i : order) {
    const PassNumber stride = PassNumber::stride(i, side);
    if (opens[i]) openNumber(pass, stride, (covered + 1) | 1);
    covered =
        std::max(covered, saturatingProduct(std::abs(numberIn(pass, stride)), axes[i].length));
  }
}

void openFilterStrides(Pass& pass) {
  for (std::size_t i = 0; i < pass.tile.size() + pass.loops.size(); ++i) {
    if (std::abs(axisIn(pass, i).filter) > 1) openNumber(pass, {What::Filter, i}, 2);
  }
}

/// A table that two steps share is one argument.
void openTables(Pass& pass) {
  const std::vector<Step> steps = pass.steps;
  for (Step& step : pass.steps) {
    auto* multiply = std::get_if<Multiply>(&step);
    const std::optional<Table> standIn =
        multiply != nullptr ? ofAnyLength(multiply->table) : std::nullopt;
    if (!standIn) continue;
    const auto first = std::find_if(steps.begin(), steps.end(), [&](const Step& other) {
      const auto* earlier = std::get_if<Multiply>(&other);
      return earlier != nullptr && earlier->table == multiply->table;
    });
    multiply->table = *standIn;
    multiply->tableOfStep = first - steps.begin();
  }
}

}  // namespace

Pass outlineOf(Pass pass, bool isFused) {
  if (pass.isOutline || pass.kernel) return pass;
  pass.isOutline = true;
  pass.source.offset = pass.sink.offset = 0;
  clearEvaluateOffsets(pass);
  const bool opensInPitch = hasFreePitch(pass, Side::In);
  const bool opensOutPitch = hasFreePitch(pass, Side::Out);
  if (!isFused) openLengths(pass);
  for (const Side side : {Side::In, Side::Out}) {
    for (std::size_t i = 0; i < pass.view(side).maps.size(); ++i) {
      if (pass.view(side).maps[i].bound) openMap(pass, side, i);
    }
    const bool opensPitch = side == Side::In ? opensInPitch : opensOutPitch;
    if (pass.isQuick || opensPitch) openStrides(pass, side, opensPitch);
  }
  if (pass.isQuick) {
    openFilterStrides(pass);
    openTables(pass);
  }
  return pass;
}

LaunchPlan outlineOf(LaunchPlan launch) {
  for (ScheduledPass& each : launch.passes)
    each.pass = outlineOf(std::move(each.pass), launch.isFused());
  return launch;
}

Count numberIn(const Pass& pass, PassNumber number) {
  return fieldIn(pass, number);
}

Count argumentFor(const Pass& pass, PassNumber number) {
  // No element has an index below 0, so a segment that ends there is as empty as one that ends at
  // 0.
  const Count value = numberIn(pass, number);
  return number.what == What::End ? std::max<Count>(value, 0) : std::abs(value);
}

}  // namespace clfft
