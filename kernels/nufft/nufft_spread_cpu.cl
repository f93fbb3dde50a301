// One work-item keeps WIDTH_Z planes of the tile in a ring, with margins along x, and adds whole
// rows of a window to them. It stores a plane when all points that reach it are done.
#define MARGIN (WIDTH - 1)
#define ROW (RING_ROW_CELLS * 2)
#define PLANE (TILE_Y * ROW)
#define RING (WIDTH_Z * PLANE)

// In a crowd, every FOLD_EVERY-th point also folds the cells that it has added to.
INLINE void addPoint(__local Real* ring, __local Real* folded, const uint* slots, Point point,
                     int x, int y, const Complex* values, bool folds) {
  Lanes alongX[CHUNKS];
  Weights alongY, alongZ;
  WEIGH(kPaired, CHUNKS, PLACE_X(point), alongX);
  WEIGH(kPlain, PLAIN_CHUNKS, PLACE_Y(point), alongY.chunks);
  WEIGH(kPlain, PLAIN_CHUNKS, PLACE_Z(point), alongZ.chunks);
  const int firstRow = DIMENSIONS == 3 ? max(-y, 0) : 0;
  const int endRow = DIMENSIONS == 3 ? min(TILE_Y - y, WIDTH) : 1;
  UNROLLED(v, VECTORS) {
    const int start = v * RING + y * ROW + 2 * (x + MARGIN);
    Lanes row[CHUNKS];
    UNROLLED(chunk, CHUNKS) row[chunk] = alongX[chunk] * REPEATED(values[v]);
    for (int j = firstRow; j < endRow; ++j) {
      __local Real* first = ring + start + j * ROW;
      UNROLLED(chunk, CHUNKS) {
        const Lanes weighted = DIMENSIONS == 3 ? row[chunk] * alongY.each[j] : row[chunk];
        UNROLLED(k, WIDTH_Z) {
          LANES_AT(__local, first + slots[k] + chunk * LANES) +=
              DIMENSIONS > 1 ? weighted * alongZ.each[k] : weighted;
        }
      }
    }
    if (!folds) continue;
    for (int j = firstRow; j < endRow; ++j) {
      UNROLLED(k, WIDTH_Z) UNROLLED(chunk, CHUNKS) {
        const int at = start + j * ROW + slots[k] + chunk * LANES;
        FOLD(Lanes, LANES_AT(__local, folded + at), LANES_AT(__local, ring + at));
      }
    }
  }
}

INLINE void clear(__local Real* scalars, uint count) {
  for (uint i = 0; i < count; i += LANES) LANES_AT(__local, scalars + i) = 0;
}

// Moves `count` cells of a row out of the ring, unless `to` is null, and clears the row.
INLINE void takeRow(__local Real* ring, __local Real* folded, bool hasFolded, __global Complex* to,
                    uint count) {
  if (hasFolded) {
    for (uint i = 0; i < ROW; i += LANES)
      LANES_AT(__local, ring + i) += LANES_AT(__local, folded + i);
    clear(folded, ROW);
  }
  __local const Real* from = ring + 2 * MARGIN;
  uint i = 0;
  for (; to && i + LANES / 2 <= count; i += LANES / 2)
    LANES_AT(__global, to + i) = LANES_AT(__local, from + 2 * i);
  for (; to && i < count; ++i) to[i] = (Complex)(from[2 * i], from[2 * i + 1]);
  clear(ring, ROW);
}

INLINE uint visitsOf(Tile tile, const Neighbour* neighbours, uint endPlane,
                     __global const uint* starts) {
  uint visits = 0;
  for (uint plane = 0; plane < endPlane; ++plane)
    visits += visitsIn(tile, neighbours, plane, starts);
  return visits;
}

