/* clfft._core: the library's C interface for Python, on the stable ABI. _core.pyi describes it. */
#include "core.h"

#include "clFFT.nufft.h"
#include "compiler.h"
#include "formula.h"
#include "loader.h"
#include "nufft.h"

/* What a call queues. */
typedef enum { kRun, kAdjoint, kFilter, kSpectrum } Command;

static PyObject* dataName;
static PyObject* offsetName;
static PyObject* eventsName;

static PyObject* exceptionFor(clfftStatus status) {
  switch (status) {
    case CLFFT_INVALID_ARG_VALUE:
    case CLFFT_INVALID_BUFFER_SIZE:
    case CLFFT_INVALID_CONTEXT:
    case CLFFT_INVALID_MEM_OBJECT:
    case CLFFT_INVALID_PLAN:
    case CLFFT_DEVICE_MISMATCH:
      return PyExc_ValueError;
    case CLFFT_MEM_OBJECT_ALLOCATION_FAILURE:
    case CLFFT_OUT_OF_HOST_MEMORY:
      return PyExc_MemoryError;
    case CLFFT_NOTIMPLEMENTED:
    case CLFFT_DEVICE_NO_DOUBLE:
      return PyExc_NotImplementedError;
    default:
      return PyExc_RuntimeError;
  }
}

static PyObject* raiseAs(PyObject* type, clfftStatus status) {
  return PyErr_Format(type, "%s (%s)", clfftGetLastErrorMessage(), clfftGetStatusText(status));
}

PyObject* raiseStatus(clfftStatus status) {
  return raiseAs(exceptionFor(status), status);
}

PyObject* raiseWithoutBuffers(clfftStatus status) {
  return raiseAs(status == CLFFT_INVALID_BUFFER_SIZE ? PyExc_MemoryError : exceptionFor(status),
                 status);
}

PyObject* noneOrRaise(clfftStatus status) {
  return status == CLFFT_SUCCESS ? Py_NewRef(Py_None) : raiseStatus(status);
}

int toSize(PyObject* number, void* size) {
  *(size_t*)size = PyLong_AsSize_t(number);
  return PyErr_Occurred() == NULL;
}

int toHandle(PyObject* object, void* handle) {
  *(void**)handle = handleOf(object);
  return *(void**)handle != NULL;
}

/* An array that the caller frees. */
static clfftAxis* readAxes(PyObject* tuples) {
  clfftAxis* axes = PyMem_Calloc((size_t)PyTuple_Size(tuples) + 1, sizeof *axes);
  if (!axes) PyErr_NoMemory();
  for (Py_ssize_t i = 0; axes && i < PyTuple_Size(tuples); ++i) {
    clfftAxis* axis = &axes[i];
    int kind = 0;
    Py_ssize_t inStride = 0;
    Py_ssize_t outStride = 0;
    if (!PyArg_ParseTuple(PyTuple_GetItem(tuples, i), "iO&nnO&O&O&O&", &kind, toSize, &axis->length,
                          &inStride, &outStride, toSize, &axis->inLength, toSize, &axis->outLength,
                          toSize, &axis->filterLength, toSize, &axis->filterOrigin)) {
      PyMem_Free(axes);
      return NULL;
    }
    axis->kind = (clfftAxisKind)kind;
    axis->inStride = (size_t)inStride;
    axis->outStride = (size_t)outStride;
  }
  return axes;
}

typedef struct {
  cl_context context;
  int inLayout, outLayout, isDouble, inStorage, inPlace, backward;
  double scale;
} Settings;

static clfftStatus create(Plan* self, const Settings* given, size_t count, const clfftAxis* axes) {
  clfftStatus status = clfftCreatePlan(&self->handle, given->context, count, axes);
  const clfftPlanHandle plan = self->handle;
  if (!status)
    status = clfftSetLayout(plan, (clfftLayout)given->inLayout, (clfftLayout)given->outLayout);
  if (!status) status = clfftSetPlanPrecision(plan, given->isDouble ? CLFFT_DOUBLE : CLFFT_SINGLE);
  if (!status)
    status = clfftSetPlanStorage(plan, (clfftStorage)given->inStorage, CLFFT_STORAGE_FULL);
  if (!status && !given->inPlace) status = clfftSetResultLocation(plan, CLFFT_OUTOFPLACE);
  if (!status) status = clfftSetPlanScaleDouble(plan, CLFFT_FORWARD, given->scale);
  return status ? status : clfftSetPlanScaleDouble(plan, CLFFT_BACKWARD, given->scale);
}

