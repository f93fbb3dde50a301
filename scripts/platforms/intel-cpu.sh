# Runs the accuracy tests on Intel's OpenCL runtime for CPUs.
native_tests
intel_cpu_driver
# Its optimiser miscompiles some convolutions with barriers, which only an invented GPU gives it.
miscompiled='LargeFactor.IsPermutedTwiceInAConvolution:*/Property.*Gpu:*/LongPlan.*Gpu'
gtest "$ACCURACY_TESTS-$miscompiled" "$NATIVE_TESTS"
SHIM_BUILD_OPTIONS=-cl-opt-disable gtest "$miscompiled" "$NATIVE_TESTS"
miscompiled='Seeds/*/16' # the convolution of its normal operator
gtest "-$miscompiled" "$NUFFT_TESTS"
SHIM_BUILD_OPTIONS=-cl-opt-disable "$NUFFT_TESTS" --gtest_brief=1 "--gtest_filter=$miscompiled"

# The hints that a plan's description names must reach the machine code.
build release clfft-client -DBUILD_TESTING=ON
mkdir -p "$WORK/assembly"
cd "$WORK/assembly"
rm -f ./*.s
CL_CONFIG_DUMP_ASM=True CLFFT_CACHE_MIB=0 "${NATIVE_TESTS%/*}/clfft-client" -x 256 -b 131072 -o --explain |
  grep 'prefetched load, streamed store'
for instruction in prefetcht1 movntps mfence; do grep -q "$instruction" ./*.s; done
