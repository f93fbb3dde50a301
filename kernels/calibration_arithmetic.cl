// Each work-item does 32 multiply-adds of a clfft_lanes in each round, in chains that are
// independent.
#define CLFFT_EACH(step) step(0) step(1) step(2) step(3) step(4) step(5) step(6) step(7)
#define CLFFT_START(n) clfft_lanes x##n = data[n] + (clfft_real)get_local_id(0);
#define CLFFT_ADVANCE(n) x##n = x##n * factor + factor;

__kernel void clfft_calibration_arithmetic(__global clfft_lanes* data, const uint rounds) {
  const clfft_real factor = data[0].s0 + (clfft_real)0.5f;
  CLFFT_EACH(CLFFT_START);
  for (uint i = 0; i < rounds; ++i) {
    CLFFT_EACH(CLFFT_ADVANCE);
    CLFFT_EACH(CLFFT_ADVANCE);
    CLFFT_EACH(CLFFT_ADVANCE);
    CLFFT_EACH(CLFFT_ADVANCE);
  }
  const clfft_lanes sum = x0 + x1 + x2 + x3 + x4 + x5 + x6 + x7;
  if (any(sum < (clfft_real)0))
    data[0] = sum;  // never, as the data is zeros, but the compiler cannot know
}
