// LANES work-items share a point, and take the columns of its window in turn, so that they load
// neighbouring cells together. The order may be null.
//
// With a ring, the points are sorted and the grid is a volume. A group then keeps RING_PLANES
// planes around the points' tile in local memory. Every variant rounds alike.
#define AT_ONCE (THREADS / LANES)
#define RING_X (TILE_X + WIDTH - 1)
#define RING_PLANE (RING_X * (TILE_Y + WIDTH - 1))

INLINE uint wrap(uint cell, uint cells) {
  return min(cell, cell - cells);
}

#if RING_PLANES
// The planes before `endZ` of the tile with this first bin are in the ring, as far as it has room.
typedef struct {
  uint bin, endZ, endPoint;
} Staged;

// Brings in the planes for the point in this cell, and for as many later ones as fit.
INLINE Staged stage(Staged last, Triple cell, Triple cells, __global const uint* starts,
                    __global const Complex* grid, uint pitchY, uint pitchZ, __local Complex* ring) {
  const uint firstZ = cell.z - cell.z % TILE_Z;
  const uint bin = firstBin(tilesOf(cells), cell.x / TILE_X, cell.y / TILE_Y, firstZ);
  const uint endZ = min(cell.z + RING_PLANES - (WIDTH - 1), min(firstZ + TILE_Z, cells.z));
  const Staged next = {bin, endZ + WIDTH - 1, starts[bin + (endZ - firstZ) * CORNERS]};
  const uint fromZ = bin == last.bin ? max(cell.z, last.endZ) : cell.z;
  BARRIER();
  for (uint i = get_local_id(0); i < RING_PLANE; i += THREADS) {
    // A tile may stand out of the grid by more than its points reach.
    const uint x = min(wrap(cell.x - cell.x % TILE_X + i % RING_X, cells.x), cells.x - 1);
    const uint y = min(wrap(cell.y - cell.y % TILE_Y + i / RING_X, cells.y), cells.y - 1);
#pragma unroll 4
    for (uint z = fromZ; z < next.endZ; ++z)
      ring[z % RING_PLANES * RING_PLANE + i] = grid[x + y * pitchY + wrap(z, cells.z) * pitchZ];
  }
  BARRIER();
  return next;
}

#define PLANE_OF(k) (ring + wrap(cell.z % RING_PLANES + (k), RING_PLANES) * RING_PLANE)
#define CELL_AT(i, j, k) PLANE_OF(k)[(cell.y % TILE_Y + (j)) * RING_X + cell.x % TILE_X + (i)]
#else
#define OFFSET_Y(j) (DIMENSIONS == 3 ? wrap(cell.y + (j), cells.y) * (uint)pitchY : 0)
#define OFFSET_Z(k) (DIMENSIONS > 1 ? wrap(cell.z + (k), cells.z) * (uint)pitchZ : 0)
#define CELL_AT(i, j, k) own[wrap(cell.x + (i), cells.x) + OFFSET_Z(k) + OFFSET_Y(j)]
#endif

#define ADD(sum, weight, value) (sum) = fma((Complex)(weight), (value), (sum))

// Unrolled whole, a wide window's loads would not fit in registers. A loop cannot index those, so
// it rotates the weights instead.
#if DIMENSIONS == 3 && WIDTH > 7
#define EACH_PLANE(k) _Pragma("unroll 1") for (int k = 0; k < WIDTH; ++k)
INLINE Real takeWeight(Real* weights, int k) {
  const Real first = weights[0];
  UNROLLED(i, WIDTH) weights[i] = i + 1 < WIDTH ? weights[i + 1] : first;
  return first;
}
#else
#define EACH_PLANE(k) UNROLLED(k, DIMENSIONS > 1 ? WIDTH : 0)
#define takeWeight(weights, k) weights[k]
#endif

KERNEL nufft_interpolate(__global const Point* restrict points, __global const uint* restrict order,
                         __global const uint* restrict starts,
                         __global const Complex* restrict grid, __global Complex* restrict values,
                         ulong count, ulong valueOffset, ulong vectors, CELLS_PARAMETERS,
                         PITCH_PARAMETERS, Real sign) {
#if LANES > 1
  // In turns, so that one barrier is enough.
  __local Complex columns[2][AT_ONCE][WIDTH | 1];
  uint turn = 0;
#endif
#if RING_PLANES
  __local Complex ring[RING_PLANES * RING_PLANE];
#endif
  const Triple cells = CELLS;
  const uint slot = get_local_id(0) / LANES, lane = get_local_id(0) % LANES;
  const uint begin = spanStart(get_group_id(0), count, AT_ONCE);
  const uint end = spanStart(get_group_id(0) + 1, count, AT_ONCE);
  const uint together = RING_PLANES ? 1 : vectors;
  grid += gridOffset;
  for (uint first = 0; first < vectors; first += together) {
#if RING_PLANES
    Staged staged = {UINT_MAX, 0, begin};
#endif
    for (uint base = begin, limit = 0; base < end; base = limit) {
      const Point point = points[min(base + slot, end - 1)];
      const uint index = order ? order[min(base + slot, end - 1)] : base + slot;
      limit = min(base + AT_ONCE, end);
#if RING_PLANES
      if (base == staged.endPoint) {
        staged = stage(staged, cellOf(points[base].cell, cells), cells, starts,
                       grid + first * gridDistance, pitchY, pitchZ, ring);
      }
      limit = min(limit, staged.endPoint);
#endif
      const bool hasPoint = base + slot < limit;
      const Triple cell = cellOf(point.cell, cells);
      Real alongX[WIDTH], alongY[WIDTH], alongZ[WIDTH];
      weigh(PLACE_Y(point), alongY);
      weigh(PLACE_Z(point), alongZ);
      if (LANES == 1) weigh(PLACE_X(point), alongX);

      for (uint vector = first; vector < first + together; ++vector) {
        __global const Complex* own = grid + vector * gridDistance;
        Complex sum = 0;
        UNROLLED(share, (WIDTH + LANES - 1) / LANES) {
          const uint i = share * LANES + lane;
          if (!hasPoint || i >= WIDTH) continue;
          Complex column = DIMENSIONS > 1 ? 0 : CELL_AT(i, 0, 0);
          EACH_PLANE(k) {
            Complex row = DIMENSIONS == 3 ? 0 : CELL_AT(i, 0, k);
            UNROLLED(j, DIMENSIONS == 3 ? WIDTH : 0) ADD(row, alongY[j], CELL_AT(i, j, k));
            ADD(column, takeWeight(alongZ, k), row);
          }
#if LANES > 1
          columns[turn][slot][i] = column;
#else
          ADD(sum, alongX[share], column);
#endif
        }
#if LANES > 1
        BARRIER();
        turn ^= 1;
        if (lane > 0 || !hasPoint) continue;
        weigh(PLACE_X(point), alongX);
        UNROLLED(i, WIDTH) ADD(sum, alongX[i], columns[turn ^ 1][slot][i]);
#endif
        if (hasPoint) values[valueOffset + vector * count + index] = withFactor(sum, point, sign);
      }
    }
  }
}
