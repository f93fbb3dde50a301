// From coordinates to points on the grid. Angles are reduced in integers, so that a point's place
// in its cell is right to the last bit, however large the angle or the grid.

// A fraction of a whole turn, in 128 bits. Single precision needs only 64.
typedef struct {
  ulong high, low;
} Turn;

// 1 / (2 pi), from the bit of 2^127 down.
__constant ulong kTurnsPerRadian[20] = {0,
                                        0,
                                        0x28be60db9391054aUL,
                                        0x7f09d5f47d4d3770UL,
                                        0x36d8a5664f10e410UL,
                                        0x7f9458eaf7aef158UL,
                                        0x6dc91b8e909374b8UL,
                                        0x01924bba82746487UL,
                                        0x3f877ac72c4a69cfUL,
                                        0xba208d7d4baed121UL,
                                        0x3a671c09ad17df90UL,
                                        0x4e64758e60d4ce7dUL,
                                        0x272117e2ef7e4a0eUL,
                                        0xc7fe25fff7816603UL,
                                        0xfbcbc462d6829b47UL,
                                        0xdb4d9fb3c9f2c26dUL,
                                        0xd3d18fd9a797fa8bUL,
                                        0x5d49eeb1faf97c5eUL,
                                        0xcf41ce7de294a4baUL,
                                        0x9afed7ec47e35742UL};

INLINE ulong sixtyFourBitsFrom(uint bit) {
  const uint word = bit / 64, shift = bit % 64;
  return kTurnsPerRadian[word] << shift | kTurnsPerRadian[word + 1] >> 1 >> (63 - shift);
}

// As mul_hi, in half of the multiplications.
INLINE ulong highOfProduct(ulong a, uint b) {
  return ((a >> 32) * b + ((ulong)(uint)a * b >> 32)) >> 32;
}

// The angle is mantissa * 2^exponent. The bits of 1 / (2 pi) that it makes whole turns of are
// skipped.
INLINE Turn turnOf(Real angle) {
#if IS_DOUBLE
  const ulong bits = as_ulong(angle);
  const ulong mantissa = (bits & 0xfffffffffffffUL) | 1UL << 52;
  const int exponent = (int)(bits >> 52 & 0x7ff) - 1075;
#else
  const uint bits = as_uint(angle);
  const ulong mantissa = (bits & 0x7fffff) | 1 << 23;
  const int exponent = (int)(bits >> 23 & 0xff) - 150;
#endif
  const uint bit = max(exponent + 128, 0);
  const ulong high = sixtyFourBitsFrom(bit), low = sixtyFourBitsFrom(bit + 64);
  const ulong flip = angle < 0 ? ~0UL : 0;
#if IS_DOUBLE
  const Turn turn = {(mantissa * high + mul_hi(mantissa, low)) ^ flip, mantissa * low ^ flip};
#else
  const Turn turn = {(mantissa * high + (mantissa * (low >> 32) >> 32)) ^ flip, 0};
#endif
  return turn;
}

INLINE Turn sumOfTurns(Turn a, Turn b) {
  const Turn sum = {a.high + b.high + (a.low + b.low < a.low), a.low + b.low};
  return sum;
}

// From -1 to 1, for a fraction in 64 bits that is taken to lie from -1/2 to 1/2.
INLINE Real twiceSigned(ulong fraction) {
  return (Real)as_long(fraction) * (Real)0x1p-63f;
}

// The first cell of the window is floor(turn * cells + 1 - width / 2).
INLINE uint firstCell(Turn turn, uint cells, uint width, Real* place) {
  const ulong extra = highOfProduct(turn.low, cells) + ((ulong)(width % 2) << 63);
  const ulong fraction = turn.high * cells + extra;
  const uint whole = highOfProduct(turn.high, cells) + (fraction < extra);
  *place = twiceSigned(fraction ^ 1UL << 63);
  const int cell = (int)whole + 1 - (int)(width + 1) / 2;
  return cell < 0 ? cell + cells : cell >= cells ? cell - cells : cell;
}

#if HAS_FACTORS
// Between two sets, x has the angle (x - centre) 2^power (high + low), and the factor
// exp(i rate (x - origin)). See nufft/coordinates.hpp.
typedef struct {
  Real centre, power, high, low, rate, origin;
} Scaling;

#define SCALING_PARAMETERS(a) \
  , Real centre##a, Real power##a, Real high##a, Real low##a, Real rate##a, Real origin##a
#define SCALING(a) \
  { centre##a, power##a, high##a, low##a, rate##a, origin##a }

INLINE Turn turnOfProduct(Real a, Real b, Real more) {
  const Real product = a * b;
  return sumOfTurns(turnOf(product), turnOf(fma(a, b, -product) + more));
}

INLINE Turn scaledTurn(Real x, Scaling s) {
  // The difference and its rounding error
  const Real rounded = x - s.centre, back = rounded - x;
  const Real error = (x - (rounded - back)) - (s.centre + back);
  const Real a = ldexp(rounded, (int)s.power), b = ldexp(error, (int)s.power);
  return turnOfProduct(a, s.high, a * s.low + b * s.high);
}

// As Window::correction(), for a frequency of `fraction` / 2 cycles a cell.
INLINE Real correction(Real fraction, Real stretch, Real beta) {
  const Real u = fraction * stretch * fraction * stretch, root = sqrt(1 - u);
  return exp(beta * u / (1 + root)) * root * expm1(-2 * beta) / expm1(-2 * beta * root);
}
#else
#define SCALING_PARAMETERS(a)
#endif

KERNEL nufft_place(__global const Real* first, __global const Real* second,
                   __global const Real* third, __global Point* points, ulong count, ulong offset0,
                   ulong offset1, ulong offset2, ulong stride, ulong width, CELLS_PARAMETERS,
                   Real stretch,
                   Real beta SCALING_PARAMETERS(0) SCALING_PARAMETERS(1) SCALING_PARAMETERS(2)) {
  const Triple cells = CELLS;
  const uint lengths[3] = {cells.x, DIMENSIONS == 3 ? cells.y : cells.z, cells.z};
  FOR_EACH(i, count) {
    const Real x[3] = {first[offset0 + i * stride],
                       DIMENSIONS > 1 ? second[offset1 + i * stride] : 0,
                       DIMENSIONS > 2 ? third[offset2 + i * stride] : 0};
    Point point = {{0}};
    uint starts[3] = {0, 0, 0};
#if HAS_FACTORS
    const Scaling scalings[3] = {SCALING(0), SCALING(1), SCALING(2)};
    ulong phase = 0;
    Real size = 1;
    UNROLLED(a, DIMENSIONS) {
      const Scaling s = scalings[a];
      const Turn turn = scaledTurn(x[a], s);
      starts[a] = firstCell(turn, lengths[a], width, &point.place[a]);
      phase += turnOfProduct(s.rate, x[a], 0).high - turnOfProduct(s.rate, s.origin, 0).high;
      size *= correction(twiceSigned(turn.high), stretch, beta);
    }
    point.factor[0] = size * cospi(twiceSigned(phase));
    point.factor[1] = size * sinpi(twiceSigned(phase));
#else
    UNROLLED(a, DIMENSIONS) starts[a] = firstCell(turnOf(x[a]), lengths[a], width, &point.place[a]);
#endif
    const Triple cell = {starts[0], DIMENSIONS == 3 ? starts[1] : 0,
                         DIMENSIONS > 1 ? starts[DIMENSIONS - 1] : 0};
    point.cell = packCell(cell, cells);
    points[i] = point;
  }
}
