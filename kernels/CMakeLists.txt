set(sources caches.cl calibration.cl calibration_arithmetic.cl copy.cl double.cl
            embedded_tables.cl fusion.cl fusion_trial.cl index.cl lanes.cl limits_trial.cl phase.cl
            phases.cl single.cl some_lanes.cl streaming.cl yardstick.cl)
foreach(part IN ITEMS arrange bins common crowds extent interpolate_cpu interpolate_gpu merge modulate
                      parts place points sort spread_cpu spread_gpu tiles weights_cpu weights_gpu)
  list(APPEND sources "nufft/nufft_${part}.cl")
endforeach()
list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
set(script "${CLFFT_ROOT}/cmake/EmbedKernels.cmake")
set(header "${CMAKE_CURRENT_BINARY_DIR}/embedded_kernels.hpp")

add_custom_command(
  OUTPUT "${header}"
  COMMAND "${CMAKE_COMMAND}" "-DSOURCES=${sources}" "-DOUTPUT=${header}" -P "${script}"
  DEPENDS ${sources} "${script}"
  COMMENT "Embedding OpenCL C sources"
  VERBATIM)
add_library(clfft_kernels INTERFACE "${header}")
target_include_directories(clfft_kernels INTERFACE "${CMAKE_CURRENT_BINARY_DIR}")
