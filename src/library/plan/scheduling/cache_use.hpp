// When a CPU kernel prefetches, and when its stores bypass the caches.
#pragma once

#include "model/device_traits.hpp"

namespace clfft {

/// The schedule with its `sourceUse` and `sinkUse` chosen.
/// In a fused launch, `earlier` has the passes before this one, and a later one may read the sink.
CpuSchedule withCacheUse(CpuSchedule schedule, const Pass& whole, const DeviceTraits& device,
                         std::span<const Pass> earlier = {}, bool isLast = true);

/// Whether every core can keep a block of this size from one pass to the next.
bool staysInCache(Count blockBytes, const DeviceTraits& device);

}  // namespace clfft
