/* The methods of a plan that set up a pipeline. Doubles come as the bytes of a NumPy array. */
#include "plan.h"

#include <stddef.h>
#include <string.h>

static clfftPlanHandle handleIn(PyObject* plan) {
  return ((Plan*)plan)->handle;
}

/* An aligned copy, which the caller frees. */
static double* doublesIn(PyObject* bytes, size_t* count) {
  *count = (size_t)PyBytes_Size(bytes) / sizeof(double);
  double* doubles = PyMem_Calloc(*count + 1, sizeof(double));
  if (!doubles) return (double*)PyErr_NoMemory();
  return memcpy(doubles, PyBytes_AsString(bytes), *count * sizeof(double));
}

PyObject* setStart(PyObject* plan, PyObject* arguments) {
  size_t axis = 0;
  long long in = 0;
  long long out = 0;
  if (!PyArg_ParseTuple(arguments, "O&LL", toSize, &axis, &in, &out)) return NULL;
  return noneOrRaise(clfftSetPlanAxisStart(handleIn(plan), axis, in, out));
}

PyObject* setWeights(PyObject* plan, PyObject* arguments) {
  int side = 0;
  size_t axis = 0;
  PyObject* bytes = NULL;
  if (!PyArg_ParseTuple(arguments, "iO&S", &side, toSize, &axis, &bytes)) return NULL;
  size_t count = 0;
  double* weights = doublesIn(bytes, &count);
  if (!weights) return NULL;
  const clfftStatus status =
      clfftSetPlanWeights(handleIn(plan), (clfftSide)side, axis, count, weights);
  PyMem_Free(weights);
  return noneOrRaise(status);
}

PyObject* setForm(PyObject* plan, PyObject* arguments) {
  int form = 0;
  if (!PyArg_ParseTuple(arguments, "i", &form)) return NULL;
  return noneOrRaise(clfftSetPlanResultForm(handleIn(plan), (clfftResultForm)form));
}

PyObject* setExponentSign(PyObject* plan, PyObject* arguments) {
  int sign = 0;
  if (!PyArg_ParseTuple(arguments, "i", &sign)) return NULL;
  return noneOrRaise(clfftSetPlanExponentSign(handleIn(plan), sign));
}

PyObject* setEffort(PyObject* plan, PyObject* arguments) {
  int effort = 0;
  if (!PyArg_ParseTuple(arguments, "i", &effort)) return NULL;
  return noneOrRaise(clfftSetPlanEffort(handleIn(plan), (clfftEffort)effort));
}

PyObject* setBatch(PyObject* plan, PyObject* number) {
  size_t batch = 0;
  if (!toSize(number, &batch)) return NULL;
  /* It can wait for another thread that has the plan. */
  PyThreadState* thread = PyEval_SaveThread();
  const clfftStatus status = clfftSetPlanBatchSize(handleIn(plan), batch);
  PyEval_RestoreThread(thread);
  return noneOrRaise(status);
}

PyObject* copyPlan(PyObject* plan, PyObject* contextObject) {
  cl_context context = NULL;
  if (!toHandle(contextObject, (void*)&context)) return NULL;
  Plan* copy = (Plan*)PyType_GenericAlloc(Py_TYPE(plan), 0);
  if (!copy) return NULL;
  const size_t first = offsetof(Plan, direction);
  memcpy((char*)copy + first, (const char*)plan + first, sizeof(Plan) - first);
  const clfftStatus status = clfftCopyPlan(&copy->handle, context, handleIn(plan));
  if (status == CLFFT_SUCCESS) return &copy->base;
  raiseStatus(status);
  Py_DECREF(&copy->base);
  return NULL;
}

PyObject* setCallback(PyObject* plan, PyObject* arguments) {
  int side = 0;
  const char* name = NULL;
  const char* source = NULL;
  if (!PyArg_ParseTuple(arguments, "iss", &side, &name, &source)) return NULL;
  return noneOrRaise(clfftSetPlanIndexedCallback(handleIn(plan), (clfftSide)side, name, source));
}

PyObject* setCallbackData(PyObject* plan, PyObject* arguments) {
  int side = 0;
  PyObject* buffer = NULL;
  PyObject* bytes = NULL;
  cl_mem data = NULL;
  size_t offset = 0;
  if (!PyArg_ParseTuple(arguments, "iOO&S", &side, &buffer, toSize, &offset, &bytes)) return NULL;
  if (buffer != Py_None && !toHandle(buffer, (void*)&data)) return NULL;
  size_t count = 0;
  double* scalars = doublesIn(bytes, &count);
  if (!scalars) return NULL;
  const clfftStatus status =
      clfftSetPlanCallbackDataAt(handleIn(plan), (clfftSide)side, data, offset, count, scalars);
  PyMem_Free(scalars);
  return noneOrRaise(status);
}
