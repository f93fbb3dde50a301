// The cosines and sines of a vector. It follows phase.cl.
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
  clfft_complex_lanes phases;
  CLFFT_SET_PHASE(clfft_lanes, angle, phases);
  if (any(fabs(angle) > CLFFT_LARGEST_ANGLE)) {
    phases.x = fabs(angle) > CLFFT_LARGEST_ANGLE ? clfft_slow_cos(angle) : phases.x;
    phases.y = fabs(angle) > CLFFT_LARGEST_ANGLE ? clfft_slow_sin(angle) : phases.y;
  }
  return phases;
}
