// values[j] = weights[j] exp(i sign shift . x[j]), from which type 1 gives modes that are `shift`
// further on. The weights and the order may be null. Each shift is above -cells.
KERNEL nufft_modulate(__global const Point* points, __global const uint* order,
                      __global const Real* weights, __global Complex* values, ulong count,
                      ulong width, CELLS_PARAMETERS, ulong shift0, ulong shift1, ulong shift2,
                      Real sign) {
  const Triple cells = CELLS;
  const long lengths[3] = {cells.x, DIMENSIONS == 3 ? cells.y : cells.z, cells.z};
  const long shifts[3] = {as_long(shift0), as_long(shift1), as_long(shift2)};
  FOR_EACH(i, count) {
    const Point point = points[i];
    const Triple cell = cellOf(point.cell, cells);
    const long starts[3] = {cell.x, DIMENSIONS == 3 ? cell.y : cell.z, cell.z};
    Complex value = (Complex)(1, 0);
    UNROLLED(a, DIMENSIONS) {
      // x = pi (2 start + width - 1 + place) / length
      const long n = lengths[a];
      const long whole = (shifts[a] + 2 * n) * (2 * starts[a] + (long)width - 1) + n;
      const Real halfTurns =
          ((Real)(whole % (2 * n) - n) + (Real)shifts[a] * point.place[a]) / (Real)n;
      const Real re = cospi(halfTurns), im = sign * sinpi(halfTurns);
      value = (Complex)(value.x * re - value.y * im, value.x * im + value.y * re);
    }
    const uint j = order ? order[i] : i;
    values[j] = weights ? value * weights[j] : value;
  }
}
