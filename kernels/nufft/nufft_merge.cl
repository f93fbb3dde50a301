// Adds the carries to the grid, in a fixed order. Each plane is left to the last part that carries
// it. WAYS work-items share the carries of a cell.
#define SIDE_BY_SIDE (THREADS / WAYS)

// The first part of the tile whose carry has the plane.
INLINE uint firstCarrier(__global const Part* parts, uint last, uint plane) {
  uint low = last - parts[last].number;
  for (uint high = last; low < high;) {
    const uint middle = (low + high) / 2;
    if (parts[middle].endPlane + WIDTH_Z <= plane) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

KERNEL nufft_merge(__global const Part* parts, __global const Complex* carries,
                   __global Complex* grid, ulong partCount, ulong vectors, CELLS_PARAMETERS,
                   PITCH_PARAMETERS) {
  __local Complex sums[THREADS];
  const Triple cells = CELLS;
  const uint me = get_local_id(0), way = me / SIDE_BY_SIDE;
  for (ulong task = get_group_id(0); task < partCount * vectors; task += get_num_groups(0)) {
    const uint last = task % partCount, vector = task / partCount;
    const Part part = parts[last];
    const Tile tile = tileOf(part.tile, cells);
    const uint end =
        part.endPlane == tile.planes ? 0 : min(parts[last + 1].endPlane, part.endPlane + WIDTH_Z);
    __global const Complex* own = carries + vector * partCount * CARRY_CELLS;
    for (uint plane = max(part.endPlane, WIDTH_Z - 1u); plane < end; ++plane) {
      const uint first = firstCarrier(parts, last, plane);
      for (uint cell = me % SIDE_BY_SIDE; cell < TILE_Y * TILE_X; cell += SIDE_BY_SIDE) {
        Complex sum = 0, recent = 0;
#pragma unroll 4
        for (uint p = first + way; p <= last; p += WAYS) {
          recent += own[((ulong)p * WIDTH_Z + plane - parts[p].endPlane) * TILE_Y * TILE_X + cell];
          FOLD(Complex, sum, recent);
        }
#if WAYS > 1
        BARRIER();
        sums[me] = sum;
        BARRIER();
        if (way == 0) UNROLLED(other, WAYS - 1) sum += sums[me + (other + 1) * SIDE_BY_SIDE];
#endif
        const int offset = offsetOf(tile, cell % TILE_X, cell / TILE_X, plane, pitchY, pitchZ);
        if (way == 0 && offset >= 0) grid[gridOffset + vector * gridDistance + offset] += sum;
      }
    }
  }
}
