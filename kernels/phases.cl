// The cosines and sines of a vector, in a fraction of the time of a CPU driver's own.
//
// The angle is reduced by a whole number q of quarter turns, which leaves at most pi / 4 for
// Taylor's series. pi / 2 comes in parts that are so short that q times each is exact.
#if CLFFT_SINGLE_PHASES
#define CLFFT_NUMBER(digits) digits##f
#define CLFFT_LARGEST_ANGLE 0x1p13f
#define CLFFT_REDUCED(x, q) \
  ((x) - (q)*0x1.92p0f - (q)*0x1.fb4p-12f - (q)*0x1.444p-24f - (q)*0x1.68c234p-39f)
#define CLFFT_SERIES_TERMS 5
#define CLFFT_NO_FRACTIONS 0x1.8p23f
#else
#define CLFFT_NUMBER(digits) digits
#define CLFFT_LARGEST_ANGLE 0x1p23
#define CLFFT_REDUCED(x, q)                                                 \
  ((x) - (q)*0x1.921fb548p0 + (q)*0x1.de973dc8p-31 + (q)*0x1.9d9cceb8p-62 + \
   (q)*0x1.1fc8f8cbb5bf7p-93)
#define CLFFT_SERIES_TERMS 8
#define CLFFT_NO_FRACTIONS 0x1.8p52
#endif

// PoCL's rint() would take half of the time.
#define CLFFT_ROUNDED(x) ((x) + CLFFT_NO_FRACTIONS - CLFFT_NO_FRACTIONS)

typedef struct {
  clfft_lanes x;  // cosines
  clfft_lanes y;  // sines
} clfft_complex_lanes;

__attribute__((noinline)) clfft_lanes clfft_slow_cos(clfft_lanes angle) {
  return cos(angle);
}

__attribute__((noinline)) clfft_lanes clfft_slow_sin(clfft_lanes angle) {
  return sin(angle);
}

clfft_complex_lanes clfft_phases(clfft_lanes angle) {
  const clfft_real one = 1;

  const clfft_lanes q = CLFFT_ROUNDED(angle * CLFFT_NUMBER(0.63661977236758134308));
  const clfft_lanes rest = CLFFT_REDUCED(angle, q);
  const clfft_lanes square = rest * rest;
  clfft_lanes c = one;
  clfft_lanes s = one;
#pragma unroll
  for (int n = 2 * CLFFT_SERIES_TERMS; n > 0; n -= 2) {
    c = one - square * (one / (n * (n - 1))) * c;
    s = one - square * (one / (n * (n + 1))) * s;
  }
  s *= rest;

  const clfft_lanes quarters = q - 4 * CLFFT_ROUNDED(q * CLFFT_NUMBER(0.25));  // from -2 to 2
  const clfft_lanes turn_cos = one - fabs(quarters);
  const clfft_lanes turn_sin = quarters * (one + turn_cos);
  clfft_complex_lanes phases = {c * turn_cos - s * turn_sin, s * turn_cos + c * turn_sin};
  if (any(fabs(angle) > CLFFT_LARGEST_ANGLE)) {
    phases.x = fabs(angle) > CLFFT_LARGEST_ANGLE ? clfft_slow_cos(angle) : phases.x;
    phases.y = fabs(angle) > CLFFT_LARGEST_ANGLE ? clfft_slow_sin(angle) : phases.y;
  }
  return phases;
}
