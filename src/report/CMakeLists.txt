# What the library's profiler, the timer and the client share, so that their reports agree.
clfft_folder_showing(visible "${CMAKE_CURRENT_SOURCE_DIR}")
clfft_folder_showing(storage "${CLFFT_ROOT}/src/storage")

add_library(clfft_report STATIC case_name.cpp json.cpp statistics.cpp trace_format.cpp)
target_include_directories(clfft_report PUBLIC "${visible}" "${storage}" "${CLFFT_HEADER_DIR}")
target_link_libraries(clfft_report PUBLIC clfft_opencl)
