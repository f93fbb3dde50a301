// The cosine and the sine of one angle, in a fraction of the time or the code of a driver's own.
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

// Sets the x and the y of `phase`, for angles of up to CLFFT_LARGEST_ANGLE. The type may be a
// vector.
#define CLFFT_SET_PHASE(type, angle, phase)                                                     \
  const type q = CLFFT_ROUNDED((angle)*CLFFT_NUMBER(0.63661977236758134308));                   \
  const type rest = CLFFT_REDUCED(angle, q);                                                    \
  const type s = rest * rest;                                                                   \
  type cosine = CLFFT_TERM(720., s, CLFFT_TERM(40320., s, CLFFT_COSINE_TAIL(s)));               \
  cosine = CLFFT_TERM(1., s, CLFFT_TERM(2., s, CLFFT_TERM(24., s, cosine)));                    \
  type sine = CLFFT_TERM(6., s, CLFFT_TERM(120., s, CLFFT_TERM(5040., s, CLFFT_SINE_TAIL(s)))); \
  sine = rest - rest * s * sine;                                                                \
  const type quarters = q - 4 * CLFFT_ROUNDED(q * CLFFT_NUMBER(0.25)); /* from -2 to 2 */       \
  const type turn_cos = 1 - fabs(quarters);                                                     \
  const type turn_sin = quarters + quarters * turn_cos;                                         \
  (phase).x = cosine * turn_cos - sine * turn_sin;                                              \
  (phase).y = sine * turn_cos + cosine * turn_sin

__attribute__((noinline)) clfft_complex clfft_slow_phase(clfft_real angle) {
  clfft_real cosine;
  const clfft_real sine = sincos(angle, &cosine);
  return (clfft_complex)(cosine, sine);
}

clfft_complex clfft_phase(clfft_real angle) {
  clfft_complex phase;
  CLFFT_SET_PHASE(clfft_real, angle, phase);
  return fabs(angle) > CLFFT_LARGEST_ANGLE ? clfft_slow_phase(angle) : phase;
}
