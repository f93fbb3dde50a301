/* The object clfft._core.Plan, and what the files that implement it share. */
#ifndef CLFFT_PYTHON_PLAN_H
#define CLFFT_PYTHON_PLAN_H

#include "events.h"

#include "clFFT.ext.h"

typedef struct {
  PyObject base;
  clfftPlanHandle handle;
  clfftDirection direction;
  size_t inputUnit; /* the bytes that an offset of 1 stands for */
  size_t outputUnit;
  size_t complexUnit;
  size_t tapUnit;
} Plan;

/* Raises the exception that fits the status, with the library's message. */
PyObject* raiseStatus(clfftStatus status);

/* The same for a call that got no buffer. If one is too small, the device could not make it. */
PyObject* raiseWithoutBuffers(clfftStatus status);

PyObject* runOnHost(PyObject* object, PyObject* arguments);
PyObject* setHostFilter(PyObject* plan, PyObject* number);

/* Converters for PyArg_ParseTuple. */
int toSize(PyObject* number, void* size);
int toHandle(PyObject* object, void* handle);

/* The methods in setters.c. */
PyObject* setStart(PyObject* plan, PyObject* arguments);
PyObject* setWeights(PyObject* plan, PyObject* arguments);
PyObject* setForm(PyObject* plan, PyObject* arguments);
PyObject* setExponentSign(PyObject* plan, PyObject* arguments);
PyObject* setEffort(PyObject* plan, PyObject* arguments);
PyObject* setBatch(PyObject* plan, PyObject* number);
PyObject* copyPlan(PyObject* plan, PyObject* contextObject);
PyObject* setCallback(PyObject* plan, PyObject* arguments);
PyObject* setCallbackData(PyObject* plan, PyObject* arguments);

#endif
