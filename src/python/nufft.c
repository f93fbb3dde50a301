#include "nufft.h"

#include "clFFT.nufft.h"
#include "core.h"

typedef struct {
  PyObject base;
  clfftNufftHandle handle;
  size_t realBytes;
} Nufft;

enum { kMostAxes = 3 };

static PyObject* newNufft(PyTypeObject* type, PyObject* arguments, PyObject* Py_UNUSED(names)) {
  cl_context context = NULL;
  int isDouble = 0;
  int kind = 0;
  size_t dimensions = 0;
  size_t lengths[kMostAxes] = {0};
  double tolerance = 0;
  int sign = 0;
  int isInFftOrder = 0;
  if (!PyArg_ParseTuple(arguments, "O&piO&(O&O&O&)dip", toHandle, &context, &isDouble, &kind,
                        toSize, &dimensions, toSize, &lengths[0], toSize, &lengths[1], toSize,
                        &lengths[2], &tolerance, &sign, &isInFftOrder))
    return NULL;
  Nufft* self = (Nufft*)PyType_GenericAlloc(type, 0);
  if (!self) return NULL;
  self->realBytes = isDouble ? sizeof(cl_double) : sizeof(cl_float);
  clfftStatus status =
      clfftCreateNufft(&self->handle, context, isDouble ? CLFFT_DOUBLE : CLFFT_SINGLE,
                       (clfftNufftKind)kind, dimensions, lengths, tolerance);
  if (!status) status = clfftSetNufftSign(self->handle, sign);
  if (!status && isInFftOrder) status = clfftSetNufftModeOrder(self->handle, CLFFT_MODES_FFT);
  if (!status) return &self->base;
  raiseStatus(status);
  Py_DECREF(&self->base);
  return NULL;
}

static void deleteNufft(PyObject* object) {
  Nufft* self = (Nufft*)object;
  if (self->handle) clfftDestroyNufft(&self->handle);
  freeObject(object);
}

typedef struct {
  const Nufft* plan;
  clfftNufftOperation operation;
  size_t vectors;
  clfftPoints sets[2]; /* the points, and any frequencies */
  Py_ssize_t setCount;
  Operand operands[2 * kMostAxes];
} NufftCall;

/* An empty array is None, and has no buffer. */
static PyObject* submitWith(Submit submit, NufftCall* call, cl_command_queue queue,
                            PyObject* arrays, size_t unit) {
  const Py_ssize_t count = PyTuple_Size(arrays);
  if (count > 2 * kMostAxes) return PyErr_Format(PyExc_TypeError, "too many arrays");
  Operand present[2 * kMostAxes];
  Py_ssize_t presentCount = 0;
  int failed = 0;
  for (Py_ssize_t i = 0; i < count && !failed; ++i) {
    PyObject* array = PyTuple_GetItem(arrays, i);
    if (array == Py_None) continue;
    failed = readOperand(array, unit, &call->operands[i]) < 0;
    present[presentCount++] = call->operands[i];
  }
  PyObject* done = failed ? NULL : enqueueWith(submit, call, queue, present, presentCount);
  for (Py_ssize_t i = 0; i < count; ++i) releaseOperand(&call->operands[i]);
  return done;
}

/* The setters wait, so any event will do for theirs. */
static clfftStatus withEvent(clfftStatus status, cl_command_queue queue, cl_event* done) {
  return status ? status : (clfftStatus)clEnqueueMarkerWithWaitList(queue, 0, NULL, done);
}

static clfftStatus submitPoints(const void* command, cl_command_queue queue, cl_uint count,
                                const cl_event* wait, cl_event* done) {
  NufftCall call = *(const NufftCall*)command;
  for (int i = 0; i < 2 * kMostAxes; ++i) {
    call.sets[i / kMostAxes].buffers[i % kMostAxes] = call.operands[i].buffer;
    call.sets[i / kMostAxes].offsets[i % kMostAxes] = call.operands[i].offset;
  }
  return withEvent(clfftSetNufftPoints(call.plan->handle, queue, count, wait, &call.sets[0],
                                       call.setCount == 2 ? &call.sets[1] : NULL),
                   queue, done);
}

