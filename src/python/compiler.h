/* A trial of a device's compiler. PyOpenCL's own builds can warn, and bypass the driver's cache. */
#ifndef CLFFT_PYTHON_COMPILER_H
#define CLFFT_PYTHON_COMPILER_H

#include <Python.h>

/* _core.compiler_fault */
PyObject* compilerFault(PyObject* module, PyObject* arguments);

#endif
