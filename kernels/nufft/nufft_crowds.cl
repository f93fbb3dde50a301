// Lists the crowded tiles, and reserves their parts. The order of the lists is left to chance, as
// no result depends on it.
KERNEL nufft_crowds(__global const uint* restrict starts, __global Crowd* restrict crowds,
                    __global uint* largeCrowds, __global Totals* totals, ulong tileCount,
                    ulong partSize, CELLS_PARAMETERS) {
  const Triple cells = CELLS;
  FOR_EACH(number, tileCount) {
    const Tile tile = tileOf(number, cells);
    Neighbour neighbours[NEIGHBOURS];
    UNROLLED(n, NEIGHBOURS) neighbours[n] = neighbourOf(tile, n);
    uint total = 0;
#pragma unroll 4
    for (uint plane = 0; plane < tile.planes; ++plane)
      total += visitsIn(tile, neighbours, plane, starts);
    if (total <= partSize) continue;

    const uint index = atomic_inc(&totals->crowds), parts = (total - 1) / (uint)partSize + 1;
    __global Crowd* crowd = crowds + index;
    crowd->tile = number;
    crowd->firstPart = atomic_add(&totals->parts, parts);
    if (parts > WAYS) largeCrowds[atomic_inc(&totals->largeCrowds)] = index;
    uint visits = 0;
#pragma unroll 4
    for (uint plane = 0; plane < MOST_PLANES; ++plane) {
      if (plane < tile.planes) visits += visitsIn(tile, neighbours, plane, starts);
      crowd->carriers[plane] = visits > 0 ? (visits - 1) / (uint)partSize : 0;
    }
  }
}
