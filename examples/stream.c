/* Filters a stream in chunks. Each run sees one chunk, and the end of the chunk before it. */
#include <math.h>

#include "device.h"

enum { kTaps = 63, kHistory = kTaps - 1, kChunk = 1000, kChunks = 5 };

static float taps[kTaps];
static float stream[kChunks * kChunk];
static float results[kChunks * kChunk];
static float silence[kHistory + kChunk];

int main(void) {
  for (int j = 0; j < kTaps; ++j) taps[j] = expf((float)-j / 16) / 16;
  for (int n = 0; n < kChunks * kChunk; ++n) stream[n] = (float)sin(1e-4 * n * n);
  Device device = openDevice();
  cl_mem filter = upload(device, taps, sizeof taps);
  cl_mem input = upload(device, silence, sizeof silence);
  cl_mem output = upload(device, NULL, kChunk * sizeof(float));

  const clfftAxis axis = {.kind = CLFFT_AXIS_LINEAR_CONVOLUTION,
                          .length = kHistory + kChunk,
                          .inStride = 1,
                          .outStride = 1,
                          .outLength = kChunk,
                          .filterLength = kTaps,
                          .filterOrigin = kHistory};
  clfftPlanHandle plan = 0;
  require(clfftCreatePlan(&plan, device.context, 1, &axis));
  require(clfftSetLayout(plan, CLFFT_REAL, CLFFT_REAL));
  require(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
  require(clfftEnqueueFilter(plan, device.queue, 0, NULL, NULL, filter, 0));

  const size_t historyBytes = kHistory * sizeof(float);
  const size_t chunkBytes = kChunk * sizeof(float);
  for (size_t first = 0; first < (size_t)kChunks * kChunk; first += kChunk) {
    requireOpenCl(clEnqueueWriteBuffer(device.queue, input, CL_FALSE, historyBytes, chunkBytes,
                                       &stream[first], 0, NULL, NULL),
                  "writing a chunk");
    require(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &device.queue, 0, NULL, NULL, &input,
                                  &output, NULL));
    requireOpenCl(
        clEnqueueCopyBuffer(device.queue, input, input, chunkBytes, 0, historyBytes, 0, NULL, NULL),
        "keeping its end");
    download(device, output, &results[first], chunkBytes);
  }
  clReleaseMemObject(output);
  clReleaseMemObject(input);
  clReleaseMemObject(filter);
  closeDevice(device);

  double errors = 0;
  for (int n = 0; n < kChunks * kChunk; ++n) {
    double sum = 0;
    for (int j = 0; j < kTaps && j <= n; ++j) sum += (double)taps[j] * stream[n - j];
    errors += fabs(sum - results[n]);
  }
  return verdict(errors / kChunks / kChunk, 1e-6);
}
