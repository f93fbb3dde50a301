/* A program as clFFT's users write them, in C89 and with the oldest names. It never tears down,
 * and prints nothing unless something is wrong. */
#include <stdio.h>

#include <clAmdFft.h>
#include <clFFT.ext.h>
#include <clFFT.timer.h>

#define LENGTH 17

static int failed(const char* step) {
  printf("%s: %s\n", step, clfftGetLastErrorMessage());
  return 1;
}

int main(void) {
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  cl_context context = NULL;
  cl_command_queue queue = NULL;
  cl_mem buffer = NULL;
  clfftSetupData setup;
  clAmdFftPlanHandle plan = 0;
  enum clfftDim_ dim = CLFFT_1D;
  size_t length = LENGTH;
  float data[2 * LENGTH] = {3, 4};
  size_t i = 0;

  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL);

  if (clfftInitSetupData(&setup) || setup.minor != clfftVersionMinor) return failed("version");
  if (clAmdFftSetup(&setup) || clAmdFftCreateDefaultPlan(&plan, context, dim, &length) ||
      clAmdFftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &buffer, NULL,
                               NULL) ||
      clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL)) {
    return failed("transform");
  }
  for (i = 0; i < length; ++i) {
    if (data[2 * i] != 3 || data[2 * i + 1] != 4) return failed("result");
  }
  return 0;
}
