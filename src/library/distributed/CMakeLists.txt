# The only code that uses MPI. It sees libclFFT through its public headers alone.
add_library(clfft_distributed STATIC
  distributed_plan.cpp exchange.cpp geometry.cpp local_transform.cpp program.cpp
  team.cpp)
target_include_directories(clfft_distributed PUBLIC .)
target_compile_definitions(clfft_distributed PUBLIC OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(clfft_distributed PUBLIC clFFT clfft_opencl MPI::MPI_C)

clfft_add_public_library(clFFT_mpi ALIAS mpi EXPORT clFFTMpiTargets
  SOURCES mpi_api.cpp
  HEADERS clFFT.mpi.h
  PARTS clfft_distributed)
target_compile_definitions(clFFT_mpi INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
# Once installed, clFFTConfig.cmake adds MPI for a language that the user's project has.
target_link_libraries(clFFT_mpi PUBLIC clFFT $<BUILD_INTERFACE:MPI::MPI_C>)
