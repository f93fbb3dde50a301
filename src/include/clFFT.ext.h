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

/* What a plan does along an axis. Its transformed axes are all convolutions, or all correlations,
 * or any mixture of Fourier, cosine and sine ones. */
typedef enum clfftAxisKind_ {
  CLFFT_AXIS_FOURIER = 0,
  CLFFT_AXIS_BATCH = 1, /* is repeated over */
  CLFFT_AXIS_DCT1 = 2,  /* FFTW's REDFT00 */
  CLFFT_AXIS_DCT2 = 3,  /* REDFT10, "the" DCT */
  CLFFT_AXIS_DCT3 = 4,  /* REDFT01, its inverse */
  CLFFT_AXIS_DCT4 = 5,  /* REDFT11 */
  CLFFT_AXIS_DST1 = 6,  /* RODFT00 */
  CLFFT_AXIS_DST2 = 7,  /* RODFT10 */
  CLFFT_AXIS_DST3 = 8,  /* RODFT01 */
  CLFFT_AXIS_DST4 = 9,  /* RODFT11 */
  /* y[n] = the sum of h[j] x[n + filterOrigin - j]. Beyond its ends x repeats, or is zero. */
  CLFFT_AXIS_CIRCULAR_CONVOLUTION = 10,
  CLFFT_AXIS_LINEAR_CONVOLUTION = 11,
  /* y[n] = the sum of conj(h[j]) x[n - filterOrigin + j]. */
  CLFFT_AXIS_CIRCULAR_CORRELATION = 12,
  CLFFT_AXIS_LINEAR_CORRELATION = 13
} clfftAxisKind;

/* Leave the members that you do not need at 0. A negative stride is written as (size_t)-3.
 * Along a batch axis of a convolution or correlation, a `filterLength` of `length` gives each item
 * its own filter, and an `inLength` of 1 gives all of them the same input. */
typedef struct clfftAxis_ {
  clfftAxisKind kind;
  size_t length;
  size_t inStride;
  size_t outStride;
  size_t inLength;     /* only this many elements are read, and the others are zero; 0 for all */
  size_t outLength;    /* only this many results are written; 0 for all */
  size_t filterLength; /* 0 for `length` */
  size_t filterOrigin;
} clfftAxis;

/* Replaces each stride of 0 by that of packed data with these layouts, first axis fastest. Other
 * strides stay, and later axes go on from them. Out of place, an axis has room for its stored
 * elements. In place it has room for all, and real rows are padded to the size of their bins. */
CLFFTAPI clfftStatus clfftPackStrides(size_t axisCount, clfftAxis* axes, clfftLayout in,
                                      clfftLayout out, clfftResultLocation location);

/* A plan with 1 to 32 axes, in any order. If it becomes a real one, its first transformed axis is
 * the halved one. Plans of only cosines and sines start with real layouts; all else is as after
 * clfftCreateDefaultPlan. Such a plan may also have a real input and a complex output, which gets
 * the whole spectrum, in either direction. */
CLFFTAPI clfftStatus clfftCreatePlan(clfftPlanHandle* plan, cl_context context, size_t axisCount,
                                     const clfftAxis* axes);

/* Any plan's transformed axes, and then its batch axes, of which there is at least one. `count`,
 * unless NULL, receives their number. `axes`, unless NULL, must have room for them. */
CLFFTAPI clfftStatus clfftGetPlanAxes(clfftPlanHandle plan, size_t capacity, clfftAxis* axes,
                                      size_t* count);

/* The setting of clfftGetPlanScale and clfftSetPlanScale, without rounding to single precision. */
CLFFTAPI clfftStatus clfftGetPlanScaleDouble(clfftPlanHandle plan, clfftDirection direction,
                                             cl_double* scale);
CLFFTAPI clfftStatus clfftSetPlanScaleDouble(clfftPlanHandle plan, clfftDirection direction,
                                             cl_double scale);

/* The sign in the exponent of a forward transform: -1 by default, or 1. Backward has the other. */
CLFFTAPI clfftStatus clfftGetPlanExponentSign(clfftPlanHandle plan, cl_int* sign);
CLFFTAPI clfftStatus clfftSetPlanExponentSign(clfftPlanHandle plan, cl_int sign);

