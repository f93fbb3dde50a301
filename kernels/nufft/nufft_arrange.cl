// Puts the points in the order of the sorted pairs. starts[bin] becomes the place of the first
// point that is in no earlier bin, for each bin and for one more.
KERNEL nufft_arrange(__global const uint2* restrict pairs, __global const Point* restrict points,
                     __global Point* restrict sorted, __global uint* restrict order,
                     __global uint* restrict starts, ulong count, ulong startCount) {
#pragma unroll 4
  FOR_EACH(i, count) {
    const uint index = pairs[i].y;
    sorted[i] = points[index];
    order[i] = index;
  }
  uint low = 0;
  FOR_EACH(bin, startCount) {
    // The work-item's last result is near, so the search gallops from there.
    uint high = low;
    for (uint step = THREADS; high < count && pairs[high].x<bin; step *= THREADS> 1 ? 16 : 2) {
      low = high + 1;
      high += min(step, (uint)count - high);
      step = min(step, 1u << 27);
    }
    while (low < high) {
      const uint middle = (low + high) / 2;
      if (pairs[middle].x < bin) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    starts[bin] = low;
  }
}
