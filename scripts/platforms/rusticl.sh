# Runs the accuracy tests on Mesa's rusticl with llvmpipe: as a CPU, and posing as a GPU.
native_tests
# The Mesa of Debian 12 has no double precision.
debian_root "$WORK/root" trixie amd64 base-files mesa-opencl-icd libfftw3-double3 libfftw3-long3
export OCL_ICD_VENDORS=libRusticlOpenCL.so.1 RUSTICL_ENABLE=llvmpipe RUSTICL_FEATURES=fp64
export MESA_SHADER_CACHE_DIR=$WORK/mesa-cache
RUSTICL_DEVICE_TYPE=cpu gtest "$ACCURACY_TESTS" in_root "$WORK/root" "$NATIVE_TESTS"
RUSTICL_DEVICE_TYPE=cpu gtest '*' in_root "$WORK/root" "$NUFFT_TESTS"
# The other invented devices hide the type, so they would only be repeated.
RUSTICL_DEVICE_TYPE=gpu gtest '*/Accuracy.*:*/Property.*/AsItIs' in_root "$WORK/root" "$NATIVE_TESTS"