/* What a bake aims at. A new plan has CLFFT_EFFORT_FULL, unless the environment says otherwise. */
typedef enum clfftEffort_ {
  CLFFT_EFFORT_FULL = 0, /* the fastest kernels, which are compiled for the plan's size */
  CLFFT_EFFORT_QUICK = 1 /* kernels that many sizes share, so that a new size seldom compiles */
} clfftEffort;

CLFFTAPI clfftStatus clfftGetPlanEffort(clfftPlanHandle plan, clfftEffort* effort);
CLFFTAPI clfftStatus clfftSetPlanEffort(clfftPlanHandle plan, clfftEffort effort);

/* How the numbers of one side are kept in memory. Arithmetic is in the plan's precision. */
typedef enum clfftStorage_ {
  CLFFT_STORAGE_FULL = 0,
  CLFFT_STORAGE_HALF = 1, /* IEEE 754 binary16, for a single-precision plan */
  /* Integers, which keep their values. They are for the input of an out-of-place plan. */
  CLFFT_STORAGE_INT8 = 2,
  CLFFT_STORAGE_UINT8 = 3,
  CLFFT_STORAGE_INT16 = 4,
  CLFFT_STORAGE_UINT16 = 5,
  CLFFT_STORAGE_INT32 = 6,
  CLFFT_STORAGE_UINT32 = 7
} clfftStorage;

CLFFTAPI clfftStatus clfftGetPlanStorage(clfftPlanHandle plan, clfftStorage* in, clfftStorage* out);
CLFFTAPI clfftStatus clfftSetPlanStorage(clfftPlanHandle plan, clfftStorage in, clfftStorage out);

/* Where the stored part of a transformed axis starts: stored element s is element (start + s) of
 * the axis, modulo its length. So -(length / 2) centres a spectrum. Here and below, `axis` counts
 * the transformed axes from 0. */
CLFFTAPI clfftStatus clfftGetPlanAxisStart(clfftPlanHandle plan, size_t axis, cl_long* in,
                                           cl_long* out);
CLFFTAPI clfftStatus clfftSetPlanAxisStart(clfftPlanHandle plan, size_t axis, cl_long in,
                                           cl_long out);

typedef enum clfftSide_ { CLFFT_INPUT = 0, CLFFT_OUTPUT = 1 } clfftSide;

/* A factor for each stored element along a transformed axis, such as a window. The setter copies
 * them; a `count` of 0 removes them. The getter's parameters are those of clfftGetPlanAxes. */
CLFFTAPI clfftStatus clfftGetPlanWeights(clfftPlanHandle plan, clfftSide side, size_t axis,
                                         size_t capacity, cl_double* weights, size_t* count);
CLFFTAPI clfftStatus clfftSetPlanWeights(clfftPlanHandle plan, clfftSide side, size_t axis,
                                         size_t count, const cl_double* weights);

/* What is stored of each scaled result z. Unless it is z itself, the output is one buffer of real
 * numbers, which its strides count. */
typedef enum clfftResultForm_ {
  CLFFT_RESULT_PLAIN = 0,
  CLFFT_RESULT_MAGNITUDE = 1, /* |z| */
  CLFFT_RESULT_POWER = 2      /* |z|^2 */
} clfftResultForm;

CLFFTAPI clfftStatus clfftGetPlanResultForm(clfftPlanHandle plan, clfftResultForm* form);
CLFFTAPI clfftStatus clfftSetPlanResultForm(clfftPlanHandle plan, clfftResultForm form);

/* Replaces one side's callback by a function that changes each value after it is loaded, or before
 * it is stored. T is float2 or float, and in double precision each float is a double:
 *   T name(T value, const ulong* index, __global void* data, const float* scalars)
 * `index` has the element's index along each axis of clfftGetPlanAxes. */
CLFFTAPI clfftStatus clfftSetPlanIndexedCallback(clfftPlanHandle plan, clfftSide side,
                                                 const char* name, const char* source);

/* What one side's callback gets from the next run on: a buffer, which may be NULL, and for an
 * indexed callback up to 8 scalars. The plan stays baked. */
CLFFTAPI clfftStatus clfftSetPlanCallbackData(clfftPlanHandle plan, clfftSide side, cl_mem data,
                                              size_t count, const cl_double* scalars);

/* The same for an indexed callback whose `data` starts `byteOffset` bytes into the buffer. */
CLFFTAPI clfftStatus clfftSetPlanCallbackDataAt(clfftPlanHandle plan, clfftSide side, cl_mem data,
                                                size_t byteOffset, size_t count,
                                                const cl_double* scalars);

