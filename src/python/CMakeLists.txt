# The Python package. It can be imported from the folder "python" of the build.

# On Windows, a wheel for every version of Python must link python3.dll, and not one version's DLL.
if(WIN32)
  set(stable_dll ${SKBUILD_SABI_COMPONENT})
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${stable_dll})
set(CLFFT_PYTHON_DIR "lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages"
  CACHE STRING "Where the Python package is installed, under the prefix")
set(package "${PROJECT_BINARY_DIR}/python/clfft")

file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/clfft" clfft/*.py clfft/*.pyi clfft/py.typed)
foreach(module IN LISTS modules)
  configure_file(clfft/${module} "${package}/${module}" COPYONLY)
  install(FILES clfft/${module} DESTINATION "${CLFFT_PYTHON_DIR}/clfft" COMPONENT python)
endforeach()

if(Python_SOABI MATCHES "^[a-z-]+[0-9]+t")  # free-threaded, which lacks that stable ABI
  Python_add_library(clfft_python MODULE WITH_SOABI)
  target_compile_definitions(clfft_python PRIVATE $<$<BOOL:${WIN32}>:Py_GIL_DISABLED=1>)
elseif(stable_dll)
  Python_add_library(clfft_python MODULE USE_SABI 3.10)
else()
  Python_add_library(clfft_python MODULE)
  target_compile_definitions(clfft_python PRIVATE Py_LIMITED_API=0x030A0000)
  if(NOT WIN32)
    set_target_properties(clfft_python PROPERTIES SUFFIX .abi3.so)
  endif()
endif()
target_sources(clfft_python PRIVATE compiler.c core.c events.c formula.c host.c loader.c nufft.c setters.c)
if(WIN32)
  target_sources(clfft_python PRIVATE system/windows.c)
else()
  target_sources(clfft_python PRIVATE system/posix.c)
endif()

# The module holds a private copy of the library. If it loaded libclFFT.so.2, it would get whichever
# library of that name the process had loaded first, such as clFFT 2.12.2 through gpyfft.
# It takes the layers' objects, since linking their targets would bring in OpenCL: see loader.h.
get_target_property(layers clFFT SOURCES)
list(FILTER layers INCLUDE REGEX TARGET_OBJECTS)
target_sources(clfft_python PRIVATE $<TARGET_OBJECTS:clFFT> ${layers})
add_dependencies(clfft_python clFFT)
target_link_libraries(clfft_python PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(clfft_python PRIVATE "${CLFFT_HEADER_DIR}")
target_include_directories(clfft_python SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(clfft_python PRIVATE CLFFT_STATIC CL_TARGET_OPENCL_VERSION=120)
set_target_properties(clfft_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "$<1:${package}>" LINKER_LANGUAGE CXX C_VISIBILITY_PRESET hidden)
if(NOT WIN32)
  add_custom_command(TARGET clfft_python POST_BUILD VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DMODULE=$<TARGET_FILE:clfft_python>"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/CheckLink.cmake")
endif()
if(UNIX AND NOT APPLE)
  target_link_options(clfft_python PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endif()
install(TARGETS clfft_python DESTINATION "${CLFFT_PYTHON_DIR}/clfft" COMPONENT python)
