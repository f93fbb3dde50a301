/* Welch's average of the power spectrum of a faint tone in noise. No frame and no spectrum is ever
 * stored. */
#include <math.h>
#include <stdio.h>

#include "device.h"

enum {
  kLength = 128,
  kHop = 32,
  kFrames = 200,
  kBins = kLength / 2 + 1,
  kSamples = (kFrames - 1) * kHop + kLength
};

static const char* const kWelch =
    "in real signal[hop*frame + n], window[n]\n"
    "spectrum = rfft(window * signal, n -> k)\n"
    "out power[k] = mean(abs2(spectrum), frame)\n";

static float samples[kSamples];
static float hann[kLength];
static float average[kBins];

static double definingSum(int bin) {
  double sum = 0;
  for (int frame = 0; frame < kFrames; ++frame) {
    double re = 0;
    double im = 0;
    for (int n = 0; n < kLength; ++n) {
      re += samples[frame * kHop + n] * hann[n] * cos(2 * PI * n * bin / kLength);
      im -= samples[frame * kHop + n] * hann[n] * sin(2 * PI * n * bin / kLength);
    }
    sum += re * re + im * im;
  }
  return sum / kFrames;
}

int main(void) {
  unsigned long long state = 1;
  for (int n = 0; n < kSamples; ++n) {
    state = state * 48271 % 2147483647;
    samples[n] = (float)((double)state / 2147483647 - 0.5 + 0.1 * sin(2 * PI * 20 * n / kLength));
  }
  for (int n = 0; n < kLength; ++n) hann[n] = (float)pow(sin(PI * n / kLength), 2);
  Device device = openDevice();
  cl_mem signal = upload(device, samples, sizeof samples);
  cl_mem window = upload(device, hann, sizeof hann);
  cl_mem power = upload(device, NULL, sizeof average);

  clfftFormulaHandle welch = 0;
  require(clfftCreateFormula(&welch, device.context, CLFFT_SINGLE, kWelch));
  require(clfftSetFormulaLength(welch, "hop", kHop));
  require(clfftSetFormulaLength(welch, "n", kLength));
  require(clfftSetFormulaLength(welch, "frame", kFrames));
  require(clfftSetFormulaBuffer(welch, "signal", signal, 0));
  require(clfftSetFormulaBuffer(welch, "window", window, 0));
  require(clfftSetFormulaBuffer(welch, "power", power, 0));
  require(clfftEnqueueFormula(welch, device.queue, 0, NULL, NULL));
  download(device, power, average, sizeof average);
  require(clfftDestroyFormula(&welch));
  clReleaseMemObject(power);
  clReleaseMemObject(window);
  clReleaseMemObject(signal);
  closeDevice(device);

  int loudest = 0;
  double error = 0;
  for (int bin = 0; bin < kBins; ++bin) {
    if (average[bin] > average[loudest]) loudest = bin;
    error += fabs(average[bin] / definingSum(bin) - 1) / kBins;
  }
  printf("the tone is in bin %d\n", loudest);
  return verdict(error, 1e-6);
}
