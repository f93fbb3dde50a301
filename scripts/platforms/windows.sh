# Builds with MinGW, and runs the tests, the client and the examples under Wine, which reaches PoCL.
install_packages wine64 wine
prepare_mingw
toolchain=("${MINGW_TOOLCHAIN[@]}")
cxx_dependencies "$WORK/cxx" "${toolchain[@]}"

debian_source "$WORK/fftw-source" fftw3
fftw=("$WORK/fftw-source" "${toolchain[@]}" -DBUILD_TESTS=OFF -DDISABLE_FORTRAN=ON -DCMAKE_C_FLAGS=-DWITH_OUR_MALLOC)
once "$WORK/fftw" install_dependency "$WORK/fftw" "${fftw[@]}"
once "$WORK/fftwl" install_dependency "$WORK/fftwl" "${fftw[@]}" -DENABLE_LONG_DOUBLE=ON

roots="$WORK/opencl;$WORK/cxx;$WORK/fftw;$WORK/fftwl"
tests=(clfft-{unit,device,api,thread}-tests)
quick_build "clfft-client clfft-c89-program clfft_mock_driver ${tests[*]}" "${toolchain[@]}" \
  "-DCMAKE_FIND_ROOT_PATH=$roots"

export WINEPREFIX=$WORK/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe=" LC_ALL=C.UTF-8
# The folders of MinGW's own DLLs.
WINEPATH="$(dirname "$(x86_64-w64-mingw32-g++-posix -print-libgcc-file-name)");/usr/x86_64-w64-mingw32/lib"
export WINEPATH
trap 'wineserver --kill || true' EXIT # only this prefix's
once "$WINEPREFIX" quietly wineboot --init
wineserver --wait && wineserver --persistent
quietly wineboot # starts Wine's services, which would otherwise hold a test's output open

# A test that hangs should fail, and not hold up CI.
[[ -n ${CLFFT_TEST_EVERYTHING:-} ]] && limit=2h || limit=10m
run=(timeout --foreground --verbose $limit wine)
bin=$WORK/build/bin
gtest "$UNIT_TESTS" "${run[@]}" "$bin/clfft-unit-tests.exe"
CLFFT_BUILD_DIR=$WORK/build CLFFT_DEPENDENCIES=$roots \
  python3 -B -m unittest discover -s src/tests/scripts -p test_windows.py
# The driver is the host's, which cannot open a path of Windows.
gtest "$DEVICE_TESTS:Callbacks.TheNameMayComeFromAnIncludedFile" "${run[@]}" "$bin/clfft-device-tests.exe"
gtest '*' "${run[@]}" "$bin/clfft-api-tests.exe"
gtest '*' "${run[@]}" "$bin/clfft-thread-tests.exe"
