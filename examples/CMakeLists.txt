# A project of its own, as a user's would be:
#   cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=<where clFFT is installed>
#   cmake --build build/examples && ctest --test-dir build/examples
cmake_minimum_required(VERSION 3.18)
project(clFFTExamples LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
find_package(clFFT 2.16 REQUIRED OPTIONAL_COMPONENTS mpi)
add_compile_definitions(CL_TARGET_OPENCL_VERSION=120)
enable_testing()

add_library(device STATIC device.c)
target_link_libraries(device PUBLIC clFFT::clFFT $<$<NOT:$<BOOL:${MSVC}>>:m>)

function(add_example source)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE device ${ARGN})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

foreach(source hello.c transform.c real.c batch.c padding.c convolve.c spectrogram.c sizes.c memory.c
               errors.c power.c plan_many.c middle_axis.c habits.c derivative.c blur.cpp poisson.cpp
               round_trip.cpp resample.c stream.c matched_filter.cpp deconvolve.cpp welch.c
               channeliser.cpp refocus.cpp off_grid.c)
  add_example(${source})
endforeach()
add_example(speed.c clFFT::StatTimer)
add_example(timing.c clFFT::StatTimer)

# Shared virtual memory came with OpenCL 2.0, which macOS and Wine lack.
if(NOT APPLE AND NOT CMAKE_CROSSCOMPILING)
  add_example(svm.c)
  set_tests_properties(svm PROPERTIES SKIP_RETURN_CODE 77)
endif()

find_path(FFTW_INCLUDE_DIR fftw3.h)
find_library(FFTW_LIBRARY fftw3)
if(FFTW_INCLUDE_DIR AND FFTW_LIBRARY)
  add_example(from_fftw.c "${FFTW_LIBRARY}")
  target_include_directories(from_fftw PRIVATE "${FFTW_INCLUDE_DIR}")
endif()

include(CheckLanguage)
if(NOT CMAKE_CROSSCOMPILING)
  check_language(Fortran)
endif()
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  add_executable(spectrum "${CLFFT_INCLUDE_DIRS}/clfft.f90" opencl.f90 spectrum.f90)
  target_link_libraries(spectrum PRIVATE clFFT::clFFT)
  add_test(NAME spectrum COMMAND spectrum)
endif()

if(clFFT_mpi_FOUND)
  add_executable(distributed distributed.c)
  target_link_libraries(distributed PRIVATE device clFFT::mpi)
  add_test(NAME distributed COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:distributed>)
endif()
