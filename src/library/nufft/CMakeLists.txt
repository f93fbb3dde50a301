# The non-uniform FFT stands on the rest of the library, which knows only its handles.
add_library(clfft_nufft STATIC
  commands.cpp coordinates.cpp engine.cpp grid.cpp gridding.cpp mode_plans.cpp normal_operator.cpp
  nufft_api.cpp point_set.cpp sources.cpp tiling.cpp user_nufft.cpp window.cpp)
target_include_directories(clfft_nufft PUBLIC .. "${CLFFT_HEADER_DIR}")
target_link_libraries(clfft_nufft PUBLIC clfft_profile)
target_compile_definitions(clfft_nufft PRIVATE $<TARGET_PROPERTY:clFFT,COMPILE_DEFINITIONS>)
if(CLFFT_LIBRARY_TYPE STREQUAL "SHARED")
  target_compile_definitions(clfft_nufft PRIVATE CLFFT_EXPORTS)
endif()
target_sources(clFFT PRIVATE $<TARGET_OBJECTS:clfft_nufft>)
add_dependencies(clFFT clfft_nufft)
