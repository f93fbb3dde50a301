# Sets clfft_version from the header, which is the one place that states it.
set(clfft_version_header "${CMAKE_CURRENT_LIST_DIR}/../src/include/clFFT.version.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${clfft_version_header}")
file(STRINGS "${clfft_version_header}" clfft_version REGEX "^#define clfftVersion")
list(TRANSFORM clfft_version REPLACE "[^0-9]" "")
list(JOIN clfft_version . clfft_version)
