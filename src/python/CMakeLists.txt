# The Python package. It can be imported from the folder "python" of the build.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
set(CLFFT_PYTHON_DIR "lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages"
  CACHE STRING "Where the Python package is installed, under the prefix")
set(package "${PROJECT_BINARY_DIR}/python/clfft")

file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/clfft" clfft/*.py clfft/*.pyi clfft/py.typed)
foreach(module IN LISTS modules)
  configure_file(clfft/${module} "${package}/${module}" COPYONLY)
  install(FILES clfft/${module} DESTINATION "${CLFFT_PYTHON_DIR}/clfft" COMPONENT python)
endforeach()

# The module holds a private copy of the library. If it loaded libclFFT.so.2, it would get whichever
# library of that name the process had loaded first, such as clFFT 2.12.2 through gpyfft.
Python_add_library(clfft_python MODULE core.c events.c setters.c $<TARGET_OBJECTS:clFFT>)
add_dependencies(clfft_python clFFT)
target_link_libraries(clfft_python PRIVATE clfft_profile)
target_include_directories(clfft_python PRIVATE "${CLFFT_HEADER_DIR}")
target_compile_definitions(clfft_python PRIVATE CLFFT_STATIC Py_LIMITED_API=0x030A0000)
set_target_properties(clfft_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "$<1:${package}>" LINKER_LANGUAGE CXX)
if(NOT WIN32)
  set_target_properties(clfft_python PROPERTIES SUFFIX .abi3.so)
endif()
if(UNIX AND NOT APPLE)
  target_link_options(clfft_python PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endif()
install(TARGETS clfft_python DESTINATION "${CLFFT_PYTHON_DIR}/clfft" COMPONENT python)
