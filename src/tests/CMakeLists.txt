if(NOT FFTW3_FOUND)
  message(FATAL_ERROR "The tests need FFTW (libfftw3-dev). Install it, or pass -DBUILD_TESTING=OFF.")
endif()

add_library(clfft_shim SHARED shim/entry_points.cpp shim/ledger.cpp)
target_include_directories(clfft_shim PUBLIC .)
target_link_libraries(clfft_shim PUBLIC clfft_opencl PRIVATE ${CMAKE_DL_LIBS})
target_link_options(clfft_shim PRIVATE "LINKER:--no-as-needed")

add_library(clfft_test_support STATIC
  support/check.cpp support/counting_callback.cpp support/guarded_buffers.cpp support/random_case.cpp)
target_link_libraries(clfft_test_support PUBLIC clfft_shim clfft_reference Threads::Threads)

add_executable(clfft-sweep sweep_main.cpp)
target_link_libraries(clfft-sweep PRIVATE clfft_test_support)
