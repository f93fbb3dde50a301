#include "codegen/gpu/discard.hpp"

#include "codegen/memory/locations.hpp"
#include "model/discards.hpp"

namespace clfft {

// Each work-item takes a piece of a run, as long as a cache line, and moves on to where the next
// cache line starts.
void discardSource(Emitter& emitter, const GpuSchedule& schedule) {
  const Pass& pass = emitter.pass();
  const std::optional<TileRuns> runs = discardedRunsOf(pass, schedule);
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
    const Code skip = splice("(clfft_index)(-(size_t)(", start, ") % ", kDiscardedBytes, " / ",
                             elementBytes, ")");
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
