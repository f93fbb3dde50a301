/* The object clfft._core.Formula. */
#ifndef CLFFT_PYTHON_FORMULA_H
#define CLFFT_PYTHON_FORMULA_H

#include <Python.h>

PyType_Spec* formulaSpec(void);

#endif
