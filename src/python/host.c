/* The methods of a plan for arrays on the host. Each array comes as the address of element 0. */
#include "plan.h"

static int toAddress(PyObject* number, void* address) {
  *(void**)address = PyLong_AsVoidPtr(number);
  return PyErr_Occurred() == NULL;
}

PyObject* runOnHost(PyObject* object, PyObject* arguments) {
  const Plan* plan = (Plan*)object;
  cl_command_queue queue = NULL;
  void* input = NULL;
  void* output = NULL;
  int isAdjoint = 0;
  if (!PyArg_ParseTuple(arguments, "O&O&O&p", toHandle, &queue, toAddress, &input, toAddress,
                        &output, &isAdjoint))
    return NULL;
  PyThreadState* thread = PyEval_SaveThread();
  const clfftStatus status = clfftTransformHost(
      plan->handle, isAdjoint ? CLFFT_BACKWARD : plan->direction, 1, &queue, input, output);
  PyEval_RestoreThread(thread);
  return status == CLFFT_SUCCESS ? Py_NewRef(Py_None) : raiseWithoutBuffers(status);
}

PyObject* setHostFilter(PyObject* plan, PyObject* number) {
  void* taps = NULL;
  if (!toAddress(number, (void*)&taps)) return NULL;
  const clfftStatus status = clfftSetHostFilter(((Plan*)plan)->handle, taps);
  return status == CLFFT_SUCCESS ? Py_NewRef(Py_None) : raiseStatus(status);
}
