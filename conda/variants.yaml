# The toolchain, for a build outside conda-forge's own pinning.
c_compiler_version: [13]
cxx_compiler_version: [13]
c_stdlib: [sysroot]
c_stdlib_version: ["2.17"]
