// The cosine and the sine of one angle, which is reduced only once.
clfft_complex clfft_phase(clfft_real angle) {
  clfft_real cosine;
  const clfft_real sine = sincos(angle, &cosine);
  return (clfft_complex)(cosine, sine);
}
