# Makes a shared library that exports only the C functions named clfft*, and installs it with its
# headers.
function(clfft_add_public_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;HEADERS")
  add_library(${name} SHARED ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    PUBLIC_HEADER "${arg_HEADERS}")
  target_include_directories(${name} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${name} PUBLIC OpenCL::OpenCL PRIVATE $<BUILD_INTERFACE:clfft_opencl>)
  if(NOT APPLE)
    set(exports "${PROJECT_SOURCE_DIR}/cmake/exports.map")
    target_link_options(${name} PRIVATE "LINKER:--version-script=${exports}")
    set_property(TARGET ${name} APPEND PROPERTY LINK_DEPENDS "${exports}")
  endif()
  install(TARGETS ${name} EXPORT clFFTTargets)
endfunction()

# One layer of the library. It is shown only its own folder and those of the layers that it links,
# so an include that points the wrong way does not compile.
function(clfft_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINKS")
  set(visible "${CMAKE_CURRENT_BINARY_DIR}/layers/${name}")
  file(MAKE_DIRECTORY "${visible}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${name}" "${visible}/${name}" SYMBOLIC)
  list(TRANSFORM arg_SOURCES PREPEND "${name}/")
  add_library(clfft_${name} STATIC ${arg_SOURCES})
  target_include_directories(clfft_${name} PUBLIC "${visible}")
  target_link_libraries(clfft_${name} PUBLIC ${arg_LINKS})
endfunction()
