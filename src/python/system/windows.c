#include "symbols.h"

#include <windows.h>

void* loadedModule(PyObject* path) {
  wchar_t* wide = PyUnicode_AsWideCharString(path, NULL);
  if (!wide) return NULL;
  void* module = GetModuleHandleW(wide);
  PyMem_Free(wide);
  return module ? module : PyErr_Format(PyExc_ImportError, "%R is not a loaded library", path);
}

/* GetProcAddress looks in one DLL only, so this asks each that the module imports. */
Function functionCalledBy(void* module, const char* name) {
  const char* base = module;
  const IMAGE_NT_HEADERS* headers = (const void*)(base + ((IMAGE_DOS_HEADER*)module)->e_lfanew);
  const DWORD table =
      headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
  for (const IMAGE_IMPORT_DESCRIPTOR* dll = (const void*)(base + table); dll->Name; ++dll) {
    const HMODULE library = GetModuleHandleA(base + dll->Name);
    const FARPROC function = library ? GetProcAddress(library, name) : NULL;
    if (function) return (Function)function;
  }
  return NULL;
}
