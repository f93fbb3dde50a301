#include "codegen/gpu/discard.hpp"

#include <algorithm>

#include "codegen/memory/locations.hpp"

namespace clfft {
namespace {

constexpr Count kLineBytes = 128;

/// Whether the pass reads each element once, and no later pass reads it.
bool spendsSource(const Pass& pass) {
  const View& view = pass.source;
  const auto staysPut = [](const Axis& loop) { return loop.in == 0; };
  return view.buffer == Buffer::Scratch && !view.isReadAgain && !pass.inPlace &&
         view.maps.empty() && std::none_of(pass.loops.begin(), pass.loops.end(), staysPut);
}

/// A run is a row of the tile along its smallest stride.
struct TileRuns {
  Extents box;  ///< the tile's axes, and then its lines
  std::size_t axis = 0;
  bool acrossLines = false;
  Count elementBytes = 0;
  Count inCacheLine = 0;
};

/// Nothing unless a run may hold a whole cache line that can be discarded.
std::optional<TileRuns> runsOf(const Pass& pass, const GpuSchedule& schedule) {
  const Access access = accessOf(pass, Side::In);
  TileRuns runs{.box = withLines(tileExtents(pass, Side::In), schedule.lines),
                .axis = access.order.front(),
                .acrossLines = access.order.front() == pass.tile.size(),
                .elementBytes = access.denseStride * access.strideBytes};
  runs.inCacheLine = kLineBytes / runs.elementBytes;
  const Count stride = runs.acrossLines ? access.lineStride : pass.tile[runs.axis].in;
  const bool holdsLine = stride == access.denseStride && runs.box[runs.axis] >= runs.inCacheLine;
  return holdsLine && spendsSource(pass) ? std::optional(runs) : std::nullopt;
}

}  // namespace

bool discardsAll(const Pass& pass, const GpuSchedule& schedule) {
  const std::optional<TileRuns> runs = runsOf(pass, schedule);
  if (!runs || runs->box[runs->axis] % runs->inCacheLine != 0) return false;
  const Axis& own = runs->acrossLines ? pass.loops.front() : pass.tile[runs->axis];
  const auto keepsAlignment = [&](const Axis& axis) {
    return (&axis == &own ? axis.length : axis.in / own.in) % runs->inCacheLine == 0;
  };
  return std::all_of(pass.tile.begin(), pass.tile.end(), keepsAlignment) &&
         std::all_of(pass.loops.begin(), pass.loops.end(), keepsAlignment);
}

// Each work-item takes a piece of a run, as long as a cache line, and moves on to where the next
// cache line starts.
void discardSource(Emitter& emitter, const GpuSchedule& schedule) {
  const Pass& pass = emitter.pass();
  const std::optional<TileRuns> runs = runsOf(pass, schedule);
  if (!runs) return;
  auto [box, fastest, acrossLines, elementBytes, inCacheLine] = *runs;
  const Count run = box[fastest];

  Source& source = emitter.source();
  source.comment("discard the source");
  source.effect(splice("barrier(CLK_GLOBAL_MEM_FENCE);"));
  box[fastest] = run / inCacheLine;
  const Count pieces = product(box);
  const Index thread =
      Index::computed(source, splice("(clfft_index)get_local_id(0)"), schedule.threads - 1);
  const auto pointerTo = [&](const Coordinates& at, const Line& line) {
    const Index offset = plainOffset(emitter, Side::In, at, line);
    return (offset * scalarsPerStride(pass.source.format.layout))
        .pointerInto(emitter.dataPointers(Side::In).front());
  };
  for (Count first = 0; first < pieces; first += schedule.threads) {
    Coordinates at =
        unflatten(minimum(thread + first, pieces - 1, source), box, emitter.access(Side::In).order);
    at[fastest] = at[fastest] * inCacheLine;
    const Code start = pointerTo(at, emitter.line(at.back()));
    const Code skip =
        splice("(clfft_index)(-(size_t)(", start, ") % ", kLineBytes, " / ", elementBytes, ")");
    at[fastest] = at[fastest] + Index::computed(source, skip, inCacheLine - 1);

    const Line line = emitter.line(at.back());
    Condition isWhole =
        less(thread + first, pieces) && line.exists && less(at[fastest] + inCacheLine - 1, run);
    if (acrossLines)
      isWhole = isWhole && less(line.indices.front() + inCacheLine - 1, pass.loops.front().length);
    runIf(source, isWhole, splice("clfft_discard(", pointerTo(at, line), ");"));
  }
}

}  // namespace clfft