static PyObject* newPlan(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  static char* names[] = {"context",    "axes",     "layouts",  "units", "double",
                          "in_storage", "in_place", "backward", "scale", NULL};
  Plan* self = (Plan*)PyType_GenericAlloc(type, 0);
  if (!self) return NULL;
  Settings given = {0};
  PyObject* tuples = NULL;
  const int parsed = PyArg_ParseTupleAndKeywords(
      arguments, keywords, "O&O!(ii)(O&O&)pippd", names, toHandle, &given.context, &PyTuple_Type,
      &tuples, &given.inLayout, &given.outLayout, toSize, &self->inputUnit, toSize,
      &self->outputUnit, &given.isDouble, &given.inStorage, &given.inPlace, &given.backward,
      &given.scale);
  clfftAxis* axes = parsed ? readAxes(tuples) : NULL;
  if (axes) {
    self->complexUnit = 2 * (given.isDouble ? sizeof(cl_double) : sizeof(cl_float));
    self->tapUnit = self->complexUnit / (given.inLayout == CLFFT_REAL ? 2 : 1);
    self->direction = given.backward ? CLFFT_BACKWARD : CLFFT_FORWARD;
    const clfftStatus status = create(self, &given, (size_t)PyTuple_Size(tuples), axes);
    PyMem_Free(axes);
    if (status == CLFFT_SUCCESS) return &self->base;
    raiseStatus(status);
  }
  Py_DECREF(&self->base);
  return NULL;
}

PyObject* bakeWith(clfftStatus (*bakeFor)(size_t, cl_command_queue), size_t handle,
                   PyObject* queueObject) {
  cl_command_queue queue = handleOf(queueObject);
  if (!queue) return NULL;
  PyThreadState* thread = PyEval_SaveThread();
  const clfftStatus status = bakeFor(handle, queue);
  PyEval_RestoreThread(thread);
  return status == CLFFT_SUCCESS ? Py_NewRef(Py_None) : raiseWithoutBuffers(status);
}

static clfftStatus bakePlan(clfftPlanHandle plan, cl_command_queue queue) {
  return clfftBakePlan(plan, 1, &queue, NULL, NULL);
}

static PyObject* bake(PyObject* object, PyObject* queueObject) {
  return bakeWith(bakePlan, ((Plan*)object)->handle, queueObject);
}

void freeObject(PyObject* object) {
  PyTypeObject* type = Py_TYPE(object);
  PyObject_Free(object);
  Py_DECREF((PyObject*)type);
}

static void deletePlan(PyObject* object) {
  Plan* self = (Plan*)object;
  if (self->handle) clfftDestroyPlan(&self->handle);
  freeObject(object);
}

int readOperand(PyObject* array, size_t unit, Operand* operand) {
  operand->data = PyObject_GetAttr(array, dataName);
  if (!operand->data || !toHandle(operand->data, (void*)&operand->buffer)) return -1;
  operand->events = PyObject_GetAttr(array, eventsName);
  if (!operand->events) return -1;
  if (!PyList_Check(operand->events)) {
    PyErr_SetString(PyExc_TypeError, "an array's events must be a list");
    return -1;
  }
  PyObject* offset = PyObject_GetAttr(array, offsetName);
  PyObject* bytes = offset ? PyNumber_Index(offset) : NULL;
  const int read = bytes && toSize(bytes, &operand->offset);
  Py_XDECREF(bytes);
  Py_XDECREF(offset);
  if (!read) return -1;
  if (operand->offset % unit != 0) {
    PyErr_Format(PyExc_ValueError, "the plan needs offsets that are multiples of %zu bytes", unit);
    return -1;
  }
  operand->offset /= unit;
  return 0;
}

void releaseOperand(Operand* operand) {
  Py_XDECREF(operand->data);
  Py_XDECREF(operand->events);
}

