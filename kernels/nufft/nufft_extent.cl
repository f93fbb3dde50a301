typedef struct {
  Real lowest, highest;
  ulong firstBad;  // the first index whose coordinate is not finite, or the count
} Extent;

// Each group finds the extent of its span of one axis's coordinates.
KERNEL nufft_extent(__global const Real* coordinates, __global Extent* extents, ulong count,
                    ulong offset, ulong stride, ulong firstExtent) {
  __local Real lows[THREADS], highs[THREADS];
  __local uint bads[THREADS];
  if (count == 0) return;
  Real low = INFINITY, high = -INFINITY;
  uint bad = count;
#pragma unroll 4
  FOR_EACH(i, count) {
    const Real x = coordinates[offset + i * stride];
    low = x < low ? x : low;
    high = x > high ? x : high;
    bad = min(bad, isfinite(x) ? UINT_MAX : i);
  }
  const uint me = get_local_id(0);
  for (uint step = THREADS / 2; step > 0; step /= 2) {
    if (me >= step && me < 2 * step) lows[me] = low, highs[me] = high, bads[me] = bad;
    BARRIER();
    if (me < step) {
      low = fmin(low, lows[me + step]);
      high = fmax(high, highs[me + step]);
      bad = min(bad, bads[me + step]);
    }
  }
  const Extent extent = {low, high, bad};
  if (me == 0) extents[firstExtent + get_group_id(0)] = extent;
}