// The first tasks are the parts, as they have the most to do. The others are a tile each.
KERNEL nufft_spread(__global const Point* restrict points, __global const uint* restrict order,
                    __global const uint* restrict starts, __global const Part* restrict parts,
                    __global const Complex* restrict values, __global Complex* restrict grid,
                    __global Complex* restrict carries, ulong count, ulong valueOffset,
                    ulong vectors, ulong tileCount, ulong partCount, ulong partSize,
                    CELLS_PARAMETERS, PITCH_PARAMETERS, Real sign) {
  __local Real ring[VECTORS * RING] __attribute__((aligned(64)));
  __local Real folded[VECTORS * RING] __attribute__((aligned(64)));
  if (count == 0) return;
  const Triple cells = CELLS;
  const ulong tasks = partCount + tileCount, blocks = (vectors + VECTORS - 1) / VECTORS;
  clear(ring, VECTORS * RING);
  bool isFoldedClear = false;
  for (ulong job = get_group_id(0); job < tasks * blocks; job += get_num_groups(0)) {
    const uint task = job % tasks, firstVector = job / tasks * VECTORS;
    const uint vectorsLeft = vectors - firstVector;
    Part part = {task - partCount, 0, 0, MOST_PLANES};
    if (task < partCount) part = parts[task];
    const Tile tile = tileOf(part.tile, cells);
    Neighbour neighbours[NEIGHBOURS];
    for (int n = 0; n < NEIGHBOURS; ++n) neighbours[n] = neighbourOf(tile, n);
    const uint total = visitsOf(tile, neighbours, tile.planes, starts);
    if (task >= partCount && total > partSize) continue;
    const uint endPlane = min(part.endPlane, tile.planes);
    uint skip = part.number * (uint)partSize - visitsOf(tile, neighbours, part.firstPlane, starts);
    uint left = partSize, untilFold = FOLD_EVERY, foldedUntil = 0;
    __global const Complex* own = values + valueOffset + firstVector * count;

    for (uint plane = part.firstPlane; plane < min(endPlane + WIDTH_Z, tile.planes); ++plane) {
      uint slots[WIDTH_Z];
      UNROLLED(k, WIDTH_Z) slots[k] = (plane + k) % WIDTH_Z * PLANE;
      for (int n = 0; n < NEIGHBOURS && left > 0; ++n) {
        const uint2 run = runOf(tile, neighbours[n], plane, starts);
        const uint begin = run.x + min(skip, run.y - run.x), end = begin + min(left, run.y - begin);
        skip -= begin - run.x;
        left -= end - begin;
        const bool isCrowded = end - begin > FOLD_EVERY / 4;
        if (isCrowded) foldedUntil = plane + WIDTH_Z;
        if (isCrowded && !isFoldedClear) clear(folded, VECTORS * RING), isFoldedClear = true;
        for (uint i = begin; i < end; ++i) {
          const uint ahead = order[min(i + LOOK_AHEAD, (uint)count - 1)];
          const Point point = points[i];
          Complex value[VECTORS];
          UNROLLED(v, VECTORS) {
            CLFFT_PREFETCH(own + v * count + ahead);
            value[v] = v < vectorsLeft ? withFactor(own[v * count + order[i]], point, sign) : 0;
          }
          const Triple cell = cellOf(point.cell, cells);
          const int x = neighbours[n].originX + (int)(cell.x % TILE_X);
          const int y = DIMENSIONS == 3 ? neighbours[n].originY + (int)(cell.y % TILE_Y) : 0;
          const bool folds = isCrowded && --untilFold == 0;
          if (folds) untilFold = FOLD_EVERY;
          if (x >= -MARGIN) addPoint(ring, folded, slots, point, x, y, value, folds);
        }
      }
      const bool isCarried = plane >= endPlane;
      const uint length = isCarried ? TILE_X : min((uint)TILE_X, cells.x - tile.index.x * TILE_X);
      for (uint v = 0; v < VECTORS; ++v) {
        for (uint y = 0; y < TILE_Y; ++y) {
          const int offset = offsetOf(tile, 0, y, plane, pitchY, pitchZ);
          const ulong vector = firstVector + v;
          __global Complex* to = isCarried ? carries + (vector * partCount + task) * CARRY_CELLS +
                                                 (plane % WIDTH_Z * TILE_Y + y) * TILE_X
                                           : grid + gridOffset + vector * gridDistance + offset;
          const uint at = v * RING + slots[0] + y * ROW;
          takeRow(ring + at, folded + at, plane < foldedUntil,
                  offset >= 0 && v < vectorsLeft ? to : 0, length);
        }
      }
    }
    // The last planes have added to cells beyond the tile.
    if (DIMENSIONS > 1) clear(ring, VECTORS * RING);
    if (foldedUntil > tile.planes) isFoldedClear = false;
  }
}
