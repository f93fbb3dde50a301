/* The power spectrogram of a rising tone, in one kernel. The frames overlap in one buffer, so the
 * signal is never copied. */
#include <math.h>
#include <stdio.h>

#include "device.h"

enum {
  kFrame = 256,
  kHop = 64,
  kFrames = 61,
  kBins = kFrame / 2 + 1,
  kSamples = (kFrames - 1) * kHop + kFrame
};

static float samples[kSamples];
static double window[kFrame];
static float power[kFrames][kBins];

/* The distance of a result's magnitude from that of its defining sum. */
static double errorAt(int frame, int bin) {
  double re = 0;
  double im = 0;
  for (int n = 0; n < kFrame; ++n) {
    re += samples[frame * kHop + n] * window[n] * cos(2 * PI * n * bin / kFrame);
    im -= samples[frame * kHop + n] * window[n] * sin(2 * PI * n * bin / kFrame);
  }
  return fabs(hypot(re, im) - sqrtf(power[frame][bin]));
}

static int loudestBin(int frame) {
  int loudest = 0;
  for (int bin = 0; bin < kBins; ++bin) {
    if (power[frame][bin] > power[frame][loudest]) loudest = bin;
  }
  return loudest;
}

int main(void) {
  for (int n = 0; n < kSamples; ++n) samples[n] = (float)sin(0.4 * PI * n * n / kSamples);
  for (int n = 0; n < kFrame; ++n) window[n] = pow(sin(PI * n / kFrame), 2);
  Device device = openDevice();
  cl_mem signal = upload(device, samples, sizeof samples);
  cl_mem result = upload(device, NULL, sizeof power);

  clfftAxis axes[] = {{.kind = CLFFT_AXIS_FOURIER, .length = kFrame},
                      {.kind = CLFFT_AXIS_BATCH, .length = kFrames, .inStride = kHop}};
  require(clfftPackStrides(2, axes, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED, CLFFT_OUTOFPLACE));
  clfftPlanHandle plan = 0;
  require(clfftCreatePlan(&plan, device.context, 2, axes));
  require(clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED));
  require(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
  require(clfftSetPlanWeights(plan, CLFFT_INPUT, 0, kFrame, window));
  require(clfftSetPlanResultForm(plan, CLFFT_RESULT_POWER));
  require(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &device.queue, 0, NULL, NULL, &signal,
                                &result, NULL));
  download(device, result, power, sizeof power);
  clReleaseMemObject(result);
  clReleaseMemObject(signal);
  closeDevice(device);

  double errors = 0;
  for (int frame = 0; frame < kFrames; ++frame) {
    if (frame % 10 == 0) printf("frame %2d peaks at bin %d\n", frame, loudestBin(frame));
    for (int bin = 0; bin < kBins; ++bin) errors += errorAt(frame, bin);
  }
  return verdict(errors / kFrames / kBins, 1e-5);
}
