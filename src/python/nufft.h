/* The object clfft._core.Nufft. */
#ifndef CLFFT_PYTHON_NUFFT_H
#define CLFFT_PYTHON_NUFFT_H

#include <Python.h>

PyType_Spec* nufftSpec(void);

#endif
