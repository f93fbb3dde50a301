find_package(Boost CONFIG REQUIRED COMPONENTS program_options)
find_package(nlohmann_json 3.9 REQUIRED)
option(CLFFT_CLIENT_VERIFY "Link the client with FFTW (GPL) for --verify" ${FFTW3_FOUND})

add_executable(clfft-client
  main.cpp
  cache/cache.cpp
  command_line/bare_size.cpp command_line/flags.cpp command_line/options.cpp
  command_line/separate_files.cpp command_line/spelling.cpp command_line/sweep.cpp
  command_line/typed_values.cpp
  common/checks.cpp common/device_choice.cpp common/known_signals.cpp common/text_output.cpp
  common/timed_plan.cpp common/timing.cpp common/workbench.cpp
  compare/baseline.cpp compare/bounded_json.cpp compare/compare.cpp compare/rounds.cpp
  compare/verdict.cpp
  doctor/doctor.cpp doctor/probe.cpp
  nufft/nufft.cpp
  padding/padding.cpp
  run/plot.cpp run/records.cpp run/run.cpp
  self_test/cases.cpp self_test/self_test.cpp
  tuning/calibration.cpp tuning/tuning.cpp)
target_link_libraries(clfft-client PRIVATE
  clfft_tools clfft_kernels StatTimer Threads::Threads Boost::program_options nlohmann_json::nlohmann_json)
if(CLFFT_CLIENT_VERIFY)
  if(NOT FFTW3_FOUND)
    message(FATAL_ERROR "CLFFT_CLIENT_VERIFY needs FFTW (libfftw3-dev).")
  endif()
  target_compile_definitions(clfft-client PRIVATE CLFFT_HAVE_FFTW)
  target_link_libraries(clfft-client PRIVATE clfft_reference)
endif()

# Away from the system's folders, the client must not pick up another library with our soname.
if(NOT CMAKE_INSTALL_PREFIX STREQUAL "/usr")
  clfft_use_own_libraries(clfft-client "${CMAKE_INSTALL_FULL_BINDIR}")
endif()
install(TARGETS clfft-client)
configure_file(clfft-client.1 clfft-client.1 @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/clfft-client.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
set(completions "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES clfft-client.bash RENAME clfft-client DESTINATION "${completions}")

# clFFT's name for it.
clfft_install_alias("${CMAKE_INSTALL_BINDIR}" clfft-client clFFT-client)
clfft_install_alias("${CMAKE_INSTALL_MANDIR}/man1" clfft-client.1 clFFT-client.1)
clfft_install_alias("${completions}" clfft-client clFFT-client)
