// The cosines and sines of a vector, in a fraction of the time of a CPU driver's own.
//
// The angle is reduced by a whole number q of quarter turns, which leaves at most pi / 4 for
// Taylor's series. pi / 2 comes in parts that are so short that q times each is exact.
#if CLFFT_SINGLE_PHASES
#define CLFFT_NUMBER(digits) digits##f
#define CLFFT_LARGEST_ANGLE 0x1p13f
#define CLFFT_REDUCED(x, q) \
  ((x) - (q)*0x1.92p0f - (q)*0x1.fb4p-12f - (q)*0x1.444p-24f - (q)*0x1.68c234p-39f)
#define CLFFT_COSINE_TAIL(s) (1.0f / 3628800)
#define CLFFT_SINE_TAIL(s) (1.0f / 362880)
#define CLFFT_NO_FRACTIONS 0x1.8p23f
#else
#define CLFFT_NUMBER(digits) digits
#define CLFFT_LARGEST_ANGLE 0x1p23
#define CLFFT_REDUCED(x, q)                                                 \
  ((x) - (q)*0x1.921fb548p0 + (q)*0x1.de973dc8p-31 + (q)*0x1.9d9cceb8p-62 + \
   (q)*0x1.1fc8f8cbb5bf7p-93)
#define CLFFT_COSINE_TAIL(s) \
  CLFFT_TERM(3628800., s, CLFFT_TERM(479001600., s, CLFFT_TERM(87178291200., s, 1 / 20922789888e3)))
#define CLFFT_SINE_TAIL(s)     \
  CLFFT_TERM(                  \
      362880., s,              \
      CLFFT_TERM(39916800., s, \
                 CLFFT_TERM(6227020800., s, CLFFT_TERM(1307674368e3, s, 1 / 355687428096e3))))
#define CLFFT_NO_FRACTIONS 0x1.8p52
#endif

// One step of Horner's rule, for a series in s with alternating signs.
#define CLFFT_TERM(factorial, s, rest) (1 / CLFFT_NUMBER(factorial) - (s) * (rest))

// PoCL's rint() would take half of the time.
#define CLFFT_ROUNDED(x) ((x) + CLFFT_NO_FRACTIONS - CLFFT_NO_FRACTIONS)

// So would its any(), which has a branch for every two lanes. The generator defines CLFFT_ANY as
// one of these.
#define CLFFT_ANY_OF_2(flags) ((flags).lo | (flags).hi)
#define CLFFT_ANY_OF_4(flags) CLFFT_ANY_OF_2(CLFFT_ANY_OF_2(flags))
#define CLFFT_ANY_OF_8(flags) CLFFT_ANY_OF_2(CLFFT_ANY_OF_4(flags))
#define CLFFT_ANY_OF_16(flags) CLFFT_ANY_OF_2(CLFFT_ANY_OF_8(flags))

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
  const clfft_lanes r2 = rest * rest;
  clfft_lanes c = CLFFT_TERM(720., r2, CLFFT_TERM(40320., r2, CLFFT_COSINE_TAIL(r2)));
  c = CLFFT_TERM(1., r2, CLFFT_TERM(2., r2, CLFFT_TERM(24., r2, c)));
  clfft_lanes s = CLFFT_TERM(120., r2, CLFFT_TERM(5040., r2, CLFFT_SINE_TAIL(r2)));
  s = rest - rest * r2 * CLFFT_TERM(6., r2, s);

  const clfft_lanes quarters = q - 4 * CLFFT_ROUNDED(q * CLFFT_NUMBER(0.25));  // from -2 to 2
  const clfft_lanes turn_cos = one - fabs(quarters);
  const clfft_lanes turn_sin = quarters * (one + turn_cos);
  clfft_complex_lanes phases = {c * turn_cos - s * turn_sin, s * turn_cos + c * turn_sin};
  if (CLFFT_ANY(fabs(angle) > CLFFT_LARGEST_ANGLE)) {
    phases.x = fabs(angle) > CLFFT_LARGEST_ANGLE ? clfft_slow_cos(angle) : phases.x;
    phases.y = fabs(angle) > CLFFT_LARGEST_ANGLE ? clfft_slow_sin(angle) : phases.y;
  }
  return phases;
}
