// Adds the carries to the grid, in a fixed order. A cell of a large crowd has too many for one
// work-item. So a first launch, which is given the list of those crowds, condenses them into WAYS.
#define PLANE_CELLS (TILE_Y * TILE_X)
#define SHARERS (THREADS > 1 ? PLANE_CELLS : 1)

KERNEL nufft_merge(__global const Crowd* restrict crowds, __global const uint* restrict largeCrowds,
                   __global Complex* carries, __global Complex* grid, ulong crowdCount,
                   ulong partCount, ulong vectors, CELLS_PARAMETERS, PITCH_PARAMETERS) {
  const Triple cells = CELLS;
  const uint ways = largeCrowds ? WAYS : 1;
  const ulong tasks = vectors * crowdCount * ways * TILE_Z * SHARERS;
  for (ulong task = get_global_id(0); task < tasks; task += get_global_size(0)) {
    const uint plane = task / SHARERS % TILE_Z + WIDTH_Z - 1, rest = task / SHARERS / TILE_Z;
    const uint way = rest % ways, index = rest / ways % (uint)crowdCount;
    const uint vector = rest / ways / (uint)crowdCount;
    __global const Crowd* crowd = crowds + (largeCrowds ? largeCrowds[index] : index);
    const uint first = way + (plane >= WIDTH_Z ? crowd->carriers[plane - WIDTH_Z] : 0);
    const uint end =
        largeCrowds ? crowd->carriers[plane] : min(crowd->carriers[plane], first + WAYS);
    const Tile tile = tileOf(crowd->tile, cells);
    if (first >= end || plane >= tile.planes) continue;

    __global Complex* own = carries + (vector * partCount + crowd->firstPart) * CARRY_CELLS +
                            plane % WIDTH_Z * PLANE_CELLS;
    for (uint cell = task % SHARERS; cell < PLANE_CELLS; cell += SHARERS) {
      const int offset = offsetOf(tile, cell % TILE_X, cell / TILE_X, plane, pitchY, pitchZ);
      if (offset < 0) continue;
      Complex sum = 0, recent = 0;
#pragma unroll 8
      for (uint part = first; part < end; part += ways) {
        recent += own[(ulong)part * CARRY_CELLS + cell];
        FOLD(Complex, sum, recent);
      }
      if (largeCrowds) {
        own[(ulong)first * CARRY_CELLS + cell] = sum;
      } else {
        grid[gridOffset + vector * gridDistance + offset] += sum;
      }
    }
  }
}
