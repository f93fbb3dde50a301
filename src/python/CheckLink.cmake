# Fails the link of MODULE if it leaves a function of OpenCL undefined. The linker cannot be told to,
# because Python's own functions must stay undefined.
execute_process(COMMAND "${NM}" -u "${MODULE}" OUTPUT_VARIABLE undefined COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[ \n]_?cl[A-Z][A-Za-z0-9]*" missing "\n${undefined}")
if(missing)
  file(REMOVE "${MODULE}")
  string(JOIN "" names ${missing})
  message(FATAL_ERROR "Undefined in the Python module:${names}. Add each to src/python/opencl_functions.h.")
endif()
