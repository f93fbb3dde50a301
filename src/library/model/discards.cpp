#include "model/discards.hpp"

#include <algorithm>

namespace clfft {
namespace {

/// Whether the pass reads each element once, and no later pass reads it.
bool spendsSource(const Pass& pass) {
  const View& view = pass.source;
  const auto staysPut = [](const Axis& loop) { return loop.in == 0; };
  return view.buffer == Buffer::Scratch && !view.isReadAgain && !pass.inPlace &&
         view.maps.empty() && std::none_of(pass.loops.begin(), pass.loops.end(), staysPut);
}

}  // namespace

std::optional<TileRuns> discardedRunsOf(const Pass& pass, const GpuSchedule& schedule) {
  const Access access = accessOf(pass, Side::In);
  TileRuns runs{.box = tileExtents(pass, Side::In),
                .axis = access.order.front(),
                .acrossLines = access.order.front() == pass.tile.size(),
                .elementBytes = access.denseStride * access.strideBytes};
  runs.box.push_back(schedule.lines);
  runs.inCacheLine = kDiscardedBytes / runs.elementBytes;
  const Count stride = runs.acrossLines ? access.lineStride : pass.tile[runs.axis].in;
  const bool holdsLine = stride == access.denseStride && runs.box[runs.axis] >= runs.inCacheLine;
  return holdsLine && spendsSource(pass) ? std::optional(runs) : std::nullopt;
}

bool discardsAll(const Pass& pass, const GpuSchedule& schedule) {
  const std::optional<TileRuns> runs = discardedRunsOf(pass, schedule);
  if (!runs || runs->box[runs->axis] % runs->inCacheLine != 0) return false;
  const Axis& own = runs->acrossLines ? pass.loops.front() : pass.tile[runs->axis];
  const auto keepsAlignment = [&](const Axis& axis) {
    return (&axis == &own ? axis.length : axis.in / own.in) % runs->inCacheLine == 0;
  };
  return std::all_of(pass.tile.begin(), pass.tile.end(), keepsAlignment) &&
         std::all_of(pass.loops.begin(), pass.loops.end(), keepsAlignment);
}

}  // namespace clfft
