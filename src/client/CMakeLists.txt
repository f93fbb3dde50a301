find_package(Boost CONFIG REQUIRED COMPONENTS program_options)
find_package(nlohmann_json 3.9 REQUIRED)
option(CLFFT_CLIENT_VERIFY "Link the client with FFTW (GPL) for --verify" ${FFTW3_FOUND})

add_executable(clfft-client
  bare_size.cpp baseline.cpp bounded_json.cpp checks.cpp commands.cpp device_choice.cpp doctor.cpp
  doctor_probe.cpp flags.cpp known_signals.cpp main.cpp options.cpp padding.cpp plot.cpp records.cpp
  rounds.cpp self_test.cpp self_test_cases.cpp separate_files.cpp spelling.cpp sweep.cpp text_output.cpp
  timed_plan.cpp timing.cpp tuning.cpp typed_values.cpp verdict.cpp workbench.cpp)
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
install(FILES clfft-client.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
set(completions "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES clfft-client.bash RENAME clfft-client DESTINATION "${completions}")

# clFFT's name for it.
clfft_install_alias("${CMAKE_INSTALL_BINDIR}" clfft-client clFFT-client)
clfft_install_alias("${CMAKE_INSTALL_MANDIR}/man1" clfft-client.1 clFFT-client.1)
clfft_install_alias("${completions}" clfft-client clFFT-client)
