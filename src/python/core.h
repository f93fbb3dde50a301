/* What plans and formulas do alike. */
#ifndef CLFFT_PYTHON_CORE_H
#define CLFFT_PYTHON_CORE_H

#include "plan.h"

/* Queues one command after the events, without the interpreter's lock. */
typedef clfftStatus (*Submit)(const void* command, cl_command_queue queue, cl_uint count,
                              const cl_event* wait, cl_event* done);

/* Submits the command after the events of its operands, and gives them its own event. */
PyObject* enqueueWith(Submit submit, const void* command, cl_command_queue queue,
                      const Operand* operands, Py_ssize_t count);

PyObject* bakeWith(clfftStatus (*bakeFor)(size_t, cl_command_queue), size_t handle,
                   PyObject* queueObject);

/* Ends the deletion of an object of one of the module's types. */
void freeObject(PyObject* object);

#endif
