// One work-item adds up whole rows of a point's window, and then weighs them along x. The order may
// be null.

typedef struct {
  uint offsetsY[WIDTH_Y], offsetsZ[WIDTH_Z];
  Weights alongY, alongZ;
} Rows;

#define ADD_ROWS(type, sum, rows, load)                                        \
  UNROLLED(z, WIDTH_Z) {                                                       \
    type plane_ = 0;                                                           \
    UNROLLED(y, WIDTH_Y) {                                                     \
      const uint offset = rows.offsetsZ[z] + rows.offsetsY[y];                 \
      plane_ = DIMENSIONS == 3 ? plane_ + (load)*rows.alongY.each[y] : (load); \
    }                                                                          \
    sum = DIMENSIONS > 1 ? sum + plane_ * rows.alongZ.each[z] : plane_;        \
  }

typedef union {
  Lanes chunks[2 * CHUNKS];
  Real each[2 * CHUNKS * LANES];
} TwoRows;

KERNEL nufft_interpolate(__global const Point* restrict points, __global const uint* restrict order,
                         __global const uint* restrict starts,
                         __global const Complex* restrict grid, __global Complex* restrict values,
                         ulong count, ulong valueOffset, ulong vectors, CELLS_PARAMETERS,
                         PITCH_PARAMETERS, Real sign) {
  const Triple cells = CELLS;
  FOR_EACH(i, count) {
    const Point point = points[i];
    const Triple cell = cellOf(point.cell, cells);
    const uint next = min(i + LOOK_AHEAD, (uint)count - 1);
    const uint index = order ? order[i] : i, ahead = order ? order[next] : next;
    Lanes alongX[CHUNKS];
    Rows rows;
    WEIGH(kPaired, CHUNKS, PLACE_X(point), alongX);
    WEIGH(kPlain, PLAIN_CHUNKS, PLACE_Y(point), rows.alongY.chunks);
    WEIGH(kPlain, PLAIN_CHUNKS, PLACE_Z(point), rows.alongZ.chunks);
    UNROLLED(y, WIDTH_Y)
    rows.offsetsY[y] = DIMENSIONS == 3 ? min(cell.y + y, cell.y + y - cells.y) * (uint)pitchY : 0;
    UNROLLED(z, WIDTH_Z)
    rows.offsetsZ[z] = DIMENSIONS > 1 ? min(cell.z + z, cell.z + z - cells.z) * (uint)pitchZ : 0;

    for (uint vector = 0; vector < vectors; ++vector) {
      __global const Complex* own = grid + gridOffset + vector * gridDistance;
      __global Complex* results = values + valueOffset + vector * count;
      CLFFT_PREFETCH(results + ahead);
      Lanes columns[CHUNKS];
      if (cell.x + ROW_CELLS <= cells.x) {
        UNROLLED(chunk, CHUNKS) {
          columns[chunk] = 0;
          ADD_ROWS(Lanes, columns[chunk], rows,
                   LANES_AT(__global const, own + cell.x + chunk * LANES / 2 + offset));
        }
      } else {
        // Around the edge: the end of the grid's rows, and then their start.
        TwoRows both;
        if (cells.x >= ROW_CELLS) {
          for (int chunk = 0; chunk < 2 * CHUNKS; ++chunk) {
            const uint x = chunk * LANES / 2 + (chunk < CHUNKS ? cells.x : 0) - ROW_CELLS;
            Lanes sum = 0;
            ADD_ROWS(Lanes, sum, rows, LANES_AT(__global const, own + x + offset));
            both.chunks[chunk] = sum;
          }
        } else {
          for (uint k = 0; k < 2 * ROW_CELLS; ++k) {
            const uint x = (k + ROW_CELLS * (cells.x - 1)) % cells.x;
            Complex sum = 0;
            ADD_ROWS(Complex, sum, rows, own[x + offset]);
            both.each[2 * k] = sum.x, both.each[2 * k + 1] = sum.y;
          }
        }
        const uint first = 2 * (cell.x + ROW_CELLS - cells.x);
        UNROLLED(chunk, CHUNKS)
        columns[chunk] = LANES_AT(__private, both.each + first + chunk * LANES);
      }
      // The cells beyond the window may hold anything.
      Lanes sum =
          select((Lanes)0, columns[CHUNKS - 1] * alongX[CHUNKS - 1], kPaired[0][CHUNKS - 1] != 0);
      UNROLLED(chunk, CHUNKS - 1) sum += columns[chunk] * alongX[chunk];
      results[index] = withFactor(sumOfCells(sum), point, sign);
    }
  }
}
