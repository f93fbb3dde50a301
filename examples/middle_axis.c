/* Transforms only the middle axis of a 3D array, which starts 7 elements into its buffer. */
#include <math.h>
#include <stdio.h>

#include "device.h"

enum { kHeader = 7, kElements = 30 * 20 * 10 };

int main(void) {
  static cl_float2 data[kHeader + kElements]; /* the array is [30][20][10] */
  for (int at = 0; at < kHeader + kElements; ++at) data[at].s[0] = 1;
  Device device = openDevice();
  cl_mem buffer = upload(device, data, sizeof data);

  clfftAxis axes[] = {{.kind = CLFFT_AXIS_BATCH, .length = 10},
                      {.kind = CLFFT_AXIS_FOURIER, .length = 20},
                      {.kind = CLFFT_AXIS_BATCH, .length = 30}};
  require(clfftPackStrides(3, axes, CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED,
                           CLFFT_INPLACE)); /* 1, 10 and 200 */
  clfftPlanHandle plan = 0;
  require(clfftCreatePlan(&plan, device.context, 3, axes));
  require(clfftEnqueueTransformAt(plan, CLFFT_FORWARD, device.queue, 0, NULL, NULL, &buffer,
                                  kHeader, NULL, 0, NULL, 0));
  download(device, buffer, data, sizeof data);
  clReleaseMemObject(buffer);
  closeDevice(device);

  /* Twenty ones add up to 20 in bin 0, and to nothing in the other bins. */
  const cl_float2* array = data + kHeader;
  printf("the header still holds %.0f, and bin 0 holds %.0f\n", data[kHeader - 1].s[0],
         array[0].s[0]);
  double errors = 0;
  for (int at = 0; at < kElements; ++at)
    errors += hypot(array[at].s[0] - (at / 10 % 20 == 0 ? 20.0 : 0.0), array[at].s[1]);
  return verdict(errors / kElements, 1e-6);
}