/* clfftEnqueueTransform on data that starts anywhere in its buffers. The offsets count in the units
 * of each side's strides, and for scratch in complex numbers of the plan's precision. In place, the
 * output starts where the input does. */
CLFFTAPI clfftStatus clfftEnqueueTransformAt(clfftPlanHandle plan, clfftDirection direction,
                                             cl_command_queue queue, cl_uint waitCount,
                                             const cl_event* waitList, cl_event* done,
                                             const cl_mem* inputs, size_t inputOffset,
                                             const cl_mem* outputs, size_t outputOffset,
                                             cl_mem scratch, size_t scratchOffset);

/* Prepares the filter of a convolution or correlation, baking first if need be. The filter is
 * packed, first axis fastest, in the plan's precision: real for a real plan, otherwise interleaved.
 * It is no longer needed once `done` completes. Later runs on any queue wait for it, and use it
 * until the next filter, or until a setter unbakes the plan. That of the scale does not. */
CLFFTAPI clfftStatus clfftEnqueueFilter(clfftPlanHandle plan, cl_command_queue queue,
                                        cl_uint waitCount, const cl_event* waitList, cl_event* done,
                                        cl_mem filter, size_t offset);

/* The same, given the filter's unscaled forward transform: interleaved, in natural order, and for a
 * real plan halved along the first axis. The axes must be circular, with full filters and no
 * origin. */
CLFFTAPI clfftStatus clfftEnqueueFilterSpectrum(clfftPlanHandle plan, cl_command_queue queue,
                                                cl_uint waitCount, const cl_event* waitList,
                                                cl_event* done, cl_mem spectrum, size_t offset);

/* Runs the plan on arrays in the host's memory, and waits. The pointers are those of element 0, and
 * in place the output is the input or NULL. The arrays may be larger than a device. The queues name
 * the devices, which may be of any contexts, and which share the work. */
CLFFTAPI clfftStatus clfftTransformHost(clfftPlanHandle plan, clfftDirection direction,
                                        cl_uint queueCount, const cl_command_queue* queues,
                                        const void* input, void* output);

/* The same for planar layouts. A side that is not planar has NULL for its imaginary plane. */
CLFFTAPI clfftStatus clfftTransformHostPlanar(clfftPlanHandle plan, clfftDirection direction,
                                              cl_uint queueCount, const cl_command_queue* queues,
                                              const void* inputReal, const void* inputImaginary,
                                              void* outputReal, void* outputImaginary);

/* Copies the filter for those two functions. It lies as for clfftEnqueueFilter, and lasts as long.
 */
CLFFTAPI clfftStatus clfftSetHostFilter(clfftPlanHandle plan, const void* filter);

/* The shortest length from `least` on that is a product of 2, 3, 5 and 7. */
CLFFTAPI clfftStatus clfftGetFastLength(size_t least, size_t* length);

/* The device memory that the plan holds now: its tables, weights, filters, scratch and copies of
 * buffers. A run can add to it. It is 0 if the plan is not baked. */
CLFFTAPI clfftStatus clfftGetPlanMemoryUsage(clfftPlanHandle plan, cl_ulong* bytes);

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

/* Times several ways to run the plan, which takes seconds and as much device memory
 * again as the plan's data. It records the fastest in the device's tuning file, where all later
 * plans find them, and leaves this plan baked with them. The queue only names the device. */
CLFFTAPI clfftStatus clfftTunePlan(clfftPlanHandle plan, cl_command_queue queue);

/* A formula is a whole job as text: transforms, arithmetic and sums over arrays with named axes.
 *
 *   in real signal[hop*frame + n], window[n]
 *   out power[k] = mean(abs2(rfft(window * signal, n -> k)), frame)
 *
 * The manual's page "Formulas" has the language. */
typedef size_t clfftFormulaHandle;

/* Reads the text, and refuses a mistake with its line and the name that the line defines. */
CLFFTAPI clfftStatus clfftCreateFormula(clfftFormulaHandle* formula, cl_context context,
                                        clfftPrecision precision, const char* text);

/* Sets the handle to 0. Runs that are queued go on. */
CLFFTAPI clfftStatus clfftDestroyFormula(clfftFormulaHandle* formula);

