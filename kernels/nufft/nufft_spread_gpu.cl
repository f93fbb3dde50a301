// Each work-item owns COLUMNS columns of the tile along z, and keeps WIDTH_Z cells of each in
// registers. That window slides on by one cell when the points of a plane are done. All work-items
// add every point, most with a weight of 0, so that it does not matter how the points are bunched.
#define COLUMNS (TILE_X * TILE_Y / THREADS)
#define RUNS (MOST_PLANES * NEIGHBOURS)
#define RUNS_EACH ((RUNS + THREADS - 1) / THREADS)
#define EACH_COLUMN UNROLLED(v, VECTORS) UNROLLED(c, COLUMNS)

// A point as the tile sees it. The padding spreads visits over the banks of local memory.
#define VISIT_REALS (2 * VECTORS + (DIMENSIONS > 1 ? WIDTH : 0))
#define PER_16_BYTES (16 / (int)sizeof(Real))
#define CHUNKS_OF(reals) (((reals) + PER_16_BYTES - 1) / PER_16_BYTES)
#define ACROSS (TILE_X + (DIMENSIONS == 3 ? TILE_Y : 0))
typedef struct __attribute__((aligned(16))) {
  Real across[CHUNKS_OF(ACROSS) * PER_16_BYTES];  // the weights of the tile's x, and then its y
  Real along[((CHUNKS_OF(ACROSS) + CHUNKS_OF(VISIT_REALS)) | 1) * PER_16_BYTES -
             CHUNKS_OF(ACROSS) * PER_16_BYTES];  // the values, and then the weights along z
} Visit;

INLINE void placeWeights(Real place, int first, int size, __local Real* row) {
  Real weights[WIDTH];
  weigh(place, weights);
  UNROLLED(k, WIDTH) if ((uint)(first + k) < size) row[first + k] = weights[k];
}

// Fills in where the runs begin among the points, and among the tile's visits.
INLINE void listRuns(Tile tile, __global const uint* starts, __local uint* begins,
                     __local uint* before, __local int2* origins, __local uint* sums) {
  const uint me = get_local_id(0);
  uint lengths[RUNS_EACH], own = 0;
  UNROLLED(k, RUNS_EACH) {
    const uint number = me * RUNS_EACH + k;
    lengths[k] = 0;
    if (number < tile.planes * NEIGHBOURS) {
      const Neighbour neighbour = neighbourOf(tile, number % NEIGHBOURS);
      const uint2 run = runOf(tile, neighbour, number / NEIGHBOURS, starts);
      if (number < NEIGHBOURS) origins[number] = (int2)(neighbour.originX, neighbour.originY);
      begins[number] = run.x;
      own += lengths[k] = run.y - run.x;
    }
  }
  uint sum = sumBefore(own, sums);
  if (me == 0) before[0] = 0;
  UNROLLED(k, RUNS_EACH)
  if (me * RUNS_EACH + k < RUNS) before[me * RUNS_EACH + k + 1] = sum += lengths[k];
  BARRIER();
}

