/* Fourier transforms of values at points that lie off the grid. */
#ifndef CLFFT_NUFFT_H
#define CLFFT_NUFFT_H

#include "clFFT.ext.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef size_t clfftNufftHandle;

/* What lies on the other side of the points. */
typedef enum clfftNufftKind_ {
  CLFFT_NUFFT_MODES = 1,       /* types 1 and 2: N integers an axis, from -(N / 2) on */
  CLFFT_NUFFT_FREQUENCIES = 2, /* type 3: any real frequencies */
  CLFFT_NUFFT_CELLS = 3        /* no transform: a periodic grid, with cell j at 2 pi j / N */
} clfftNufftKind;

/* With the sign s, points x[j], and modes or frequencies k: */
typedef enum clfftNufftOperation_ {
  CLFFT_NUFFT_TO_POINTS = 1,   /* c[j] = the sum of f[k] exp(s i k.x[j]): type 2 */
  CLFFT_NUFFT_FROM_POINTS = 2, /* f[k] = the sum of c[j] exp(-s i k.x[j]): types 1 and 3 */
  CLFFT_NUFFT_NORMAL = 3       /* to the points, times their weights, and from them */
} clfftNufftOperation;

typedef enum clfftModeOrder_ {
  CLFFT_MODES_CENTRED = 0, /* -(N / 2), ..., -1, 0, 1, ... */
  CLFFT_MODES_FFT = 1      /* 0, 1, ..., -(N / 2), ..., -1 */
} clfftModeOrder;

/* Real numbers of the plan's precision. Along axis a, point j has the coordinate
 * buffers[a][offsets[a] + j * stride]. A stride of 0 means 1. */
typedef struct clfftPoints_ {
  size_t count;
  cl_mem buffers[3];
  size_t offsets[3];
  size_t stride;
} clfftPoints;

/* `lengths` has the number of modes or cells along each axis, and the first axis is the fastest in
 * memory. Frequencies need none. The relative error of a run is within twice the tolerance, which
 * may be as low as 1e-6 in single precision and 1e-13 in double. */
CLFFTAPI clfftStatus clfftCreateNufft(clfftNufftHandle* plan, cl_context context,
                                      clfftPrecision precision, clfftNufftKind kind,
                                      size_t dimensions, const size_t* lengths,
                                      cl_double tolerance);

/* Sets the handle to 0. Runs that are queued go on. */
CLFFTAPI clfftStatus clfftDestroyNufft(clfftNufftHandle* plan);

/* The sign is -1 by default, or 1. The modes are centred by default. Both keep the points. */
CLFFTAPI clfftStatus clfftSetNufftSign(clfftNufftHandle plan, cl_int sign);
CLFFTAPI clfftStatus clfftSetNufftModeOrder(clfftNufftHandle plan, clfftModeOrder order);

/* Takes the points, and for CLFFT_NUFFT_FREQUENCIES those too; otherwise `frequencies` is NULL.
 * Coordinates may be any finite numbers. It waits until it has read them, and keeps no buffer.
 * The first call ties the plan to the queue's device. Runs that are queued keep their points. */
CLFFTAPI clfftStatus clfftSetNufftPoints(clfftNufftHandle plan, cl_command_queue queue,
                                         cl_uint waitCount, const cl_event* waitList,
                                         const clfftPoints* points, const clfftPoints* frequencies);

/* Takes a finite real weight for each point, for CLFFT_NUFFT_NORMAL, and waits as above. A NULL
 * buffer or new points make all weights 1. */
CLFFTAPI clfftStatus clfftSetNufftWeights(clfftNufftHandle plan, cl_command_queue queue,
                                          cl_uint waitCount, const cl_event* waitList,
                                          cl_mem weights, size_t offset);

/* Runs on `vectors` packed vectors of interleaved complex numbers, one after another. The offsets
 * count complex numbers. The input is kept, and must lie apart from the output. A side that has no
 * elements needs no buffer. */
CLFFTAPI clfftStatus clfftEnqueueNufft(clfftNufftHandle plan, clfftNufftOperation operation,
                                       size_t vectors, cl_command_queue queue, cl_uint waitCount,
                                       const cl_event* waitList, cl_event* done, cl_mem input,
                                       size_t inputOffset, cl_mem output, size_t outputOffset);

/* For CLFFT_NUFFT_CELLS: the factor that undoes the window's effect on a wave of this many cycles a
 * cell along one axis, from -1/4 to 1/4. It is 1 for a constant. */
CLFFTAPI clfftStatus clfftGetNufftCorrection(clfftNufftHandle plan, cl_double frequency,
                                             cl_double* factor);

/* As clfftSetPlanObserver, clfftGetPlanDescription and clfftGetPlanMemoryUsage. The description
 * needs points. */
CLFFTAPI clfftStatus clfftSetNufftObserver(clfftNufftHandle plan, clfftObserver observer,
                                           void* userData);
CLFFTAPI clfftStatus clfftGetNufftDescription(clfftNufftHandle plan, size_t capacity, char* text,
                                              size_t* needed);
CLFFTAPI clfftStatus clfftGetNufftMemoryUsage(clfftNufftHandle plan, cl_ulong* bytes);

#ifdef __cplusplus
}
#endif

#endif