/* The length of an axis, or the value of a size. A change unbakes the formula. */
CLFFTAPI clfftStatus clfftSetFormulaLength(clfftFormulaHandle formula, const char* name,
                                           size_t length);

/* How an array lies in memory, with one length and one stride for each of its `count` subscripts.
 * If `lengths` is NULL they follow from the axes, and otherwise the axes follow from them. If
 * `strides` is NULL it is packed, last subscript fastest. A change unbakes the formula. */
CLFFTAPI clfftStatus clfftSetFormulaArray(clfftFormulaHandle formula, const char* name,
                                          clfftStorage storage, size_t count, const size_t* lengths,
                                          const size_t* strides);

/* Whether an array is CLFFT_REAL or CLFFT_COMPLEX_INTERLEAVED, and the lengths that follow from
 * all that has been set. `layout` may be NULL, and the rest is as for clfftGetPlanAxes. */
CLFFTAPI clfftStatus clfftGetFormulaArray(clfftFormulaHandle formula, const char* name,
                                          clfftLayout* layout, size_t capacity, size_t* lengths,
                                          size_t* count);

/* These two hold for the runs that are queued after them, and leave the formula baked. The offset
 * is that of element 0, in elements. The buffer is not retained. */
CLFFTAPI clfftStatus clfftSetFormulaScalar(clfftFormulaHandle formula, const char* name,
                                           cl_double value);
CLFFTAPI clfftStatus clfftSetFormulaBuffer(clfftFormulaHandle formula, const char* name,
                                           cl_mem buffer, size_t offset);

/* Builds the kernels, which the first run would otherwise do. The queue only names the device. */
CLFFTAPI clfftStatus clfftBakeFormula(clfftFormulaHandle formula, cl_command_queue queue);

CLFFTAPI clfftStatus clfftEnqueueFormula(clfftFormulaHandle formula, cl_command_queue queue,
                                         cl_uint waitCount, const cl_event* waitList,
                                         cl_event* done);

typedef enum clfftNames_ {
  CLFFT_NAMES_INPUTS = 0,
  CLFFT_NAMES_OUTPUTS = 1,
  CLFFT_NAMES_SCALARS = 2,
  CLFFT_NAMES_LENGTHS = 3 /* axes and sizes */
} clfftNames;

/* The names of one kind, in the text's order and with spaces between them. The other parameters are
 * those of clfftGetPlanDescription. */
CLFFTAPI clfftStatus clfftGetFormulaNames(clfftFormulaHandle formula, clfftNames kind,
                                          size_t capacity, char* text, size_t* needed);

/* As clfftSetPlanObserver, clfftGetPlanDescription and clfftGetPlanMemoryUsage. */
CLFFTAPI clfftStatus clfftSetFormulaObserver(clfftFormulaHandle formula, clfftObserver observer,
                                             void* userData);
CLFFTAPI clfftStatus clfftGetFormulaDescription(clfftFormulaHandle formula, size_t capacity,
                                                char* text, size_t* needed);
CLFFTAPI clfftStatus clfftGetFormulaMemoryUsage(clfftFormulaHandle formula, cl_ulong* bytes);

/* What clfftCalibrateDevice measured. */
typedef struct clfftCalibration_ {
  cl_double memoryBytesPerSecond; /* read and written, in a large copy */
  cl_double singleOpsPerSecond;   /* a multiply-add is one operation */
  cl_double doubleOpsPerSecond;   /* 0 without double precision */
  cl_double launchSeconds;
  cl_ulong cacheBytes;  /* of the last level; 0 if none showed */
  cl_ulong localBytes;  /* the most that a work-group could use; 0 if that is not known */
  cl_uint changesPlans; /* 0 if the library knows the device better already */
} clfftCalibration;

/* Measures the device, which takes seconds and up to 1 GiB of its memory. It records the results in
 * the device's tuning file, where all later plans find them; plans that are baked stay as they are.
 * The queue only names the device and a context. `measured` may be NULL. */
CLFFTAPI clfftStatus clfftCalibrateDevice(cl_command_queue queue, clfftCalibration* measured);

/* The device's tuning file, which need not exist yet, or "" if there is no folder for one. The
 * other parameters are those of clfftGetPlanDescription. */
CLFFTAPI clfftStatus clfftGetTuningPath(cl_device_id device, size_t capacity, char* text,
                                        size_t* needed);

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
