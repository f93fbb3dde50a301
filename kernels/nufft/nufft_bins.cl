// Pairs each point's bin with its index.
KERNEL nufft_bins(__global const Point* restrict points, __global uint2* restrict pairs,
                  ulong count, CELLS_PARAMETERS) {
  const Triple cells = CELLS, tiles = tilesOf(cells);
#pragma unroll 4
  FOR_EACH(i, count) {
    const Triple cell = cellOf(points[i].cell, cells);
    const uint x = cell.x % TILE_X >= CUT_X, y = cell.y % TILE_Y >= CUT_Y;
    const uint corner = 2 * y + (x ^ y);
    pairs[i] = (uint2)(firstBin(tiles, cell.x / TILE_X, cell.y / TILE_Y, cell.z) + corner, i);
  }
}
