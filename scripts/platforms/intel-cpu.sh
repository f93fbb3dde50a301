# Runs the accuracy tests on Intel's OpenCL runtime for CPUs.
native_tests
conda_driver intel-opencl-rt=2026.2 lib/intel-ocl-cpu/libintelocl.so
# Its optimiser miscompiles two kernels with barriers, which only an invented GPU gives it.
miscompiled=LargeFactor.IsPermutedTwiceInAConvolution:Devices/Property.RandomExtendedCasesAreRight/Gpu
gtest "$ACCURACY_TESTS-$miscompiled" "$NATIVE_TESTS"
SHIM_BUILD_OPTIONS=-cl-opt-disable "$NATIVE_TESTS" --gtest_brief=1 --gtest_filter=$miscompiled
