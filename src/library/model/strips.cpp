#include "model/strips.hpp"

#include <algorithm>

namespace clfft {
namespace {

void extend(Strip& strip, std::size_t axis, Count length) {
  strip.axes.push_back(axis);
  strip.length *= length;
}

/// The axes that lie between one line and the next, if they fill that space.
Strip betweenLines(const Pass& pass, const Access& access, Side side) {
  const View& view = pass.view(side);
  Strip strip;
  for (const std::size_t dimension : access.order) {
    if (dimension == access.box.size()) break;
    if (view.isMapped(pass.tile[dimension])) return {};
    const Axis& axis = access.box[dimension];
    if (axis.length == 1) continue;
    if (axis.stride(side) != strip.length * view.elementStride()) return {};
    extend(strip, dimension, axis.length);
  }
  return access.lineStride == strip.length * view.elementStride() ? strip : Strip();
}

/// From row to row, a map may only move elements: it may neither change signs nor split the parts.
bool changesOtherAxis(const View& view, const Axis& row) {
  if (view.maps.empty() || row.movesAlong(view.maps.front().along)) return false;
  return std::ranges::any_of(view.maps.front().segments, [](const Segment& segment) {
    return segment.negated || segment.conjugated || segment.part != Part::Whole;
  });
}

}  // namespace

Strip runStrip(const Pass& pass, const Access& access, const CpuSchedule& schedule, Side side) {
  if (schedule.lanes == 1 || access.throughAccessor) return {};
  Strip run = betweenLines(pass, access, side);
  if (!run.exists()) return run;
  const Count row = access.box[run.axes.front()].length * access.scalarsInRow;
  // Where the run is all of the tile, a schedule with narrower vectors loses little.
  const bool fitsNarrower =
      run.length == elementCount(access.box) && row >= 8 && row == powerOfTwoFrom(row);
  if (access.isDirect() && (row % schedule.lanes == 0 || fitsNarrower)) return {};

  // A run of more than 32 vectors spills. That still beats moving single lanes, and it goes
  // unnoticed beside a wait for memory.
  const bool maySpill = row < schedule.lanes || schedule.sourceUse != CacheUse::Plain;
  return run.length * access.scalarsInRow <= (maySpill ? 64 : 32) ? run : Strip();
}

Strip rowStrip(const Pass& pass, const Access& access, const CpuSchedule& schedule, Side side) {
  const View& view = pass.view(side);
  if (schedule.lanes == 1 || !access.isDirect() || access.lineStride == view.elementStride())
    return {};
  const Count least = schedule.lanes / access.scalarsInRow;
  for (std::size_t axis = 0; axis < access.box.size(); ++axis) {
    const Axis& row = access.box[axis];
    if (row.stride(side) == access.denseStride && row.length >= least)
      return changesOtherAxis(view, pass.tile[axis]) ? Strip() : Strip{{axis}, row.length};
  }
  if (access.pattern != Pattern::Strided) return {};

  Strip row;
  for (const std::size_t dimension : access.order) {
    if (dimension == access.box.size() || access.box[dimension].length == 1) continue;
    if (row.exists() && view.format.pairs && view.format.pairs->stride == row.length)
      extend(row, access.box.size(), 2);
    if (access.box[dimension].stride(side) != row.length * access.denseStride) break;
    extend(row, dimension, access.box[dimension].length);
    if (row.length >= least) return row;
  }
  return {};
}

}  // namespace clfft
