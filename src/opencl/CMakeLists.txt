# Header-only C++ forms of the OpenCL 1.2 calls that the libraries and the tools share.
set(visible "${CMAKE_CURRENT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${visible}")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${visible}/opencl" SYMBOLIC)

add_library(clfft_opencl INTERFACE)
target_include_directories(clfft_opencl INTERFACE "${visible}")
target_compile_definitions(clfft_opencl INTERFACE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(clfft_opencl INTERFACE OpenCL::OpenCL)
