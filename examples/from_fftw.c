/* A real 2D transform and its inverse, with FFTW and with this library. The results are equal. */
#include <fftw3.h>
#include <math.h>
#include <stdio.h>

#include "device.h"

enum { kRows = 6, kColumns = 10, kBins = kColumns / 2 + 1 };

static double image[kRows][kColumns];

typedef struct Results {
  double spectrum[kRows][kBins][2];
  double back[kRows][kColumns];
} Results;

static void withFftw(Results* results) {
  fftw_complex* spectrum = results->spectrum[0];
  fftw_plan forward = fftw_plan_dft_r2c_2d(kRows, kColumns, image[0], spectrum, FFTW_ESTIMATE);
  fftw_plan backward =
      fftw_plan_dft_c2r_2d(kRows, kColumns, spectrum, results->back[0], FFTW_ESTIMATE);
  fftw_execute(forward);
  fftw_execute(backward);
  fftw_execute(forward); /* again, because FFTW's backward transform overwrote the spectrum */
  fftw_destroy_plan(forward);
  fftw_destroy_plan(backward);
}

static clfftPlanHandle realPlan(Device device, clfftDirection direction) {
  const int forward = direction == CLFFT_FORWARD;
  const size_t lengths[] = {kColumns, kRows}; /* trap 1: the reverse of FFTW's order */
  clfftPlanHandle plan = 0;
  require(clfftCreateDefaultPlan(&plan, device.context, CLFFT_2D, lengths));
  require(clfftSetPlanScale(plan, CLFFT_BACKWARD, 1)); /* trap 2: the default is 1/N */
  require(clfftSetPlanPrecision(plan, CLFFT_DOUBLE));  /* trap 3: the default is single */

  size_t real[] = {1, kColumns}, bins[] = {1, kBins}; /* trap 4: no setter packs the bins */
  require(clfftSetPlanInStride(plan, CLFFT_2D, forward ? real : bins));
  require(clfftSetPlanOutStride(plan, CLFFT_2D, forward ? bins : real));
  require(forward ? clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED)
                  : clfftSetLayout(plan, CLFFT_HERMITIAN_INTERLEAVED, CLFFT_REAL));
  require(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE)); /* trap 5: the default is in place */
  return plan;
}

static void withClfft(Results* results) {
  Device device = openDevice();
  const clfftPlanHandle forward = realPlan(device, CLFFT_FORWARD);
  const clfftPlanHandle backward = realPlan(device, CLFFT_BACKWARD);
  require(clfftTransformHost(forward, CLFFT_FORWARD, 1, &device.queue, image, results->spectrum));
  require(clfftTransformHost(backward, CLFFT_BACKWARD, 1, &device.queue, results->spectrum,
                             results->back));
  closeDevice(device);
}

int main(void) {
  for (int y = 0; y < kRows; ++y) {
    for (int x = 0; x < kColumns; ++x) image[y][x] = cos(x * x + 3 * y);
  }
  static Results theirs, ours;
  withFftw(&theirs);
  withClfft(&ours);
  printf("FFTW   bin (2, 1) is %.6f%+.6fi, and 1 comes back as %.1f\n", theirs.spectrum[1][2][0],
         theirs.spectrum[1][2][1], theirs.back[0][0]);
  printf("clfft  bin (2, 1) is %.6f%+.6fi, and 1 comes back as %.1f\n", ours.spectrum[1][2][0],
         ours.spectrum[1][2][1], ours.back[0][0]);

  double errors = 0;
  for (int y = 0; y < kRows; ++y) {
    for (int x = 0; x < kColumns; ++x) errors += fabs(ours.back[y][x] - theirs.back[y][x]);
    for (int k = 0; k < kBins; ++k) {
      errors += hypot(ours.spectrum[y][k][0] - theirs.spectrum[y][k][0],
                      ours.spectrum[y][k][1] - theirs.spectrum[y][k][1]);
    }
  }
  return verdict(errors / kRows / kColumns, 1e-13);
}
