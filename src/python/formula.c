#include "formula.h"

#include "core.h"

typedef struct {
  PyObject base;
  clfftFormulaHandle handle;
} Formula;

/* NumPy's arrays have no more dimensions. */
enum { kMostDimensions = 64 };

static clfftFormulaHandle formulaIn(PyObject* object) {
  return ((Formula*)object)->handle;
}

static PyObject* newFormula(PyTypeObject* type, PyObject* arguments, PyObject* Py_UNUSED(names)) {
  cl_context context = NULL;
  int isDouble = 0;
  const char* text = NULL;
  if (!PyArg_ParseTuple(arguments, "O&ps", toHandle, &context, &isDouble, &text)) return NULL;
  Formula* self = (Formula*)PyType_GenericAlloc(type, 0);
  if (!self) return NULL;
  const clfftStatus status =
      clfftCreateFormula(&self->handle, context, isDouble ? CLFFT_DOUBLE : CLFFT_SINGLE, text);
  if (status == CLFFT_SUCCESS) return &self->base;
  raiseStatus(status);
  Py_DECREF(&self->base);
  return NULL;
}

static void deleteFormula(PyObject* object) {
  Formula* self = (Formula*)object;
  if (self->handle) clfftDestroyFormula(&self->handle);
  freeObject(object);
}

static PyObject* namesOfKind(PyObject* object, PyObject* arguments) {
  int kind = 0;
  if (!PyArg_ParseTuple(arguments, "i", &kind)) return NULL;
  size_t size = 0;
  clfftStatus status = clfftGetFormulaNames(formulaIn(object), (clfftNames)kind, 0, NULL, &size);
  if (status) return raiseStatus(status);
  char* text = PyMem_Malloc(size);
  if (!text) return PyErr_NoMemory();
  status = clfftGetFormulaNames(formulaIn(object), (clfftNames)kind, size, text, NULL);
  PyObject* result = status ? raiseStatus(status) : PyUnicode_FromString(text);
  PyMem_Free(text);
  return result;
}

static PyObject* setFormulaLength(PyObject* object, PyObject* arguments) {
  const char* name = NULL;
  size_t length = 0;
  if (!PyArg_ParseTuple(arguments, "sO&", &name, toSize, &length)) return NULL;
  return noneOrRaise(clfftSetFormulaLength(formulaIn(object), name, length));
}

static PyObject* setFormulaScalar(PyObject* object, PyObject* arguments) {
  const char* name = NULL;
  double value = 0;
  if (!PyArg_ParseTuple(arguments, "sd", &name, &value)) return NULL;
  return noneOrRaise(clfftSetFormulaScalar(formulaIn(object), name, value));
}

static PyObject* setFormulaArray(PyObject* object, PyObject* arguments) {
  const char* name = NULL;
  int storage = 0;
  PyObject* pairs = NULL;
  if (!PyArg_ParseTuple(arguments, "siO!", &name, &storage, &PyTuple_Type, &pairs)) return NULL;
  const Py_ssize_t count = PyTuple_Size(pairs);
  if (count > kMostDimensions) return PyErr_Format(PyExc_ValueError, "too many dimensions");
  size_t lengths[kMostDimensions];
  size_t strides[kMostDimensions];
  for (Py_ssize_t i = 0; i < count; ++i) {
    Py_ssize_t stride = 0;
    if (!PyArg_ParseTuple(PyTuple_GetItem(pairs, i), "O&n", toSize, &lengths[i], &stride))
      return NULL;
    strides[i] = (size_t)stride;
  }
  return noneOrRaise(clfftSetFormulaArray(formulaIn(object), name, (clfftStorage)storage,
                                          (size_t)count, lengths, strides));
}

static PyObject* formulaArray(PyObject* object, PyObject* arguments) {
  const char* name = NULL;
  if (!PyArg_ParseTuple(arguments, "s", &name)) return NULL;
  clfftLayout layout = CLFFT_REAL;
  size_t lengths[kMostDimensions];
  size_t count = 0;
  const clfftStatus status =
      clfftGetFormulaArray(formulaIn(object), name, &layout, kMostDimensions, lengths, &count);
  if (status) return raiseStatus(status);
  PyObject* shape = PyTuple_New((Py_ssize_t)count);
  for (size_t i = 0; shape && i < count; ++i) {
    PyObject* length = PyLong_FromSize_t(lengths[i]);
    if (!length || PyTuple_SetItem(shape, (Py_ssize_t)i, length) < 0) Py_CLEAR(shape);
  }
  return shape ? Py_BuildValue("(ON)", layout == CLFFT_REAL ? Py_False : Py_True, shape) : NULL;
}

