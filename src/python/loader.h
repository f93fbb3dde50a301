/* The module links no OpenCL loader, and calls the one that PyOpenCL does. PyOpenCL's wheels bring
 * their own, and one loader can crash on the objects that another has made. */
#ifndef CLFFT_PYTHON_LOADER_H
#define CLFFT_PYTHON_LOADER_H

#include <Python.h>

/* Must come before any call of OpenCL. If it fails, it sets an exception and returns -1. */
int bindOpenCl(void);

#endif
