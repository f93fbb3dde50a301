// LANES work-items share a point, and take its cells along x in turn. So they load neighbouring
// cells together. The order may be null.
#define WIDTH_Y (DIMENSIONS == 3 ? WIDTH : 1)
#define WIDTH_Z (DIMENSIONS > 1 ? WIDTH : 1)
#define AT_ONCE (THREADS / LANES)
#define SHARE ((WIDTH + LANES - 1) / LANES)

INLINE uint wrap(uint cell, uint cells) {
  return min(cell, cell - cells);
}

KERNEL nufft_interpolate(__global const Point* restrict points, __global const uint* restrict order,
                         __global const Complex* restrict grid, __global Complex* restrict values,
                         ulong count, ulong valueOffset, ulong vectors, CELLS_PARAMETERS,
                         ulong pitchY, ulong pitchZ, ulong gridOffset, ulong gridDistance,
                         Real sign) {
#if LANES > 1
  // In turns, so that one barrier is enough.
  __local Complex shares[2][AT_ONCE][LANES + 1];
  uint turn = 0;
#endif
  const Triple cells = CELLS;
  const uint me = get_local_id(0), lane = me % LANES;
  const uint end = spanStart(get_group_id(0) + 1, count, AT_ONCE);
  for (uint base = spanStart(get_group_id(0), count, AT_ONCE); base < end; base += AT_ONCE) {
    const Point point = points[min(base + me / LANES, end - 1)];
    const bool stores = me < AT_ONCE && base + me < end;
    const uint index = stores && order ? order[base + me] : base + me;
    const Triple cell = cellOf(point.cell, cells);
    Real all[WIDTH], alongX[SHARE], alongY[WIDTH], alongZ[WIDTH];
    weigh(PLACE_X(point), all);
    weigh(PLACE_Y(point), alongY);
    weigh(PLACE_Z(point), alongZ);
    UNROLLED(j, SHARE) alongX[j] = 0;
    UNROLLED(k, WIDTH) if (lane == k % LANES) alongX[k / LANES] = all[k];

    for (uint vector = 0; vector < vectors; ++vector) {
      __global const Complex* own = grid + gridOffset + vector * gridDistance;
      Complex sum = 0;
      UNROLLED(j, SHARE) if (j * LANES + lane < WIDTH) {
        const uint x = wrap(cell.x + j * LANES + lane, cells.x);
        Complex column = 0;
        UNROLLED(z, WIDTH_Z) {
          const uint inPlane = DIMENSIONS > 1 ? x + wrap(cell.z + z, cells.z) * (uint)pitchZ : x;
          Complex row = DIMENSIONS == 3 ? 0 : own[inPlane];
#if DIMENSIONS == 3
          UNROLLED(y, WIDTH)
          row += alongY[y] * own[inPlane + wrap(cell.y + y, cells.y) * (uint)pitchY];
#endif
          column = DIMENSIONS > 1 ? column + alongZ[z] * row : row;
        }
        sum += alongX[j] * column;
      }
      sum = withFactor(sum, point, sign);
#if LANES > 1
      turn ^= 1;
      shares[turn][me / LANES][lane] = sum;
      BARRIER();
      if (stores) {
        sum = shares[turn][me][0];
        UNROLLED(other, min(LANES, WIDTH) - 1) sum += shares[turn][me][other + 1];
      }
#endif
      if (stores) values[valueOffset + vector * count + index] = sum;
    }
  }
}
