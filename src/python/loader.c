/* Defines OpenCL's functions for this module alone. Each calls its namesake in the loader. */
#include "loader.h"

#include "clFFT.h"
#include "system/symbols.h"

typedef void(CL_CALLBACK* BuildCallback)(cl_program, void*);
typedef void(CL_CALLBACK* EventCallback)(cl_event, cl_int, void*);

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define PARAMETERS_1(A) A p1
#define PARAMETERS_2(A, B) PARAMETERS_1(A), B p2
#define PARAMETERS_3(A, B, C) PARAMETERS_2(A, B), C p3
#define PARAMETERS_4(A, B, C, D) PARAMETERS_3(A, B, C), D p4
#define PARAMETERS_5(A, B, C, D, E) PARAMETERS_4(A, B, C, D), E p5
#define PARAMETERS_6(A, B, C, D, E, F) PARAMETERS_5(A, B, C, D, E), F p6
#define PARAMETERS_7(A, B, C, D, E, F, G) PARAMETERS_6(A, B, C, D, E, F), G p7
#define PARAMETERS_8(A, B, C, D, E, F, G, H) PARAMETERS_7(A, B, C, D, E, F, G), H p8
#define PARAMETERS_9(A, B, C, D, E, F, G, H, I) PARAMETERS_8(A, B, C, D, E, F, G, H), I p9
#define PARAMETERS_10(A, B, C, D, E, F, G, H, I, J) PARAMETERS_9(A, B, C, D, E, F, G, H, I), J p10
#define ARGUMENTS_1 p1
#define ARGUMENTS_2 ARGUMENTS_1, p2
#define ARGUMENTS_3 ARGUMENTS_2, p3
#define ARGUMENTS_4 ARGUMENTS_3, p4
#define ARGUMENTS_5 ARGUMENTS_4, p5
#define ARGUMENTS_6 ARGUMENTS_5, p6
#define ARGUMENTS_7 ARGUMENTS_6, p7
#define ARGUMENTS_8 ARGUMENTS_7, p8
#define ARGUMENTS_9 ARGUMENTS_8, p9
#define ARGUMENTS_10 ARGUMENTS_9, p10

#define FORWARD(Result, name, count, types)                                 \
  static Function name##InLoader;                                           \
  Result CL_API_CALL name(PARAMETERS_##count types) {                       \
    return ((Result(CL_API_CALL*) types)name##InLoader)(ARGUMENTS_##count); \
  }
#include "opencl_functions.h"
#undef FORWARD
// NOLINTEND(bugprone-macro-parentheses)

static const struct {
  const char* name;
  Function* function;
} bindings[] = {
#define FORWARD(Result, name, count, types) {#name, &name##InLoader},
#include "opencl_functions.h"
#undef FORWARD
};

int bindOpenCl(void) {
  PyObject* extension = PyImport_ImportModule("pyopencl._cl");
  PyObject* path = extension ? PyModule_GetFilenameObject(extension) : NULL;
  void* module = path ? loadedModule(path) : NULL;
  Py_XDECREF(path);
  Py_XDECREF(extension);
  if (!module) return -1;
  for (size_t i = 0; i < sizeof bindings / sizeof *bindings; ++i) {
    *bindings[i].function = functionCalledBy(module, bindings[i].name);
    if (!*bindings[i].function) {
      PyErr_Format(PyExc_ImportError, "clfft needs OpenCL 1.2, but PyOpenCL's loader has no %s",
                   bindings[i].name);
      return -1;
    }
  }
  return 0;
}
