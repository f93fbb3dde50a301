// kWindow[n][k] is the coefficient of place^n in the weight of cell k. Cell WIDTH - 1 - k has the
// same polynomial in -place, so one Horner scheme in place^2 serves both.
INLINE void weigh(Real place, Real* weights) {
  const Real square = place * place;
  UNROLLED(k, (WIDTH + 1) / 2) {
    Real even = kWindow[DEGREE / 2 * 2][k], odd = kWindow[(DEGREE - 1) / 2 * 2 + 1][k];
    UNROLLED(n, DEGREE / 2) even = fma(even, square, kWindow[(DEGREE / 2 - 1 - n) * 2][k]);
    UNROLLED(n, (DEGREE - 1) / 2)
    odd = fma(odd, square, kWindow[((DEGREE - 1) / 2 - n) * 2 - 1][k]);
    weights[WIDTH - 1 - k] = fma(odd, -place, even);
    weights[k] = fma(odd, place, even);
  }
}
