typedef struct {
  Real lowest, highest;
  ulong firstBad;  // the first index whose coordinate is not finite, or the count
} Extent;

// Each group finds the extent of its span of the coordinates, along each axis.
KERNEL nufft_extent(__global const Real* first, __global const Real* second,
                    __global const Real* third, __global Extent* extents, ulong count,
                    ulong offset0, ulong offset1, ulong offset2, ulong stride, ulong dimensions) {
  __local Real lows[THREADS], highs[THREADS];
  __local uint bads[THREADS];
  const uint me = get_local_id(0);
  for (uint axis = 0; axis < dimensions; ++axis) {
    __global const Real* own = axis == 0   ? first + offset0
                               : axis == 1 ? second + offset1
                                           : third + offset2;
    Real low = INFINITY, high = -INFINITY;
    uint bad = count;
#pragma unroll 8
    FOR_EACH(i, count) {
      const Real x = own[i * stride];
      low = x < low ? x : low;
      high = x > high ? x : high;
      bad = min(bad, fabs(x) < INFINITY ? UINT_MAX : i);
    }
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
    if (me == 0) extents[axis * get_num_groups(0) + get_group_id(0)] = extent;
    BARRIER();
  }
}
