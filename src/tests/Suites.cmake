# Which tests run on which driver. Labels pick those that the sanitizer presets run, and the slow
# ones that scripts/test leaves to CI.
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
function(clfft_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FILTER;FAILS_ON" "COMMAND;ENVIRONMENT;LABELS")
  if(arg_FILTER)
    list(APPEND arg_COMMAND "--gtest_filter=${arg_FILTER}")
  endif()
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${common_environment};${arg_ENVIRONMENT}" LABELS "${arg_LABELS}" TIMEOUT 3600)
  if(arg_FAILS_ON)
    set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "${arg_FAILS_ON}")
  endif()
endfunction()

if(CLFFT_TEST_REQUIRE_ALL)
  set(skipped SKIPPED)
endif()

# On the best device.
set(tiny_devices "*/Property.*/Tiny*:*/Property.*/GroupsOfOne:*/Property.*/Fusing*")
set(buffers "CallersBuffers.*:DeviceMemory.*")
clfft_add_suite(accuracy COMMAND clfft-device-tests FILTER "*/Accuracy.*:*/Property.*-${tiny_devices}")
clfft_add_suite(long-plans COMMAND clfft-device-tests FILTER "*/LongPlan.*:${tiny_devices}" LABELS slow)
clfft_add_suite(buffers COMMAND clfft-device-tests FILTER "${buffers}" LABELS slow)
set(fusion "Fusion.*:*/FusedKind.*")
clfft_add_suite(fusion COMMAND clfft-device-tests FILTER "${fusion}")
clfft_add_suite(soak-starts COMMAND clfft-soak 20 2 c2c:8x8:s)
clfft_add_suite(behaviour COMMAND clfft-device-tests
  FILTER "-*/Accuracy.*:*/Property.*:*/LongPlan.*:${buffers}:${fusion}:TwoDevices.*:*Locale")
clfft_add_suite(api COMMAND clfft-api-tests FILTER "-Fuzz.*:Tuning.*")
if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  # It cannot see PoCL's locks, and would report PoCL's workers as racing with one another.
  set(one_worker POCL_MAX_PTHREAD_COUNT=1)
endif()
clfft_add_suite(threads COMMAND clfft-thread-tests FILTER "Threads.*" ENVIRONMENT ${one_worker} LABELS tsan)
clfft_add_suite(two-devices COMMAND clfft-device-tests FILTER "TwoDevices.*"
  ENVIRONMENT "POCL_DEVICES=pthread basic")
clfft_add_suite(planner COMMAND clfft-unit-tests FILTER "Planner.*:FusedPlans.*:Blocks.*")
clfft_add_suite(plan-sample COMMAND clfft-plan-sweep sample=1000 random=24 LABELS slow)
clfft_add_suite(unit COMMAND clfft-unit-tests FILTER "-Planner.*:FusedPlans.*:Blocks.*" LABELS asan)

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
  set(simulator "OCL_ICD_VENDORS=${OCLGRIND_DRIVER}" OCLGRIND_BUILD_OPTIONS=-cl-opt-disable
    OCLGRIND_DATA_RACES=1 OCLGRIND_UNIFORM_WRITES=1 OCLGRIND_NUM_THREADS=1)
  set(complaint "Kernel: clfft")
  # A device that poses as NVIDIA's gets several builds at once, which would crash Oclgrind.
  clfft_add_suite(oclgrind-accuracy COMMAND clfft-device-tests
    FILTER "*/Property.*:*/LongPlan.*:LargeFactor.*:ShortLines.*"
    ENVIRONMENT ${simulator} CLFFT_TEST_EFFORT=10 SHIM_ONE_CALL_AT_A_TIME=1
    FAILS_ON "${complaint}" LABELS slow)
  clfft_add_suite(oclgrind-buffers COMMAND clfft-device-tests
    FILTER "${buffers}-*.HostMemory*"
    ENVIRONMENT ${simulator} FAILS_ON "${complaint}" LABELS slow)
  clfft_add_suite(oclgrind-notices-faults COMMAND clfft-racy-program ENVIRONMENT ${simulator})
  set_tests_properties(oclgrind-notices-faults PROPERTIES
    PASS_REGULAR_EXPRESSION "Invalid write.*Kernel: racy.*data race")
else()
  message(STATUS "Oclgrind was not found, so kernels will not be checked for races")
endif()

# These build many small kernels, which the simulator does fastest.
clfft_add_suite(faults COMMAND clfft-fault-tests ENVIRONMENT ${simulator} LABELS asan slow)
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
    clfft_add_suite(mpi-${ranks} COMMAND ${launch} ${ranks} $<TARGET_FILE:clfft-mpi-tests>
      ENVIRONMENT ${one_machine} ${simulator} FAILS_ON "${complaint}")
  endforeach()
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
  clfft_add_suite(python-results COMMAND ${pytest} "${folder}/results"
    ENVIRONMENT ${python_environment} ${simulator} FAILS_ON "${complaint}")
  clfft_add_suite(python-device COMMAND ${pytest} "${folder}/device"
    ENVIRONMENT ${python_environment} FAILS_ON "${skipped}")
endif()

if(TARGET clfft_survey)
  clfft_add_suite(survey COMMAND clfft-survey-tests)
  # Two rows cannot give the committed coefficients.
  clfft_add_suite(fit-check-can-fail COMMAND clfft-fit check "${data}/two-rows.jsonl")
  set_tests_properties(fit-check-can-fail PROPERTIES PASS_REGULAR_EXPRESSION "does not follow from the rows")
endif()

# Whole programs.
clfft_add_suite(sweep-takes-cases COMMAND clfft-sweep as=TinyCpu c2c:6:s:41:in=3)
clfft_add_suite(before-main COMMAND clfft-lifetime-program)
set_tests_properties(before-main PROPERTIES PASS_REGULAR_EXPRESSION "constructor 4 2.*destructor 4 2")
if(Python3_FOUND AND CLFFT_BUILD_CLIENT AND NOT WIN32 AND NOT CMAKE_CROSSCOMPILING)
  set(scripts installed manual sources)
  if(CLFFT_LIBRARY_TYPE STREQUAL "SHARED")
    list(APPEND scripts client compare doctor binary downstream examples fortran profile)
  endif()
  set(examples_labels slow)
  foreach(script IN LISTS scripts)
    clfft_add_suite(${script}
      COMMAND Python3::Interpreter -B -m unittest discover -v -s "${CMAKE_CURRENT_SOURCE_DIR}/scripts"
              -p test_${script}.py
      ENVIRONMENT "CLFFT_BUILD_DIR=${PROJECT_BINARY_DIR}" ${one_machine}
                  "CLFFT_OCLGRIND=$<$<BOOL:${OCLGRIND_DRIVER}>:${OCLGRIND_DRIVER}>"
                  "$<IF:$<BOOL:${CLFFT_TEST_REQUIRE_ALL}>,CLFFT_TEST_REQUIRE_ALL,CLFFT_TEST_MAY_SKIP>=1"
      LABELS ${${script}_labels})
  endforeach()
endif()
