#include "events.h"

static PyObject* eventType;
static PyObject* eventFromHandle;
static PyObject* handleName;

int importPyOpenCl(void) {
  PyObject* module = PyImport_ImportModule("pyopencl");
  if (!module) return -1;
  eventType = PyObject_GetAttrString(module, "Event");
  Py_DECREF(module);
  if (!eventType) return -1;
  eventFromHandle = PyObject_GetAttrString(eventType, "from_int_ptr");
  if (!eventFromHandle) return -1;
  handleName = PyUnicode_InternFromString("int_ptr");
  return handleName ? 0 : -1;
}

void* handleOf(PyObject* object) {
  PyObject* number = PyObject_GetAttr(object, handleName);
  void* handle = number ? PyLong_AsVoidPtr(number) : NULL;
  Py_XDECREF(number);
  if (!handle) {
    PyErr_Format(PyExc_TypeError, "expected a buffer, queue or event of OpenCL, not %R",
                 (PyObject*)Py_TYPE(object));
  }
  return handle;
}

static cl_int stateOf(cl_event event) {
  cl_int state = CL_QUEUED;
  clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
  return state;
}

static int isInOrder(cl_command_queue queue) {
  cl_command_queue_properties properties = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
  return (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
}

/* Lets a command in `queue` follow the event, and says whether it must name the event for that. */
static int prepareWait(cl_event event, cl_command_queue queue) {
  cl_command_queue source = NULL;
  clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), (void*)&source, NULL);
  if (source == queue) return !isInOrder(queue);
  /* A driver may hold a command back until its own queue is flushed, though it reports it as
   * submitted. Once the command has started, that queue may no longer exist. */
  if (source && stateOf(event) > CL_RUNNING) {
    PyThreadState* thread = PyEval_SaveThread();
    clFlush(source);
    PyEval_RestoreThread(thread);
  }
  return 1;
}

Py_ssize_t listWaits(PyObject* awaited, cl_command_queue queue, cl_event* wait) {
  Py_ssize_t count = 0;
  for (Py_ssize_t i = 0; i < PyList_Size(awaited); ++i) {
    cl_event event = handleOf(PyList_GetItem(awaited, i));
    if (!event) return -1;
    if (prepareWait(event, queue)) wait[count++] = event;
  }
  return count;
}

PyObject* waits(PyObject* Py_UNUSED(module), PyObject* arguments) {
  PyObject* events = NULL;
  PyObject* queueObject = NULL;
  if (!PyArg_ParseTuple(arguments, "O!O", &PyList_Type, &events, &queueObject)) return NULL;
  cl_command_queue queue = handleOf(queueObject);
  PyObject* named = queue ? PyList_GetSlice(events, 0, PY_SSIZE_T_MAX) : NULL;
  for (Py_ssize_t i = named ? PyList_Size(named) - 1 : -1; named && i >= 0; --i) {
    cl_event event = handleOf(PyList_GetItem(named, i));
    if (!event || (!prepareWait(event, queue) && PyList_SetSlice(named, i, i + 1, NULL) < 0))
      Py_CLEAR(named);
  }
  return named;
}

PyObject* adoptEvent(cl_event event) {
  PyObject* number = PyLong_FromVoidPtr(event);
  PyObject* adopted =
      number ? PyObject_CallFunctionObjArgs(eventFromHandle, number, Py_False, NULL) : NULL;
  Py_XDECREF(number);
  if (!adopted) clReleaseEvent(event);
  return adopted;
}

/* The event of a transfer keeps its host memory alive, and blocks if it is dropped too early. */
static int mayBeDropped(PyObject* event) {
  if ((PyObject*)Py_TYPE(event) == eventType) return 1;
  cl_event handle = handleOf(event);
  return handle ? stateOf(handle) == CL_COMPLETE : -1;
}

/* Makes `events` hold the event, or not hold it. The caller has a reference to it, so no code of
 * Python's runs here, and no other thread gets at the list. */
static int setHeld(PyObject* events, PyObject* event, int wanted) {
  int status = 0;
#ifdef CLFFT_WITHOUT_GIL
  Py_BEGIN_CRITICAL_SECTION(events);
#endif
  Py_ssize_t at = PyList_Size(events) - 1;
  while (at >= 0 && PyList_GetItem(events, at) != event) --at;
  if (wanted && at < 0) status = PyList_Append(events, event);
  if (!wanted && at >= 0) status = PyList_SetSlice(events, at, at + 1, NULL);
#ifdef CLFFT_WITHOUT_GIL
  Py_END_CRITICAL_SECTION();
#endif
  return status;
}

int recordEvent(PyObject* events, PyObject* awaited, PyObject* done) {
  /* This comes first, so that another thread always finds `done` or what it replaces. */
  if (setHeld(events, done, 1) < 0) return -1;
  for (Py_ssize_t i = 0; i < PyList_Size(awaited); ++i) {
    PyObject* event = PyList_GetItem(awaited, i);
    const int drop = mayBeDropped(event);
    if (drop < 0 || (drop && setHeld(events, event, 0) < 0)) return -1;
  }
  return 0;
}
