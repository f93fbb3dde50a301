#include "plan/scheduling/cache_use.hpp"

#include <algorithm>

#include "model/outline.hpp"
#include "model/strips.hpp"

namespace clfft {
namespace {

/// A staged store can stream the whole cache lines of a row, wherever that starts. The ends take
/// ordinary stores, and so a short row gains nothing.
bool stagesLongRows(const Pass& pass, const Access& sink, const CpuSchedule& schedule) {
  constexpr Count kLeastBytes = 28 * kCpuCacheLineBytes;
  const Count length = rowStrip(pass, sink, schedule, Side::Out).length;
  return schedule.stagedStore && length * sink.denseStride * sink.strideBytes >= kLeastBytes;
}

/// Whether all or nearly all of a tile's stores can fill whole cache lines. Streaming a part of a
/// line takes twice as long as storing it.
bool storesWholeLines(const Pass& pass, const CpuSchedule& schedule) {
  const Access sink = accessOf(pass, Side::Out);
  if (schedule.lanes == 1 || !sink.isDirect() || sink.converts || sink.pattern == Pattern::Bounded)
    return false;
  if (stagesLongRows(pass, sink, schedule)) return true;
  std::vector<Axis> axes = sink.box;
  if (const Strip run = runStrip(pass, sink, schedule, Side::Out); run.exists()) {
    for (const std::size_t axis : run.axes) axes[axis].length = 1;
    axes.push_back({.length = run.length * schedule.lines, .out = sink.denseStride});
  } else {
    axes.push_back({.length = schedule.lines, .out = sink.lineStride});
  }
  for (const Axis& loop : std::span(pass.loops).subspan(1))
    axes.push_back({.length = 2, .out = loop.out});

  std::erase_if(axes, [&](const Axis& axis) {
    return axis.length == 1 || axis.out * sink.strideBytes % kCpuCacheLineBytes == 0;
  });
  if (axes.size() != 1 || axes.front().out != sink.denseStride) return false;
  const Count bytes = axes.front().length * sink.denseStride * sink.strideBytes;
  return bytes % kCpuCacheLineBytes == 0 || bytes > 16 * kCpuCacheLineBytes;
}

}  // namespace

bool staysInCache(Count blockBytes, const DeviceTraits& device) {
  // A block has a source, a sink and perhaps scratch, and the next one is on its way.
  return blockBytes * device.computeUnits <= device.cacheBytes / 8;
}

CpuSchedule withCacheUse(CpuSchedule schedule, const Pass& whole, const DeviceTraits& device,
                         std::span<const Pass> earlier, bool isLast) {
  const Pass outline = whole.isOutline ? Pass() : outlineOf(whole);
  const Pass& pass = whole.isOutline ? whole : outline;
  schedule.sourceUse = schedule.sinkUse = CacheUse::Plain;
  const Count bytes =
      accessOf(pass, Side::In).bytes + (pass.inPlace ? 0 : accessOf(pass, Side::Out).bytes);
  if (device.vectorBytes == 0 || pass.loops.empty() || bytes <= device.cacheBytes / 2)
    return schedule;
  if (earlier.empty()) schedule.sourceUse = CacheUse::Prefetched;

  // Lines that were just read or written are in the cache already.
  const auto wroteSink = [&](const Pass& each) { return each.sink.buffer == pass.sink.buffer; };
  if (pass.inPlace || pass.sink.adding != Adding::Never ||
      std::any_of(earlier.begin(), earlier.end(), wroteSink))
    return schedule;
  const bool outgrowsCache = isLast && bytes / 3 * 2 > device.cacheBytes;
  schedule.sinkUse =
      outgrowsCache && storesWholeLines(pass, schedule) ? CacheUse::Bypassed : CacheUse::Prefetched;
  return schedule;
}

}  // namespace clfft
