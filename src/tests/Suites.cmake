# Which tests run on which driver. Labels pick those that the sanitizer presets run, those that need
# no driver, and the slow ones that scripts/test leaves out.
option(CLFFT_TEST_REQUIRE_ALL "Fail, rather than skip, tests whose tools are missing" OFF)
if(CLFFT_TEST_REQUIRE_ALL)
  set(required REQUIRED)
endif()
find_file(OCLGRIND_DRIVER liboclgrind-rt-icd.so
  PATHS /usr/lib /usr/local/lib PATH_SUFFIXES oclgrind ${required})
find_program(LOCALEDEF localedef ${required})
find_package(Python3 3.9 COMPONENTS Interpreter ${required})

set(data "${CMAKE_CURRENT_SOURCE_DIR}/data")
set(locales "${CMAKE_CURRENT_BINARY_DIR}/locales")
set(common_environment
  # Without this, PoCL 7.1 miscompiles kernels with barriers. Only an invented GPU gives it those.
  POCL_PREGION_VALUE_REMAT=0
  "POCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/pocl-cache"
  "LSAN_OPTIONS=suppressions=${data}/lsan.supp:print_suppressions=0"
  "TSAN_OPTIONS=suppressions=${data}/tsan.supp")

if(POLICY CMP0174)
  cmake_policy(SET CMP0174 NEW)  # FAILS_ON may be empty
endif()
# SECONDS is roughly what it takes on one core, so that ctest starts the longest first.
function(clfft_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FILTER;FAILS_ON;SECONDS" "COMMAND;ENVIRONMENT;LABELS")
  if(arg_FILTER)
    list(APPEND arg_COMMAND "--gtest_filter=${arg_FILTER}")
  endif()
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${common_environment};${arg_ENVIRONMENT}" LABELS "${arg_LABELS}" TIMEOUT 3600)
  if(arg_FAILS_ON)
    set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "${arg_FAILS_ON}")
  endif()
  if(arg_SECONDS)
    set_tests_properties(${name} PROPERTIES COST ${arg_SECONDS})
  endif()
endfunction()

