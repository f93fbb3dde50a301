/* Finds what another extension module calls. Each system has its own file for this. */
#ifndef CLFFT_PYTHON_SYMBOLS_H
#define CLFFT_PYTHON_SYMBOLS_H

#include <Python.h>

typedef void (*Function)(void);

/* The system's handle of the loaded module whose file is `path`, or NULL with an exception. */
void* loadedModule(PyObject* path);

/* The function that the module reaches by this name, or NULL. */
Function functionCalledBy(void* module, const char* name);

#endif
