# Installs the files by which CMake and pkg-config find the libraries. Both are relocatable.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/clFFT")
configure_package_config_file(cmake/clFFTConfig.cmake.in clFFTConfig.cmake
  INSTALL_DESTINATION "${package_dir}" PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(clFFTConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT clFFTTargets DESTINATION "${package_dir}")
install(FILES "${PROJECT_BINARY_DIR}/clFFTConfig.cmake" "${PROJECT_BINARY_DIR}/clFFTConfigVersion.cmake"
  DESTINATION "${package_dir}")

file(RELATIVE_PATH pc_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
file(RELATIVE_PATH pc_includedir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/clFFT.pc.in clFFT.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/clFFT.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
