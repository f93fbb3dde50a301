/* What this library adds to the clFFT interface. */
#ifndef CLFFT_EXT_H
#define CLFFT_EXT_H

#include "clFFT.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The status's name, such as "CLFFT_INVALID_PLAN". Never NULL. */
CLFFTAPI const char* clfftGetStatusText(clfftStatus status);

/* The cause of this thread's latest failure, or "" if it has had none. It stays valid until the
 * thread's next failure. */
CLFFTAPI const char* clfftGetLastErrorMessage(void);

/* A baked plan's passes, radices, local memory and scratch, as text for people to read.
 * `needed`, unless NULL, receives the size with the terminating zero. `text`, unless NULL,
 * receives the text and must hold that much. */
CLFFTAPI clfftStatus clfftGetPlanDescription(clfftPlanHandle plan, size_t capacity, char* text,
                                             size_t* needed);

/* One kernel of one run. Later versions may add members at the end. */
typedef struct clfftKernelInfo_ {
  cl_event event; /* retain it to use it after the observer returns */
  const char* name;
  cl_uint index; /* from 0 */
  cl_uint count; /* of kernels in the run */
  size_t globalWorkSize;
  size_t localWorkSize;
  cl_ulong bytesRead; /* of data; constant tables are not counted */
  cl_ulong bytesWritten;
} clfftKernelInfo;

typedef void(CL_CALLBACK* clfftObserver)(const clfftKernelInfo* kernel, void* userData);

/* Has a successful clfftEnqueueTransform call `observer` for each kernel, in order, on the calling
 * thread and with no lock held. NULL removes it. The plan stays baked, and copies do not inherit
 * the observer. */
CLFFTAPI clfftStatus clfftSetPlanObserver(clfftPlanHandle plan, clfftObserver observer,
                                          void* userData);

/* Times several kernels for each pass of the plan, which takes seconds and as much device memory
 * again as the plan's data. It records the fastest in the device's tuning file, where all later
 * plans find them, and leaves this plan baked with them. The queue only names the device. */
CLFFTAPI clfftStatus clfftTunePlan(clfftPlanHandle plan, cl_command_queue queue);

/* The directory of the kernel cache, or "" if it is off. The parameters are those of
 * clfftGetPlanDescription. */
CLFFTAPI clfftStatus clfftGetCachePath(size_t capacity, char* text, size_t* needed);

/* What the kernel cache holds on disk, and its bound. Any of the pointers may be NULL. */
CLFFTAPI clfftStatus clfftGetCacheUsage(cl_ulong* entries, cl_ulong* bytes, cl_ulong* limitBytes);

/* Removes the kernel cache's entries from disk, and no other file. */
CLFFTAPI clfftStatus clfftClearCache(void);

#ifdef __cplusplus
}
#endif

#endif
