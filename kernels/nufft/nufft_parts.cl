INLINE uint visitsIn(Tile tile, uint plane, __global const uint* starts) {
  uint visits = 0;
  UNROLLED(n, NEIGHBOURS) {
    const uint2 run = runOf(tile, neighbourOf(tile, n), plane, starts);
    visits += run.y - run.x;
  }
  return visits;
}

// Lists the parts of the crowded tiles. Those of a tile are together. The order of the tiles is
// left to chance, as no result depends on it.
KERNEL nufft_parts(__global const uint* starts, __global Part* parts, __global uint* partCount,
                   ulong tileCount, ulong partSize, CELLS_PARAMETERS) {
  const Triple cells = CELLS;
  FOR_EACH(number, tileCount) {
    const Tile tile = tileOf(number, cells);
    uint total = 0;
#pragma unroll 4
    for (uint plane = 0; plane < tile.planes; ++plane) total += visitsIn(tile, plane, starts);
    if (total <= partSize) continue;

    const uint count = (total - 1) / (uint)partSize + 1;
    __global Part* own = parts + atomic_add(partCount, count);
    Part part = {number, 0, 0, 0};
    uint visited = 0;
    for (uint plane = 0; plane < tile.planes; ++plane) {
      visited += visitsIn(tile, plane, starts);
      for (; (part.number + 1) * partSize < visited; ++part.number, part.firstPlane = plane) {
        part.endPlane = plane;
        own[part.number] = part;
      }
    }
    part.endPlane = tile.planes;
    own[part.number] = part;
  }
}
