if(NOT FFTW3_FOUND)
  message(FATAL_ERROR "The tests need FFTW (libfftw3-dev). Install it, or pass -DBUILD_TESTING=OFF.")
endif()
find_package(GTest REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

if(WIN32)
  set(system windows)
else()
  set(system posix)
endif()

add_library(clfft_shim SHARED shim/entry_points.cpp shim/ledger.cpp shim/${system}.cpp)
target_include_directories(clfft_shim PUBLIC .)
target_link_libraries(clfft_shim PUBLIC clfft_opencl PRIVATE ${CMAKE_DL_LIBS})
target_link_options(clfft_shim PRIVATE "LINKER:$<IF:$<BOOL:${WIN32}>,--export-all-symbols,--no-as-needed>")

add_library(clfft_test_posing STATIC support/posing.cpp)
target_include_directories(clfft_test_posing PRIVATE .. ../library)
target_link_libraries(clfft_test_posing PUBLIC clfft_shim)

add_library(clfft_test_support STATIC
  support/check.cpp support/counting_callback.cpp support/guarded_buffers.cpp support/indexed_callback.cpp
  support/pairs.cpp support/random_case.cpp)
target_link_libraries(clfft_test_support PUBLIC clfft_test_posing clfft_reference Threads::Threads)

add_executable(clfft-sweep sweep_main.cpp)
target_link_libraries(clfft-sweep PRIVATE clfft_test_support)

add_executable(clfft-soak soak_main.cpp)
target_link_libraries(clfft-soak PRIVATE clfft_test_support)

add_library(clfft_test_planning STATIC planning/addresses.cpp planning/problems.cpp)
target_include_directories(clfft_test_planning PUBLIC .)
target_link_libraries(clfft_test_planning PUBLIC clfft_plan)

add_executable(clfft-plan-sweep planning/sweep_main.cpp)
target_link_libraries(clfft-plan-sweep PRIVATE clfft_test_planning clfft_tools)

add_executable(clfft-plan-record planning/record_main.cpp)
target_link_libraries(clfft-plan-record PRIVATE clfft_test_planning clfft_runtime clfft_tools)

add_executable(clfft-dump-kernels programs/dump_kernels.cpp ../bench/cases.cpp)
target_link_libraries(clfft-dump-kernels PRIVATE clfft_test_posing clfft_tools clfft_math)

set(nufft grid.cpp sources.cpp tiling.cpp window.cpp)
list(TRANSFORM nufft PREPEND ../library/nufft/)
add_executable(clfft-dump-nufft-kernels programs/dump_nufft_kernels.cpp ${nufft})
target_include_directories(clfft-dump-nufft-kernels PRIVATE . ../library "${CLFFT_HEADER_DIR}")
target_link_libraries(clfft-dump-nufft-kernels PRIVATE clfft_codegen clfft_opencl)
set_target_properties(clfft-dump-nufft-kernels PROPERTIES EXCLUDE_FROM_ALL ON)

# Optimising the tests themselves would take longer than it saves. With GCC, -Og compiles as fast as
# -O0, and leaves far fewer symbols for MinGW's slow linker.
add_compile_options($<IF:$<CXX_COMPILER_ID:GNU>,-Og,-O0>)

add_library(clfft_test_main STATIC device/main.cpp)
target_link_libraries(clfft_test_main PUBLIC clfft_test_support GTest::gtest nlohmann_json::nlohmann_json)

set(language builder.cpp lengths.cpp parser.cpp tokens.cpp)
list(TRANSFORM language PREPEND ../library/api/formula/)
add_executable(clfft-unit-tests
  unit/cache_test.cpp unit/calibration_test.cpp unit/collision_test.cpp unit/cpu_test.cpp
  unit/declarations_test.cpp unit/launch_test.cpp
  unit/expression_test.cpp unit/footprint_test.cpp unit/fusion_test.cpp unit/gpu_families_test.cpp unit/math_test.cpp
  unit/planner_test.cpp unit/profile_test.cpp unit/selector_test.cpp unit/sharing_test.cpp unit/tuning_test.cpp
  unit/view_test.cpp unit/${system}_test.cpp ../library/api/compat/declarations.cpp
  unit/formula_plan_test.cpp planning/formulas.cpp ${language})
target_include_directories(clfft-unit-tests PRIVATE ../library)
target_compile_definitions(clfft-unit-tests PRIVATE CLFFT_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_link_libraries(clfft-unit-tests PRIVATE
  clfft_profile clfft_test_planning GTest::gtest_main nlohmann_json::nlohmann_json)

add_executable(clfft-program-tests device/channels_test.cpp device/program_test.cpp)
target_link_libraries(clfft-program-tests PRIVATE clfft_runtime clfft_tools GTest::gtest_main)

add_executable(clfft-device-tests
  device/accuracy_test.cpp device/cache_test.cpp device/callback_test.cpp device/cpp_interface_test.cpp
  device/cpu_kernel_test.cpp device/device_limits_test.cpp device/execution_test.cpp
  device/extension_test.cpp device/host_test.cpp device/layout_test.cpp device/lifetime_test.cpp device/pipeline_test.cpp
  device/settings_test.cpp
  device/buffer_test.cpp device/fusion_test.cpp device/memory_test.cpp device/memory_usage_test.cpp
  device/new_size_test.cpp device/pairs_test.cpp device/spectrum_test.cpp)
target_link_libraries(clfft-device-tests PRIVATE clfft_test_main)
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  target_sources(clfft-device-tests PRIVATE device/address_space_test.cpp)
endif()
# Its clfft::Error is the public one.
set_property(SOURCE device/cpp_interface_test.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(clfft-formula-tests
  device/formula_api_test.cpp device/formula_test.cpp support/formula_case.cpp support/formula_check.cpp
  support/random_formula.cpp support/tensor.cpp)
target_link_libraries(clfft-formula-tests PRIVATE clfft_test_main FFTW3::fftw3)

add_executable(clfft-nufft-tests device/nufft_api_test.cpp device/nufft_test.cpp support/nufft_case.cpp)
target_link_libraries(clfft-nufft-tests PRIVATE clfft_test_main)

# These two are apart so that each sanitizer builds only what it runs.
add_executable(clfft-api-tests
  device/api_fuzz_test.cpp device/packing_test.cpp device/profile_test.cpp device/timer_test.cpp
  device/tuning_test.cpp device/validation_test.cpp)
target_sources(clfft-api-tests PRIVATE unit/verdict_test.cpp ../client/compare/verdict.cpp)
add_executable(clfft-thread-tests device/thread_test.cpp)
foreach(target clfft-api-tests clfft-thread-tests)
  target_link_libraries(${target} PRIVATE clfft_test_main StatTimer)
endforeach()

# Apart, because it replaces operator new.
add_executable(clfft-fault-tests device/failing_allocator.cpp device/fault_test.cpp)
target_link_libraries(clfft-fault-tests PRIVATE clfft_test_main)

if(CLFFT_BUILD_MPI AND TARGET FFTW3::fftw3_mpi)
  add_executable(clfft-mpi-tests
    distributed/environment.cpp distributed/exchange_test.cpp distributed/failure_test.cpp
    distributed/transform_test.cpp)
  target_link_libraries(clfft-mpi-tests PRIVATE
    clfft_test_main clFFT_mpi clfft_distributed FFTW3::fftw3_mpi FFTW3::fftw3)
endif()

if(TARGET clfft_survey)
  add_executable(clfft-survey-tests survey/fit_test.cpp)
  target_compile_definitions(clfft-survey-tests PRIVATE CLFFT_SURVEY_FOLDER="${CLFFT_ROOT}/src/survey")
  target_link_libraries(clfft-survey-tests PRIVATE clfft_survey GTest::gtest_main)
endif()

add_executable(clfft-c89-program programs/c89_program.c)
set_target_properties(clfft-c89-program PROPERTIES C_STANDARD 90 C_EXTENSIONS OFF)
target_compile_options(clfft-c89-program PRIVATE -pedantic-errors)
target_link_libraries(clfft-c89-program PRIVATE StatTimer clfft_opencl)

add_executable(clfft-lifetime-program programs/lifetime_program.cpp)
target_link_libraries(clfft-lifetime-program PRIVATE clfft_test_support)

add_executable(clfft-racy-program programs/racy_program.cpp)
target_link_libraries(clfft-racy-program PRIVATE clfft_tools)

add_library(clfft_mock_driver MODULE mock_driver/mock_driver.cpp)
set_target_properties(clfft_mock_driver PROPERTIES CXX_VISIBILITY_PRESET default)
target_include_directories(clfft_mock_driver SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(clfft_mock_driver PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(clfft_mock_driver PRIVATE ${CMAKE_DL_LIBS})

# The tests build the examples against an installed tree. This only tells the linter their flags.
file(GLOB examples CONFIGURE_DEPENDS "${CLFFT_ROOT}/examples/*.c" "${CLFFT_ROOT}/examples/*.cpp")
add_library(clfft_examples OBJECT EXCLUDE_FROM_ALL ${examples})
target_link_libraries(clfft_examples PRIVATE StatTimer clfft_opencl $<TARGET_NAME_IF_EXISTS:clFFT_mpi>)
set_target_properties(clfft_examples PROPERTIES UNITY_BUILD OFF)

include(Suites.cmake)
