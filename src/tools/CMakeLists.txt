# What the client, the benchmark and the tests share. It uses only the public interface.
add_library(clfft_tools STATIC
  chart.cpp copy_kernel.cpp devices.cpp host_data.cpp notation.cpp nufft.cpp output_file.cpp
  parsing.cpp plan.cpp transform.cpp ${CLFFT_SYSTEM_SOURCES})
target_include_directories(clfft_tools PUBLIC ..)
target_link_libraries(clfft_tools PUBLIC clFFT clfft_report PRIVATE clfft_kernels ${CMAKE_DL_LIBS})
if(MSVC)
  target_sources(clfft_tools INTERFACE system/utf8.manifest)
elseif(WIN32)
  target_sources(clfft_tools INTERFACE system/utf8.rc)
endif()

if(FFTW3_FOUND)
  add_library(clfft_reference STATIC reference.cpp)
  target_link_libraries(clfft_reference PUBLIC clfft_tools PRIVATE FFTW3::fftw3 FFTW3::fftw3l)
endif()