static PyObject* enqueueAfter(Submit submit, const void* command, cl_command_queue queue,
                              PyObject* awaited) {
  cl_event* wait = (cl_event*)PyMem_Calloc((size_t)PyList_Size(awaited) + 1, sizeof(cl_event));
  if (!wait) return PyErr_NoMemory();
  const Py_ssize_t count = listWaits(awaited, queue, wait);
  PyObject* done = NULL;
  if (count >= 0) {
    cl_event event = NULL;
    /* A run can build kernels, or wait for another thread that has the plan. */
    PyThreadState* thread = PyEval_SaveThread();
    const clfftStatus status = submit(command, queue, (cl_uint)count, wait, &event);
    PyEval_RestoreThread(thread);
    done = status == CLFFT_SUCCESS ? adoptEvent(event) : raiseStatus(status);
  }
  PyMem_Free((void*)wait);
  return done;
}

PyObject* enqueueWith(Submit submit, const void* command, cl_command_queue queue,
                      const Operand* operands, Py_ssize_t count) {
  PyObject* awaited = PyList_New(0);
  for (Py_ssize_t i = 0; awaited && i < count; ++i) {
    if (PyList_SetSlice(awaited, PY_SSIZE_T_MAX, PY_SSIZE_T_MAX, operands[i].events) < 0)
      Py_CLEAR(awaited);
  }
  PyObject* done = awaited ? enqueueAfter(submit, command, queue, awaited) : NULL;
  for (Py_ssize_t i = 0; done && i < count; ++i) {
    if (recordEvent(operands[i].events, awaited, done) < 0) Py_CLEAR(done);
  }
  Py_XDECREF(awaited);
  return done;
}

typedef struct {
  const Plan* plan;
  Command command;
  Operand operands[2]; /* only a run or an adjoint has the second, its output */
} PlanCall;

static clfftStatus submitToPlan(const void* command, cl_command_queue queue, cl_uint count,
                                const cl_event* wait, cl_event* done) {
  const PlanCall* call = command;
  const clfftPlanHandle plan = call->plan->handle;
  const Operand* in = &call->operands[0];
  const Operand* out = &call->operands[1];
  if (call->command == kFilter || call->command == kSpectrum) {
    return (call->command == kFilter ? clfftEnqueueFilter : clfftEnqueueFilterSpectrum)(
        plan, queue, count, wait, done, in->buffer, in->offset);
  }
  return clfftEnqueueTransformAt(
      plan, call->command == kAdjoint ? CLFFT_BACKWARD : call->plan->direction, queue, count, wait,
      done, &in->buffer, in->offset, &out->buffer, out->offset, NULL, 0);
}

static size_t unitReadBy(Command command, const Plan* self) {
  if (command == kFilter) return self->tapUnit;
  if (command == kSpectrum) return self->complexUnit;
  return command == kAdjoint ? self->outputUnit : self->inputUnit;
}

static PyObject* enqueueAs(Command command, const Plan* self, PyObject* const* arguments,
                           Py_ssize_t count) {
  const Py_ssize_t expected = command == kRun || command == kAdjoint ? 3 : 2;
  if (count != expected) return PyErr_Format(PyExc_TypeError, "expected %zd arguments", expected);
  const size_t outputUnit = command == kAdjoint ? self->inputUnit : self->outputUnit;
  cl_command_queue queue = handleOf(arguments[0]);
  PlanCall call = {.plan = self, .command = command};
  Operand* operands = call.operands;
  PyObject* done = NULL;
  if (queue && readOperand(arguments[1], unitReadBy(command, self), &operands[0]) == 0 &&
      (count == 2 || readOperand(arguments[2], outputUnit, &operands[1]) == 0))
    done = enqueueWith(submitToPlan, &call, queue, operands, count - 1);
  releaseOperand(&operands[0]);
  releaseOperand(&operands[1]);
  return done;
}

static PyObject* enqueueRun(PyObject* plan, PyObject* const* arguments, Py_ssize_t count) {
  return enqueueAs(kRun, (Plan*)plan, arguments, count);
}

static PyObject* enqueueAdjoint(PyObject* plan, PyObject* const* arguments, Py_ssize_t count) {
  return enqueueAs(kAdjoint, (Plan*)plan, arguments, count);
}

static PyObject* enqueueFilter(PyObject* plan, PyObject* const* arguments, Py_ssize_t count) {
  return enqueueAs(kFilter, (Plan*)plan, arguments, count);
}

