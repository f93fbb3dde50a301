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

/* An array of PyOpenCL's, as the library takes it. It owns the two Python objects. */
typedef struct {
  PyObject* data;
  PyObject* events;
  cl_mem buffer;
  size_t offset;
} Operand;

/* The offset counts `unit` bytes. The operand starts zeroed, and is released even after a failure.
 */
int readOperand(PyObject* array, size_t unit, Operand* operand);
void releaseOperand(Operand* operand);

/* What a getter of the library gives for a plan or a formula. */
PyObject* bytesFrom(clfftStatus (*get)(size_t, cl_ulong*), size_t handle);
PyObject* textFrom(clfftStatus (*get)(size_t, size_t, char*, size_t*), size_t handle);

/* Raises the exception that fits the status, with the library's message. */
PyObject* raiseStatus(clfftStatus status);
PyObject* noneOrRaise(clfftStatus status);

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
