#include "compiler.h"

#include "plan.h"

static PyObject* describeFault(cl_program program, cl_device_id device, cl_int status) {
  size_t size = 0;
  if (program) clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char* log = PyMem_Calloc(size + 1, 1);
  if (!log) return PyErr_NoMemory();
  if (size) clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  PyObject* text = PyUnicode_FromFormat("%s (%s)", log, clfftGetStatusText((clfftStatus)status));
  PyMem_Free(log);
  return text;
}

PyObject* compilerFault(PyObject* Py_UNUSED(module), PyObject* arguments) {
  cl_context context = NULL;
  cl_device_id device = NULL;
  if (!PyArg_ParseTuple(arguments, "O&O&", toHandle, &context, toHandle, &device)) return NULL;
  const char* source = "__kernel void clfft_trial(__global int* x) { *x = 0; }";
  cl_int status = CL_SUCCESS;
  PyThreadState* thread = PyEval_SaveThread();
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  if (program) status = clBuildProgram(program, 1, &device, "", NULL, NULL);
  PyEval_RestoreThread(thread);
  PyObject* fault = status ? describeFault(program, device, status) : Py_NewRef(Py_None);
  if (program) clReleaseProgram(program);
  return fault;
}