static PyObject* bakeFormula(PyObject* object, PyObject* queueObject) {
  return bakeWith(clfftBakeFormula, formulaIn(object), queueObject);
}

/* Gives the formula a buffer for each (name, unit). */
static int bindOperands(PyObject* object, PyObject* places, PyObject* arrays, Operand* operands) {
  for (Py_ssize_t i = 0; i < PyTuple_Size(places); ++i) {
    const char* name = NULL;
    size_t unit = 0;
    PyObject* array = PyTuple_GetItem(arrays, i);
    if (!array || !PyArg_ParseTuple(PyTuple_GetItem(places, i), "sO&", &name, toSize, &unit) ||
        readOperand(array, unit, &operands[i]) < 0)
      return -1;
    const clfftStatus status =
        clfftSetFormulaBuffer(formulaIn(object), name, operands[i].buffer, operands[i].offset);
    if (status) {
      raiseStatus(status);
      return -1;
    }
  }
  return 0;
}

static clfftStatus submitToFormula(const void* formula, cl_command_queue queue, cl_uint count,
                                   const cl_event* wait, cl_event* done) {
  return clfftEnqueueFormula(((const Formula*)formula)->handle, queue, count, wait, done);
}

static PyObject* enqueueFormula(PyObject* object, PyObject* arguments) {
  cl_command_queue queue = NULL;
  PyObject* places = NULL;
  PyObject* arrays = NULL;
  if (!PyArg_ParseTuple(arguments, "O&O!O!", toHandle, &queue, &PyTuple_Type, &places,
                        &PyTuple_Type, &arrays))
    return NULL;
  const Py_ssize_t count = PyTuple_Size(places);
  Operand* operands = PyMem_Calloc((size_t)count + 1, sizeof *operands);
  if (!operands) return PyErr_NoMemory();
  PyObject* done = bindOperands(object, places, arrays, operands) == 0
                       ? enqueueWith(submitToFormula, object, queue, operands, count)
                       : NULL;
  for (Py_ssize_t i = 0; i < count; ++i) releaseOperand(&operands[i]);
  PyMem_Free(operands);
  return done;
}

static PyObject* formulaBytes(PyObject* object, PyObject* Py_UNUSED(none)) {
  return bytesFrom(clfftGetFormulaMemoryUsage, formulaIn(object));
}

static PyObject* describeFormula(PyObject* object, PyObject* Py_UNUSED(none)) {
  return textFrom(clfftGetFormulaDescription, formulaIn(object));
}

static PyMethodDef formulaMethods[] = {{"names", namesOfKind, METH_VARARGS, NULL},
                                       {"set_length", setFormulaLength, METH_VARARGS, NULL},
                                       {"set_scalar", setFormulaScalar, METH_VARARGS, NULL},
                                       {"set_array", setFormulaArray, METH_VARARGS, NULL},
                                       {"array", formulaArray, METH_VARARGS, NULL},
                                       {"bake", bakeFormula, METH_O, NULL},
                                       {"enqueue", enqueueFormula, METH_VARARGS, NULL},
                                       {"held_bytes", formulaBytes, METH_NOARGS, NULL},
                                       {"describe", describeFormula, METH_NOARGS, NULL},
                                       {0}};

/* Python's slots hold functions as void pointers, which ISO C does not foresee. */
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wpedantic"
#endif
PyType_Spec* formulaSpec(void) {
  static PyType_Slot slots[] = {{Py_tp_new, (void*)newFormula},
                                {Py_tp_dealloc, (void*)deleteFormula},
                                {Py_tp_methods, formulaMethods},
                                {0}};
  static PyType_Spec spec = {"clfft._core.Formula", sizeof(Formula), 0, Py_TPFLAGS_DEFAULT, slots};
  return &spec;
}