// The first groups take the parts, as they have the most to do. The others take a tile each.
KERNEL nufft_spread(__global const Point* restrict points, __global const uint* restrict order,
                    __global const uint* restrict starts, __global const Part* restrict parts,
                    __global const Complex* restrict values, __global Complex* restrict grid,
                    __global Complex* restrict carries, ulong count, ulong valueOffset,
                    ulong vectors, ulong tileCount, ulong partCount, ulong partSize,
                    CELLS_PARAMETERS, PITCH_PARAMETERS, Real sign) {
  __local Visit visits[THREADS];
  __local uint begins[RUNS], before[RUNS + 1], sums[THREADS];
  __local int2 origins[NEIGHBOURS];
  const uint me = get_local_id(0), x = me % TILE_X, y = me / TILE_X * COLUMNS;
  const uint tasks = partCount + tileCount, task = get_group_id(0) % tasks;
  const uint firstVector = get_group_id(0) / tasks * VECTORS, vectorsLeft = vectors - firstVector;
  const Triple cells = CELLS;
  const bool isPart = task < partCount;
  Part part = {task - partCount, 0, 0, MOST_PLANES};
  if (isPart) part = parts[task];
  const Tile tile = tileOf(part.tile, cells);
  listRuns(tile, starts, begins, before, origins, sums);
  const uint total = before[RUNS];
  if (!isPart && total > partSize) return;
  const uint endPlane = min(part.endPlane, tile.planes);
  uint at = part.number * (uint)partSize, plane = part.firstPlane;
  const uint end = at + min(total - at, (uint)partSize);
  values += valueOffset + firstVector * count;
  grid += gridOffset + firstVector * gridDistance;

  Complex window[VECTORS][COLUMNS][WIDTH_Z];
  EACH_COLUMN UNROLLED(k, WIDTH_Z) window[v][c][k] = 0;
#if FOLD_EVERY
  Complex folded[VECTORS][COLUMNS][WIDTH_Z];
  EACH_COLUMN UNROLLED(k, WIDTH_Z) folded[v][c][k] = 0;
#define CELL(k) (folded[v][c][k] + window[v][c][k])
#else
#define CELL(k) window[v][c][k]
#endif

  do {
    const uint base = at, limit = min(base + THREADS, end);
    BARRIER();
    if (base + me < limit) {
      uint run = 0;
      UNROLLED(n, SEARCH_STEPS) {
        const uint next = run + (1 << (SEARCH_STEPS - 1 - n));
        if (before[min(next, (uint)RUNS)] <= base + me) run = next;
      }
      const uint i = begins[run] + base + me - before[run], index = order[i];
      const Point point = points[i];
      Complex own[VECTORS];
      UNROLLED(v, VECTORS) own[v] = v < vectorsLeft ? values[v * count + index] : 0;
      const Triple cell = cellOf(point.cell, cells);
      const int2 origin = origins[run % NEIGHBOURS];
      __local Visit* visit = visits + me;
      UNROLLED(k, ACROSS) visit->across[k] = 0;
      placeWeights(PLACE_X(point), origin.x + (int)(cell.x % TILE_X), TILE_X, visit->across);
#if DIMENSIONS == 3
      placeWeights(PLACE_Y(point), origin.y + (int)(cell.y % TILE_Y), TILE_Y,
                   visit->across + TILE_X);
#endif
      Real along[2 * VECTORS + WIDTH];
      weigh(PLACE_Z(point), along + 2 * VECTORS);
      UNROLLED(v, VECTORS) {
        const Complex value = withFactor(own[v], point, sign);
        along[2 * v] = value.x, along[2 * v + 1] = value.y;
      }
      UNROLLED(k, VISIT_REALS) visit->along[k] = along[k];
    }
    BARRIER();

    for (;; ++plane) {
      const uint planeEnd = min(before[min(plane + 1, (uint)MOST_PLANES) * NEIGHBOURS], limit);
      __local const Visit* visit = visits + (at - base);
#if WIDTH <= 10
#pragma unroll 4
#endif
      for (uint left = planeEnd - at; left > 0; --left, ++visit) {
        Real along[VISIT_REALS];
        UNROLLED(k, VISIT_REALS) along[k] = visit->along[k];
        EACH_COLUMN {
          const Real across =
              visit->across[x] * (DIMENSIONS == 3 ? visit->across[TILE_X + y + c] : 1);
#if DIMENSIONS == 1
          window[v][c][0] += (Complex)(along[2 * v], along[2 * v + 1]) * across;
#else
          const Complex value = (Complex)(along[2 * v], along[2 * v + 1]) * across;
          UNROLLED(k, WIDTH) window[v][c][k] += value * along[2 * VECTORS + k];
#endif
        }
      }
      at = planeEnd;
      if (at == limit && (limit < end || plane == endPlane)) break;

      EACH_COLUMN {
        const int offset = offsetOf(tile, x, y + c, plane, pitchY, pitchZ);
        if (offset >= 0 && v < vectorsLeft) grid[v * gridDistance + offset] = CELL(0);
        UNROLLED(k, WIDTH_Z) window[v][c][k] = k + 1 < WIDTH_Z ? window[v][c][k + 1] : 0;
#if FOLD_EVERY
        UNROLLED(k, WIDTH_Z) folded[v][c][k] = k + 1 < WIDTH_Z ? folded[v][c][k + 1] : 0;
#endif
      }
    }
#if FOLD_EVERY
    if (base / THREADS % ((FOLD_EVERY + THREADS - 1) / THREADS) == 0)
      EACH_COLUMN UNROLLED(k, WIDTH_Z) FOLD(Complex, folded[v][c][k], window[v][c][k]);
#endif
  } while (at < end);

  if (endPlane == tile.planes) return;
  carries += (firstVector * partCount + task) * CARRY_CELLS;
  EACH_COLUMN UNROLLED(k, WIDTH_Z) {
    if (v < vectorsLeft)
      carries[v * partCount * CARRY_CELLS + ((plane + k) % WIDTH_Z * TILE_Y + y + c) * TILE_X + x] =
          CELL(k);
  }
}
