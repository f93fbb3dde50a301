# Runs the accuracy tests on PoCL 7.1.
native_tests
pocl_7_driver
# Without this, it miscompiles kernels with barriers. Only an invented GPU gives it those.
export POCL_PREGION_VALUE_REMAT=0
gtest "$ACCURACY_TESTS" "$NATIVE_TESTS"
gtest '*' "$NUFFT_TESTS"
