/* The spectrum of a tone that was sampled at irregular times. */
#include <clFFT.nufft.h>
#include <math.h>
#include <stdio.h>

#include "device.h"

enum { kPoints = 1000, kModes = 64, kTone = 5 };

int main(void) {
  static float times[kPoints];
  static float samples[kPoints][2];
  static float modes[kModes][2];
  for (int j = 0; j < kPoints; ++j) {
    times[j] = (float)j * 2.4F; /* any finite numbers: their period is 2 pi */
    samples[j][0] = (float)cos(kTone * (double)times[j]);
    samples[j][1] = (float)-sin(kTone * (double)times[j]);
  }
  Device device = openDevice();
  cl_mem x = upload(device, times, sizeof times);
  cl_mem c = upload(device, samples, sizeof samples);
  cl_mem f = upload(device, modes, sizeof modes);

  const size_t length = kModes;
  const clfftPoints points = {.count = kPoints, .buffers = {x}};
  clfftNufftHandle plan = 0;
  require(
      clfftCreateNufft(&plan, device.context, CLFFT_SINGLE, CLFFT_NUFFT_MODES, 1, &length, 1e-5));
  require(clfftSetNufftPoints(plan, device.queue, 0, NULL, &points, NULL));
  require(
      clfftEnqueueNufft(plan, CLFFT_NUFFT_FROM_POINTS, 1, device.queue, 0, NULL, NULL, c, 0, f, 0));
  require(clfftDestroyNufft(&plan));

  download(device, f, modes, sizeof modes);
  const float peak = modes[kModes / 2 + kTone][0];
  printf("mode %d is %.1f\n", kTone, peak);
  clReleaseMemObject(x);
  clReleaseMemObject(c);
  clReleaseMemObject(f);
  closeDevice(device);
  return fabsf(peak - kPoints) < 2e-5F * kPoints ? 0 : 1;
}