static PyObject* enqueueSpectrum(PyObject* plan, PyObject* const* arguments, Py_ssize_t count) {
  return enqueueAs(kSpectrum, (Plan*)plan, arguments, count);
}

static PyObject* tune(PyObject* object, PyObject* queueObject) {
  cl_command_queue queue = handleOf(queueObject);
  if (!queue) return NULL;
  PyThreadState* thread = PyEval_SaveThread();
  const clfftStatus status = clfftTunePlan(((Plan*)object)->handle, queue);
  PyEval_RestoreThread(thread);
  return noneOrRaise(status);
}

PyObject* bytesFrom(clfftStatus (*get)(size_t, cl_ulong*), size_t handle) {
  cl_ulong bytes = 0;
  PyThreadState* thread = PyEval_SaveThread();
  const clfftStatus status = get(handle, &bytes);
  PyEval_RestoreThread(thread);
  return status ? raiseStatus(status) : PyLong_FromUnsignedLongLong(bytes);
}

PyObject* textFrom(clfftStatus (*get)(size_t, size_t, char*, size_t*), size_t handle) {
  char* text = NULL;
  size_t capacity = 0;
  size_t needed = 0;
  clfftStatus status = CLFFT_SUCCESS;
  /* The first round asks for the size, which another thread's tuning can then change. */
  do {
    PyMem_Free(text);
    capacity = needed;
    text = capacity ? PyMem_Malloc(capacity) : NULL;
    if (capacity && !text) return PyErr_NoMemory();
    PyThreadState* thread = PyEval_SaveThread();
    status = get(handle, capacity, text, &needed);
    PyEval_RestoreThread(thread);
  } while (needed > capacity);
  PyObject* result = status ? raiseStatus(status) : PyUnicode_FromFormat("%s", text);
  PyMem_Free(text);
  return result;
}

static PyObject* heldBytes(PyObject* object, PyObject* Py_UNUSED(none)) {
  return bytesFrom(clfftGetPlanMemoryUsage, ((Plan*)object)->handle);
}

static PyObject* describe(PyObject* object, PyObject* Py_UNUSED(none)) {
  return textFrom(clfftGetPlanDescription, ((Plan*)object)->handle);
}

