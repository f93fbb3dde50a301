/* The events of PyOpenCL's arrays. Each array has a list of them, which its views share. */
#ifndef CLFFT_PYTHON_EVENTS_H
#define CLFFT_PYTHON_EVENTS_H

#include <Python.h>

#include "clFFT.h"

/* Before 3.14, a list's own functions let go of a lock that their caller holds on it. */
#if defined(Py_GIL_DISABLED) && PY_VERSION_HEX >= 0x030E0000
#define CLFFT_WITHOUT_GIL
#endif

/* As in Python's own interface, a function that fails sets an exception and returns -1 or NULL.
 * Other threads may change an array's `events` at any time, but never the list `awaited`. */

/* Looks up what the others need from PyOpenCL. */
int importPyOpenCl(void);

/* The OpenCL handle of one of PyOpenCL's objects. */
void* handleOf(PyObject* object);

/* Stores in `wait` those of the events that a command in `queue` must name in order to follow them
 * all, and returns how many they are. It flushes the other queues that they are in. */
Py_ssize_t listWaits(PyObject* awaited, cl_command_queue queue, cl_event* wait);

/* The same for Python: _core.waits. */
PyObject* waits(PyObject* module, PyObject* arguments);

/* A pyopencl.Event that takes over the reference, even if it fails. */
PyObject* adoptEvent(cl_event event);

/* Adds `done` to an array's `events`. It follows all of the list `awaited`, and so replaces them:
 * PyOpenCL's own add_event would block once the array has more than a few. */
int recordEvent(PyObject* events, PyObject* awaited, PyObject* done);

#endif
