/* Fourier resampling from 5 points to 15: a centred spectrum, which the inverse pads on both sides.
 */
#include <math.h>
#include <stdio.h>

#include "device.h"

enum { kCoarse = 5, kFine = 15 };

/* It has the frequencies -2 and 1, which 5 samples can tell apart. */
static cl_float2 waveAt(double time) {
  const cl_float2 value = {{(float)(cos(-4 * PI * time) + 3 * cos(2 * PI * time)),
                            (float)(sin(-4 * PI * time) + 3 * sin(2 * PI * time))}};
  return value;
}

int main(void) {
  cl_float2 data[kFine] = {{{0}}};
  for (int n = 0; n < kCoarse; ++n) data[n] = waveAt((double)n / kCoarse);
  Device device = openDevice();
  cl_mem buffer = upload(device, data, sizeof data);

  const clfftAxis coarse = {.length = kCoarse, .inStride = 1, .outStride = 1};
  const clfftAxis fine = {.length = kFine, .inStride = 1, .outStride = 1, .inLength = kCoarse};
  clfftPlanHandle there = 0;
  clfftPlanHandle back = 0;
  require(clfftCreatePlan(&there, device.context, 1, &coarse));
  require(clfftCreatePlan(&back, device.context, 1, &fine));
  require(clfftSetPlanAxisStart(there, 0, 0, -(kCoarse / 2))); /* writes bins -2 to 2 */
  require(clfftSetPlanAxisStart(back, 0, -(kCoarse / 2), 0));  /* reads them; the others are 0 */
  require(clfftSetPlanScaleDouble(there, CLFFT_FORWARD, 1.0 / kCoarse));
  require(clfftSetPlanScaleDouble(back, CLFFT_BACKWARD, 1));

  require(clfftEnqueueTransform(there, CLFFT_FORWARD, 1, &device.queue, 0, NULL, NULL, &buffer,
                                NULL, NULL));
  download(device, buffer, data, sizeof data);
  for (int s = 0; s < kCoarse; ++s)
    printf("bin %2d has the size %.0f\n", s - kCoarse / 2, hypotf(data[s].s[0], data[s].s[1]));
  require(clfftEnqueueTransform(back, CLFFT_BACKWARD, 1, &device.queue, 0, NULL, NULL, &buffer,
                                NULL, NULL));
  download(device, buffer, data, sizeof data);
  clReleaseMemObject(buffer);
  closeDevice(device);

  double errors = 0;
  for (int n = 0; n < kFine; ++n) {
    const cl_float2 exact = waveAt((double)n / kFine);
    errors += hypotf(data[n].s[0] - exact.s[0], data[n].s[1] - exact.s[1]);
  }
  return verdict(errors / kFine, 1e-5);
}
