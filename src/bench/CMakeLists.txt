if(NOT FFTW3_FOUND OR NOT TARGET FFTW3::fftw3_threads OR NOT TARGET FFTW3::fftw3f_threads)
  message(FATAL_ERROR "The benchmark checks its results with FFTW (libfftw3-dev).")
endif()
find_package(Boost CONFIG REQUIRED COMPONENTS program_options)
find_path(VKFFT_INCLUDE_DIR vkFFT.h DOC "The folder with vkFFT.h, to benchmark VkFFT")
find_path(DUCC_SOURCE_DIR ducc0/fft/fft.h DOC "The src folder of ducc0, to benchmark it")

add_executable(clfft-bench
  cases.cpp cuda.cpp engine_cufft.cpp engine_ducc.cpp engine_fftw.cpp engine_mkl.cpp
  engine_old_clfft.cpp engine_ours.cpp engine_vkfft.cpp host_engine.cpp main.cpp measure.cpp report.cpp)
target_link_libraries(clfft-bench PRIVATE
  clfft_math clfft_reference Boost::program_options ${CMAKE_DL_LIBS}
  FFTW3::fftw3_threads FFTW3::fftw3f_threads FFTW3::fftw3 FFTW3::fftw3f Threads::Threads)
set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS
  CLFFT_BENCH_CASES="${CMAKE_CURRENT_SOURCE_DIR}/cases.txt"
  CLFFT_BENCH_OLD_LIBRARY="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/libclFFT.so.2.12.2")
if(VKFFT_INCLUDE_DIR)
  target_include_directories(clfft-bench SYSTEM PRIVATE "${VKFFT_INCLUDE_DIR}")
  set_property(SOURCE engine_vkfft.cpp PROPERTY COMPILE_DEFINITIONS VKFFT_BACKEND=3)
  set_property(SOURCE engine_vkfft.cpp PROPERTY COMPILE_OPTIONS -w)
endif()
if(DUCC_SOURCE_DIR)
  target_include_directories(clfft-bench SYSTEM PRIVATE "${DUCC_SOURCE_DIR}")
  set(ducc_sources "${DUCC_SOURCE_DIR}/ducc0/infra/mav.cc"
    "${DUCC_SOURCE_DIR}/ducc0/infra/string_utils.cc" "${DUCC_SOURCE_DIR}/ducc0/infra/threading.cc")
  target_sources(clfft-bench PRIVATE ${ducc_sources})
  set_property(SOURCE engine_ducc.cpp PROPERTY COMPILE_DEFINITIONS CLFFT_BENCH_HAS_DUCC)
  # The flags of its own build for the machine at hand.
  set_property(SOURCE engine_ducc.cpp ${ducc_sources} PROPERTY COMPILE_OPTIONS
    -w -O3 -ffast-math -march=native)
endif()

add_executable(clfft-pipeline-bench
  cuda.cpp pipelines/formulas_with_cufft.cpp pipelines/main.cpp
  pipelines/with_cufft.cpp pipelines/with_ours.cpp)
target_link_libraries(clfft-pipeline-bench PRIVATE clfft_tools ${CMAKE_DL_LIBS})

add_executable(clfft-bake-cost bake_cost.cpp)
target_link_libraries(clfft-bake-cost PRIVATE clfft_tools)

add_executable(clfft-size-cost size_cost.cpp)
target_link_libraries(clfft-size-cost PRIVATE clfft_tools ${CMAKE_DL_LIBS})
set_property(TARGET clfft-size-cost PROPERTY ENABLE_EXPORTS ON)

add_executable(clfft-callback-cost callback_cost.cpp)
target_link_libraries(clfft-callback-cost PRIVATE clfft_tools)

find_package(nlohmann_json 3.9 REQUIRED)
add_executable(clfft-profile-cost profile_cost.cpp)
target_link_libraries(clfft-profile-cost PRIVATE clfft_tools nlohmann_json::nlohmann_json)

if(CLFFT_BUILD_MPI AND TARGET FFTW3::fftw3_mpi AND TARGET FFTW3::fftw3f_mpi)
  add_executable(clfft-mpi-bench distributed.cpp)
  target_link_libraries(clfft-mpi-bench PRIVATE
    clfft_tools clFFT_mpi FFTW3::fftw3_mpi FFTW3::fftw3f_mpi FFTW3::fftw3 FFTW3::fftw3f)
endif()
