#include "symbols.h"

#include <dlfcn.h>
#include <string.h>
#ifndef __APPLE__
#include <link.h>
#endif

void* loadedModule(PyObject* path) {
  PyObject* bytes = PyUnicode_EncodeFSDefault(path);
  if (!bytes) return NULL;
  void* module = dlopen(PyBytes_AsString(bytes), RTLD_LAZY | RTLD_NOLOAD);
  Py_DECREF(bytes);
  return module ? module : PyErr_Format(PyExc_ImportError, "%R is not a loaded library", path);
}

/* A global library, such as a preloaded one, goes before the module's own if it was there first.
 * On macOS, each name is tied to its library when the module is linked. */
static void* earlierGlobal(void* module, const char* name) {
#ifdef __APPLE__
  (void)module, (void)name;
  return NULL;
#else
  void* symbol = dlsym(RTLD_DEFAULT, name);
  Dl_info owner;
  struct link_map* library = NULL;
  if (!symbol || !dladdr(symbol, &owner) || dlinfo(module, RTLD_DI_LINKMAP, (void*)&library) != 0)
    return NULL;
  for (; library; library = library->l_next) {
    if (strcmp(library->l_name, owner.dli_fname) == 0) return NULL;
  }
  return symbol;
#endif
}

Function functionCalledBy(void* module, const char* name) {
  void* symbol = earlierGlobal(module, name);
  if (!symbol) symbol = dlsym(module, name);
  Function function = NULL;
  memcpy((void*)&function, (void*)&symbol, sizeof function);
  return function;
}