static PyObject* setPoints(PyObject* object, PyObject* arguments) {
  NufftCall call = {.plan = (Nufft*)object};
  cl_command_queue queue = NULL;
  PyObject* arrays = NULL;
  if (!PyArg_ParseTuple(arguments, "O&O!O&|O&", toHandle, &queue, &PyTuple_Type, &arrays, toSize,
                        &call.sets[0].count, toSize, &call.sets[1].count))
    return NULL;
  call.setCount = PyTuple_Size(arguments) - 2;
  return submitWith(submitPoints, &call, queue, arrays, call.plan->realBytes);
}

static clfftStatus submitWeights(const void* command, cl_command_queue queue, cl_uint count,
                                 const cl_event* wait, cl_event* done) {
  const NufftCall* call = command;
  return withEvent(clfftSetNufftWeights(call->plan->handle, queue, count, wait,
                                        call->operands[0].buffer, call->operands[0].offset),
                   queue, done);
}

static PyObject* setNufftWeights(PyObject* object, PyObject* arguments) {
  NufftCall call = {.plan = (Nufft*)object};
  cl_command_queue queue = NULL;
  PyObject* arrays = NULL;
  if (!PyArg_ParseTuple(arguments, "O&O!", toHandle, &queue, &PyTuple_Type, &arrays)) return NULL;
  return submitWith(submitWeights, &call, queue, arrays, call.plan->realBytes);
}

static clfftStatus submitRun(const void* command, cl_command_queue queue, cl_uint count,
                             const cl_event* wait, cl_event* done) {
  const NufftCall* call = command;
  const Operand* in = &call->operands[0];
  const Operand* out = &call->operands[1];
  return clfftEnqueueNufft(call->plan->handle, call->operation, call->vectors, queue, count, wait,
                           done, in->buffer, in->offset, out->buffer, out->offset);
}

static PyObject* enqueueNufft(PyObject* object, PyObject* arguments) {
  NufftCall call = {.plan = (Nufft*)object};
  cl_command_queue queue = NULL;
  PyObject* arrays = NULL;
  int operation = 0;
  if (!PyArg_ParseTuple(arguments, "O&O!iO&", toHandle, &queue, &PyTuple_Type, &arrays, &operation,
                        toSize, &call.vectors))
    return NULL;
  call.operation = (clfftNufftOperation)operation;
  return submitWith(submitRun, &call, queue, arrays, 2 * call.plan->realBytes);
}

static PyObject* correctionAt(PyObject* object, PyObject* arguments) {
  double frequency = 0;
  double factor = 0;
  if (!PyArg_ParseTuple(arguments, "d", &frequency)) return NULL;
  const clfftStatus status = clfftGetNufftCorrection(((Nufft*)object)->handle, frequency, &factor);
  return status ? raiseStatus(status) : PyFloat_FromDouble(factor);
}

static PyObject* nufftBytes(PyObject* object, PyObject* Py_UNUSED(none)) {
  return bytesFrom(clfftGetNufftMemoryUsage, ((Nufft*)object)->handle);
}

static PyObject* describeNufft(PyObject* object, PyObject* Py_UNUSED(none)) {
  return textFrom(clfftGetNufftDescription, ((Nufft*)object)->handle);
}

static PyMethodDef nufftMethods[] = {{"set_points", setPoints, METH_VARARGS, NULL},
                                     {"set_weights", setNufftWeights, METH_VARARGS, NULL},
                                     {"enqueue", enqueueNufft, METH_VARARGS, NULL},
                                     {"correction", correctionAt, METH_VARARGS, NULL},
                                     {"held_bytes", nufftBytes, METH_NOARGS, NULL},
                                     {"describe", describeNufft, METH_NOARGS, NULL},
                                     {0}};

/* Python's slots hold functions as void pointers, which ISO C does not foresee. */
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wpedantic"
#endif
PyType_Spec* nufftSpec(void) {
  static PyType_Slot slots[] = {{Py_tp_new, (void*)newNufft},
                                {Py_tp_dealloc, (void*)deleteNufft},
                                {Py_tp_methods, nufftMethods},
                                {0}};
  static PyType_Spec spec = {"clfft._core.Nufft", sizeof(Nufft), 0, Py_TPFLAGS_DEFAULT, slots};
  return &spec;
}