# A suite as NAME-1 to NAME-<SHARDS>, each with every SHARDS-th test. With SAMPLE,
# all but that shard are slow. The other arguments are those of clfft_add_suite.
function(clfft_add_shards name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SHARDS;SAMPLE" "ENVIRONMENT;LABELS")
  foreach(shard RANGE 1 ${arg_SHARDS})
    math(EXPR index "${shard} - 1")
    set(labels ${arg_LABELS})
    if(arg_SAMPLE AND NOT shard EQUAL arg_SAMPLE)
      list(APPEND labels slow)
    endif()
    clfft_add_suite(${name}-${shard} ${arg_UNPARSED_ARGUMENTS} LABELS ${labels}
      ENVIRONMENT ${arg_ENVIRONMENT} GTEST_TOTAL_SHARDS=${arg_SHARDS} GTEST_SHARD_INDEX=${index})
  endforeach()
endfunction()

if(CLFFT_TEST_REQUIRE_ALL)
  set(skipped SKIPPED)
endif()

# These need no particular compiler, so they run whole on the simulator, which builds far quicker.
# On the best device, they are among the slow suites.
set(any_compiler "LargeFactor.*:ShortLines.*:*/OddRealLength.*:RealBins.*:RealPlans.*:Spectra.*:Pipelines.*:CppInterface.*")
string(APPEND any_compiler ":Callbacks.*:*/Isolation.*:*/Streaming.*:HostArrays.*:NewSizes.*:Rings.*")
set(invented "*/Property.*/*pu:*/Property.*/GroupsOfOne")
set(buffers "CallersBuffers.*:DeviceMemory.*")
set(huge "*/Accuracy.*_16777216_*")

# On the best device.
clfft_add_shards(accuracy SHARDS 7 SAMPLE 1 SECONDS 15 COMMAND clfft-device-tests FILTER "*/Accuracy.*:*/Property.*/AsItIs-${huge}")
clfft_add_suite(accuracy-huge COMMAND clfft-device-tests FILTER "${huge}" LABELS slow)
clfft_add_shards(long-plans SHARDS 29 SAMPLE 1 SECONDS 12 COMMAND clfft-device-tests FILTER "*/LongPlan.*:${invented}")
clfft_add_shards(buffers SHARDS 10 SAMPLE 3 SECONDS 10 COMMAND clfft-device-tests FILTER "${buffers}")
clfft_add_shards(kernels SHARDS 17 SAMPLE 2 SECONDS 12 COMMAND clfft-device-tests FILTER "${any_compiler}:*/Vectors.*")
set(fusion "Fusion.*:*/FusedKind.*")
clfft_add_shards(fusion SHARDS 4 SAMPLE 1 SECONDS 12 COMMAND clfft-device-tests FILTER "${fusion}")
clfft_add_suite(pairs-fusion-sample SECONDS 10 COMMAND clfft-device-tests FILTER "*/Pairs.ASampleIsRight/fusion")
clfft_add_suite(pairs-fusion SECONDS 200 COMMAND clfft-device-tests FILTER "*/Pairs.*AreCovered/fusion" LABELS slow)
clfft_add_suite(programs SECONDS 5 COMMAND clfft-program-tests)
clfft_add_shards(formulas SHARDS 13 SAMPLE 2 SECONDS 10 COMMAND clfft-formula-tests)
clfft_add_shards(nufft SHARDS 3 SAMPLE 1 SECONDS 15 COMMAND clfft-nufft-tests FILTER "-Seeds/*")
clfft_add_shards(nufft-random SHARDS 7 SAMPLE 1 SECONDS 15 COMMAND clfft-nufft-tests FILTER "Seeds/*")
clfft_add_suite(soak-starts COMMAND clfft-soak 20 2 c2c:8x8:s)
set(layouts "DeviceLimits.*:Layout.*:Extensions.*")
clfft_add_shards(layouts SHARDS 7 SAMPLE 1 SECONDS 11 COMMAND clfft-device-tests FILTER "${layouts}")
set(elsewhere "*/Accuracy.*:*/Property.*:*/LongPlan.*:*/Pairs.*:*/Vectors.*:TwoDevices*:*Locale")
clfft_add_shards(behaviour SHARDS 2 SAMPLE 1 SECONDS 18 COMMAND clfft-device-tests
  FILTER "-${elsewhere}:${any_compiler}:${buffers}:${fusion}:${layouts}")
clfft_add_shards(api SHARDS 2 SAMPLE 1 SECONDS 12 COMMAND clfft-api-tests FILTER "-Fuzz.*:Tuning.*")
if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  # It cannot see PoCL's locks, and would report PoCL's workers as racing with one another.
  set(one_worker POCL_MAX_PTHREAD_COUNT=1)
endif()
clfft_add_suite(threads COMMAND clfft-thread-tests FILTER "Threads.*" ENVIRONMENT ${one_worker} LABELS tsan)
clfft_add_suite(two-devices COMMAND clfft-device-tests FILTER "TwoDevices*"
  ENVIRONMENT "POCL_DEVICES=pthread basic")
clfft_add_shards(planner SHARDS 2 SECONDS 8 COMMAND clfft-unit-tests FILTER "Planner.*:FusedPlans.*:Blocks.*:*/SharedKernels.*" LABELS no-driver)
clfft_add_suite(plan-sweep-sample SECONDS 5 COMMAND clfft-plan-sweep lengths=1024 sample=1000 random=1)
clfft_add_suite(plan-sweep SECONDS 100 COMMAND clfft-plan-sweep sample=1000 random=24 LABELS slow)
set(searches "Chains.*:Scheduler.TheQuickSearch*")
clfft_add_suite(searches COMMAND clfft-unit-tests FILTER "${searches}" LABELS asan no-driver)
clfft_add_suite(unit COMMAND clfft-unit-tests FILTER "-Planner.*:FusedPlans.*:Blocks.*:*/SharedKernels.*:${searches}" LABELS asan no-driver)

clfft_add_suite(locale COMMAND clfft-device-tests FILTER "*Locale"
  ENVIRONMENT "LOCPATH=${locales}" FAILS_ON "${skipped}")
if(LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE)
  file(MAKE_DIRECTORY "${locales}")
  add_test(NAME make-locale COMMAND "${LOCALEDEF}" -i de_DE -f ISO-8859-1 "${locales}/de_DE.ISO-8859-1")
  set_tests_properties(make-locale PROPERTIES FIXTURES_SETUP locale)
  set_tests_properties(locale PROPERTIES FIXTURES_REQUIRED locale)
endif()

# Under Oclgrind, which reports races and bad accesses. Kernels run as they are written: Oclgrind
# 21.10 gets some of them wrong once its compiler has optimised them.
if(OCLGRIND_DRIVER)
  # A device that poses as NVIDIA's gets several builds at once, which would crash Oclgrind.
  set(simulator "OCL_ICD_VENDORS=${OCLGRIND_DRIVER}" OCLGRIND_BUILD_OPTIONS=-cl-opt-disable
    OCLGRIND_DATA_RACES=1 OCLGRIND_UNIFORM_WRITES=1 OCLGRIND_NUM_THREADS=1 SHIM_ONE_CALL_AT_A_TIME=1)
  set(complaint "Kernel: (clfft|nufft)")
  set(simulated COMMAND clfft-device-tests FAILS_ON "${complaint}" ENVIRONMENT ${simulator})
  clfft_add_shards(oclgrind-kernels SHARDS 2 SAMPLE 1 SECONDS 15 FILTER "${any_compiler}" ${simulated})
  clfft_add_suite(oclgrind-property SECONDS 30 FILTER "*/Property.*" ${simulated})
  clfft_add_shards(oclgrind-accuracy SHARDS 4 SECONDS 100 FILTER "*/Property.*" ${simulated} CLFFT_TEST_EFFORT=10
    LABELS slow)
  clfft_add_shards(oclgrind-long-plans SHARDS 9 SAMPLE 3 SECONDS 5 FILTER "*/LongPlan.*:*/Vectors.*" ${simulated}
    OCLGRIND_LOCAL_MEM_SIZE=262144)
  clfft_add_shards(oclgrind-buffers SHARDS 7 SAMPLE 4 SECONDS 5 FILTER "${buffers}-*.HostMemory*" ${simulated})
  # The simulator cannot let groups wait for each other.
  clfft_add_suite(pairs-sample SECONDS 8 FILTER "*/Pairs.ASampleIsRight/*-*/fusion" ${simulated})
  clfft_add_shards(pairs SHARDS 6 SECONDS 100 FILTER "*/Pairs.*AreCovered/*-*/fusion" ${simulated} LABELS slow)
  set(formulas COMMAND clfft-formula-tests FAILS_ON "${complaint}" ENVIRONMENT ${simulator})
  clfft_add_suite(oclgrind-formulas SECONDS 20 ${formulas})
  clfft_add_shards(oclgrind-random-formulas SHARDS 2 SECONDS 100 FILTER "*.Random/*:FormulaCalls.*" ${formulas}
    CLFFT_TEST_EFFORT=40 LABELS slow asan)
  clfft_add_shards(oclgrind-nufft SHARDS 7 SAMPLE 3 SECONDS 15 COMMAND clfft-nufft-tests
    FILTER "Seeds/*:*/ManyPoints.*/2:*/ManyPoints.*/3" FAILS_ON "${complaint}" ENVIRONMENT ${simulator})
  clfft_add_suite(nufft-calls COMMAND clfft-nufft-tests FILTER "NufftCalls.*-*.AnyFailure*"
    FAILS_ON "${complaint}" ENVIRONMENT ${simulator} LABELS slow asan)
  clfft_add_suite(oclgrind-notices-faults COMMAND clfft-racy-program ENVIRONMENT ${simulator})
  set_tests_properties(oclgrind-notices-faults PROPERTIES
    PASS_REGULAR_EXPRESSION "Invalid write.*Kernel: racy.*data race")
else()
  message(STATUS "Oclgrind was not found, so kernels will not be checked for races")
endif()

# These build many small kernels, which the simulator does fastest.
clfft_add_shards(faults SHARDS 11 SAMPLE 1 SECONDS 8 COMMAND clfft-fault-tests ENVIRONMENT ${simulator} LABELS asan)
clfft_add_suite(fuzz COMMAND clfft-api-tests FILTER "Fuzz.*:Tuning.*:Validation.*:Statistics.*"
  ENVIRONMENT ${simulator} FAILS_ON "${complaint}" LABELS asan)

# On one machine, over shared memory. The settings are Open MPI's; other libraries ignore them.
set(one_machine OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1 OMPI_MCA_oob_tcp_if_include=lo
  OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_rmaps_base_oversubscribe=1
  OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_plm=isolated
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1)
if(TARGET clfft-mpi-tests)
  set(launch "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG})
  foreach(ranks 1 2 3 4)
    clfft_add_suite(mpi-${ranks} SECONDS ${ranks}0 COMMAND ${launch} ${ranks} $<TARGET_FILE:clfft-mpi-tests>
      ENVIRONMENT ${one_machine} ${simulator} FAILS_ON "${complaint}")
  endforeach()
  set_tests_properties(mpi-2 mpi-4 PROPERTIES LABELS slow)  # three ranks share the data least evenly
  clfft_add_suite(mpi-device COMMAND ${launch} 2 $<TARGET_FILE:clfft-mpi-tests>
    FILTER "Distributed.OneRealTransform" ENVIRONMENT ${one_machine})
elseif(CLFFT_TEST_REQUIRE_ALL)
  message(FATAL_ERROR "The tests of libclFFT_mpi need MPI and FFTW-MPI (libfftw3-mpi-dev).")
endif()

# The Python package. Oclgrind writes past Python's own streams, so pytest must capture only those.
if(TARGET clfft_python)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  set(folder "${CMAKE_CURRENT_SOURCE_DIR}/python")
  set(pytest Python::Interpreter -m pytest --quiet -rsf --capture=sys -p no:cacheprovider)
  set(python_environment "PYTHONPATH=${PROJECT_BINARY_DIR}/python" PYTHONDONTWRITEBYTECODE=1)
  clfft_add_shards(python-results SHARDS 2 SAMPLE 1 SECONDS 18 COMMAND ${pytest} "${folder}/results"
    ENVIRONMENT ${python_environment} ${simulator} FAILS_ON "${complaint}")
  clfft_add_shards(python-device SHARDS 3 SAMPLE 1 SECONDS 13 COMMAND ${pytest} "${folder}/device"
    ENVIRONMENT ${python_environment} FAILS_ON "${skipped}")
endif()

if(TARGET clfft_survey)
  clfft_add_suite(survey COMMAND clfft-survey-tests)
  # Two rows cannot give the committed coefficients.
  # The device and two rows of a real survey, whose digests are current.
  set(rows "${CMAKE_CURRENT_SOURCE_DIR}/../survey/rows/amd-epyc-avx512.jsonl")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${rows}")
  file(READ "${rows}" start LIMIT 4096)
  string(REGEX MATCH "^[^\n]*\n[^\n]*\n[^\n]*\n" start "${start}")
  file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/two-rows.jsonl" "${start}")
  clfft_add_suite(fit-check-can-fail COMMAND clfft-fit check "${CMAKE_CURRENT_BINARY_DIR}/two-rows.jsonl")
  set_tests_properties(fit-check-can-fail PROPERTIES PASS_REGULAR_EXPRESSION "does not follow from the rows")
endif()

# Whole programs.
clfft_add_suite(sweep-takes-cases COMMAND clfft-sweep as=TinyCpu c2c:6:s:41:in=3)
clfft_add_suite(before-main COMMAND clfft-lifetime-program)
set_tests_properties(before-main PROPERTIES PASS_REGULAR_EXPRESSION "constructor 4 2.*destructor 4 2")
if(Python3_FOUND AND CLFFT_BUILD_CLIENT AND NOT WIN32 AND NOT CMAKE_CROSSCOMPILING)
  set(folder "${CMAKE_CURRENT_SOURCE_DIR}/scripts")
  set(environment "CLFFT_BUILD_DIR=${PROJECT_BINARY_DIR}" ${one_machine}
    "CLFFT_OCLGRIND=$<$<BOOL:${OCLGRIND_DRIVER}>:${OCLGRIND_DRIVER}>"
    "$<IF:$<BOOL:${CLFFT_TEST_REQUIRE_ALL}>,CLFFT_TEST_REQUIRE_ALL,CLFFT_TEST_MAY_SKIP>=1")
  set(sharded SHARDS 3 SAMPLE 1 SECONDS 22 COMMAND Python3::Interpreter -B "${folder}/run_shard.py")
  clfft_add_shards(installed ${sharded} test_installed ENVIRONMENT ${environment})
  set(scripts manual sources)
  if(CLFFT_LIBRARY_TYPE STREQUAL "SHARED")
    foreach(script client doctor downstream)
      clfft_add_shards(${script} ${sharded} test_${script} ENVIRONMENT ${environment})
    endforeach()
    list(APPEND scripts compare binary examples fortran profile)
  endif()
  set(examples_labels slow)  # `installed` runs a sample of them
  foreach(script IN LISTS scripts)
    clfft_add_suite(${script}
      COMMAND Python3::Interpreter -B -m unittest discover -v -s "${folder}" -p test_${script}.py
      ENVIRONMENT ${environment} LABELS ${${script}_labels})
  endforeach()
endif()
