// A point as a plan keeps it. Its window covers WIDTH cells along each axis, from `cell` on.
//
// The axes are x, y and z, and x is the fastest. A line has only x, and a plane x and z.
typedef struct __attribute__((aligned(POINT_ALIGNMENT))) {
  Real place[DIMENSIONS];  // from -1 to 1, as the point moves by one cell
  uint cell;               // three fields of bits
#if HAS_FACTORS
  Real factor[2];  // of its value, for the positive sign
#endif
} Point;

#define PLACE_X(point) (point).place[0]
#define PLACE_Y(point) (point).place[DIMENSIONS / 2]
#define PLACE_Z(point) (point).place[DIMENSIONS - 1]

typedef struct {
  uint x, y, z;
} Triple;

#define PITCH_PARAMETERS ulong pitchY, ulong pitchZ, ulong gridOffset, ulong gridDistance
#define CELLS_PARAMETERS ulong cellsX, ulong cellsY, ulong cellsZ
#define CELLS \
  { cellsX, cellsY, cellsZ }

INLINE uint bitsFor(uint count) {
  return 32 - clz(count - 1);
}

INLINE uint packCell(Triple cell, Triple cells) {
  return (cell.z << bitsFor(cells.y) | cell.y) << bitsFor(cells.x) | cell.x;
}

INLINE Triple cellOf(uint packed, Triple cells) {
  const uint x = bitsFor(cells.x), y = DIMENSIONS == 3 ? bitsFor(cells.y) : 0;
  const Triple cell = {DIMENSIONS > 1 ? packed & ((1u << x) - 1) : packed,
                       packed >> x & ((1u << y) - 1), DIMENSIONS > 1 ? packed >> x >> y : 0};
  return cell;
}

INLINE Complex withFactor(Complex value, Point point, Real sign) {
#if HAS_FACTORS
  const Real re = point.factor[0], im = sign * point.factor[1];
  return fma(value, (Complex)(re), value.yx * (Complex)(-im, im));
#else
  return value;
#endif
}