static PyObject* record(PyObject* Py_UNUSED(module), PyObject* arguments) {
  PyObject* events = NULL;
  PyObject* awaited = NULL;
  PyObject* done = NULL;
  if (!PyArg_ParseTuple(arguments, "O!O!O", &PyList_Type, &events, &PyList_Type, &awaited, &done))
    return NULL;
  return recordEvent(events, awaited, done) < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject* fastLength(PyObject* Py_UNUSED(module), PyObject* number) {
  size_t length = 0;
  if (!toSize(number, &length)) return NULL;
  const clfftStatus status = clfftGetFastLength(length, &length);
  return status ? raiseStatus(status) : PyLong_FromSize_t(length);
}

static PyObject* version(PyObject* Py_UNUSED(module), PyObject* Py_UNUSED(none)) {
  clfftSetupData data;
  const clfftStatus status = clfftInitSetupData(&data);
  return status ? raiseStatus(status)
                : PyUnicode_FromFormat("%u.%u.%u", data.major, data.minor, data.patch);
}

static PyMethodDef planMethods[] = {
    {"set_start", setStart, METH_VARARGS, NULL},
    {"set_weights", setWeights, METH_VARARGS, NULL},
    {"set_form", setForm, METH_VARARGS, NULL},
    {"set_exponent_sign", setExponentSign, METH_VARARGS, NULL},
    {"set_effort", setEffort, METH_VARARGS, NULL},
    {"set_batch", setBatch, METH_O, NULL},
    {"copy", copyPlan, METH_O, NULL},
    {"set_callback", setCallback, METH_VARARGS, NULL},
    {"set_callback_data", setCallbackData, METH_VARARGS, NULL},
    {"bake", bake, METH_O, NULL},
    {"enqueue", (PyCFunction)(void (*)(void))enqueueRun, METH_FASTCALL, NULL},
    {"enqueue_adjoint", (PyCFunction)(void (*)(void))enqueueAdjoint, METH_FASTCALL, NULL},
    {"enqueue_filter", (PyCFunction)(void (*)(void))enqueueFilter, METH_FASTCALL, NULL},
    {"enqueue_spectrum", (PyCFunction)(void (*)(void))enqueueSpectrum, METH_FASTCALL, NULL},
    {"run_on_host", runOnHost, METH_VARARGS, NULL},
    {"set_host_filter", setHostFilter, METH_O, NULL},
    {"tune", tune, METH_O, NULL},
    {"held_bytes", heldBytes, METH_NOARGS, NULL},
    {"describe", describe, METH_NOARGS, NULL},
    {0}};

/* Python's slots hold functions as void pointers, which ISO C does not foresee. */
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wpedantic"
#endif
static PyType_Slot planSlots[] = {{Py_tp_new, (void*)newPlan},
                                  {Py_tp_dealloc, (void*)deletePlan},
                                  {Py_tp_methods, planMethods},
                                  {0}};
static PyType_Spec planSpec = {"clfft._core.Plan", sizeof(Plan), 0, Py_TPFLAGS_DEFAULT, planSlots};

static PyMethodDef functions[] = {{"record", record, METH_VARARGS, NULL},
                                  {"waits", waits, METH_VARARGS, NULL},
                                  {"compiler_fault", compilerFault, METH_VARARGS, NULL},
                                  {"fast_length", fastLength, METH_O, NULL},
                                  {"version", version, METH_NOARGS, NULL},
                                  {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "clfft._core", NULL, -1, functions};

static int addType(PyObject* module, const char* name, PyType_Spec* spec) {
  PyObject* type = PyType_FromSpec(spec);
  const int added = type && PyModule_AddObjectRef(module, name, type) == 0;
  Py_XDECREF(type);
  return added;
}

static int addConstants(PyObject* module) {
#define ADD(name) (PyModule_AddIntConstant(module, #name, CLFFT_##name) == 0)
  return ADD(AXIS_FOURIER) && ADD(AXIS_BATCH) && ADD(AXIS_DCT1) && ADD(AXIS_DST1) &&
         ADD(AXIS_CIRCULAR_CONVOLUTION) && ADD(AXIS_LINEAR_CONVOLUTION) &&
         ADD(AXIS_CIRCULAR_CORRELATION) && ADD(AXIS_LINEAR_CORRELATION) && ADD(INPUT) &&
         ADD(OUTPUT) && ADD(RESULT_PLAIN) && ADD(RESULT_MAGNITUDE) && ADD(RESULT_POWER) &&
         ADD(EFFORT_FULL) && ADD(EFFORT_QUICK) && ADD(COMPLEX_INTERLEAVED) &&
         ADD(HERMITIAN_INTERLEAVED) && ADD(REAL) && ADD(STORAGE_FULL) && ADD(STORAGE_HALF) &&
         ADD(STORAGE_INT8) && ADD(STORAGE_UINT8) && ADD(STORAGE_INT16) && ADD(STORAGE_UINT16) &&
         ADD(STORAGE_INT32) && ADD(STORAGE_UINT32) && ADD(NAMES_INPUTS) && ADD(NAMES_OUTPUTS) &&
         ADD(NAMES_SCALARS) && ADD(NAMES_LENGTHS) && ADD(NUFFT_MODES) && ADD(NUFFT_FREQUENCIES) &&
         ADD(NUFFT_CELLS) && ADD(NUFFT_TO_POINTS) && ADD(NUFFT_FROM_POINTS) && ADD(NUFFT_NORMAL);
#undef ADD
}

PyMODINIT_FUNC PyInit__core(void) {  // NOLINT(readability-identifier-naming)
  dataName = PyUnicode_InternFromString("base_data");
  offsetName = PyUnicode_InternFromString("offset");
  eventsName = PyUnicode_InternFromString("events");
  if (!dataName || !offsetName || !eventsName || importPyOpenCl() < 0 || bindOpenCl() < 0)
    return NULL;
  PyObject* module = PyModule_Create(&definition);
  if (module && !(addType(module, "Plan", &planSpec) && addType(module, "Formula", formulaSpec()) &&
                  addType(module, "Nufft", nufftSpec()) && addConstants(module)))
    Py_CLEAR(module);
#ifdef CLFFT_WITHOUT_GIL
  if (module && PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED) < 0) Py_CLEAR(module);
#endif
  return module;
}
