# What the targets in scripts/platforms share. TARGET is the name of the one that is running.
PLATFORMS=$PWD/build/platforms
WORK=$PLATFORMS/$TARGET # this target's own folder
mkdir -p "$WORK"
export POCL_CACHE_DIR=$WORK/pocl-cache

# debian_root FOLDER SUITE ARCHITECTURE PACKAGE...: unpacks packages with all that they depend on.
debian_root() {
  install_packages mmdebstrap debian-archive-keyring
  once "$1" mmdebstrap --quiet --variant=extract "--arch=$3" "--include=${*:4}" "$2" "$1" "$(debian_mirror)"
}

debian_mirror() {
  local ask=(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm')
  [[ -n $("${ask[@]}") ]] || apt-get update -qq >&2
  "${ask[@]}" | sed -n 1p
}

# debian_source FOLDER PACKAGE [PATTERN]: unpacks a package's upstream source, or the matching part.
debian_source() { once "$1" unpack_debian_source "$@"; }
unpack_debian_source() (
  mkdir -p "$1/apt/lists/partial"
  cd "$1/apt"
  echo "deb-src $(debian_mirror) bookworm main" >sources.list
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$PWD/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
  "${apt[@]}" update
  "${apt[@]}" source --download-only "$2"
  tar -xf ./*.orig.tar.* -C .. --strip-components=1 --wildcards "${3:-*}"
  rm -r "$PWD"
)

# in_root FOLDER COMMAND...: runs a command with that folder as /, and this project at its usual path.
# The mounts are private to the command.
in_root() {
  unshare --mount bash -ec '
    for folder in /dev /proc /sys "$PWD"; do
      mkdir -p "$1$folder"
      mount --rbind "$folder" "$1$folder"
    done
    mkdir -p "$1/tmp"
    TMPDIR=/tmp exec unshare --root "$1" --wd "$PWD" "${@:2}"' in_root "$@"
}

# quick_build "TARGET..." [CMAKE OPTION]...: builds in $WORK/build, with the preset quick.
quick_build() {
  echo "Building $1 for $TARGET" >&2
  cmake --preset quick -B "$WORK/build" -DCLFFT_WARNINGS_AS_ERRORS=ON -DCLFFT_BUILD_MPI=OFF "${@:2}" >/dev/null
  # shellcheck disable=SC2086
  quietly cmake --build "$WORK/build" --parallel "$(nproc)" --target $1
}

# install_dependency PREFIX SOURCE [CMAKE OPTION]...: builds another project, unoptimised.
install_dependency() {
  quietly cmake -S "$2" -B "$1/build" -G Ninja -DCMAKE_BUILD_TYPE=None -DBUILD_SHARED_LIBS=OFF \
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON "-DCMAKE_INSTALL_PREFIX=$1" "${@:3}"
  quietly cmake --build "$1/build" --parallel "$(nproc)" --target install
  rm -r "$1/build"
}

# cxx_dependencies PREFIX [CMAKE OPTION]...: what the client and the tests need, for another C++ library.
cxx_dependencies() {
  debian_source "$PLATFORMS/boost-source" boost1.74 '*/libs/program_options/src'
  once "$1" install_dependency "$1" scripts/platforms/dependencies "-DBOOST_SOURCE=$PLATFORMS/boost-source" "${@:2}"
}

# Shows a command's output only if it fails.
quietly() { "$@" >"$WORK/last.log" 2>&1 || { cat "$WORK/last.log" && false; }; }

# gtest FILTER COMMAND...: runs a test program, which prints its device, its failures and its totals.
# Compiling a kernel takes one core, so the tests are shared out between two processes.
gtest() {
  local shard pids=() status=0
  for shard in 0 1; do
    GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=$shard "${@:2}" --gtest_brief=1 "--gtest_filter=$1" \
      >"$WORK/shard-$shard.log" 2>&1 &
    pids+=($!)
  done
  for shard in 0 1; do
    wait "${pids[shard]}" || status=1
    cat "$WORK/shard-$shard.log"
  done
  # A filter that matches nothing is no success.
  ((status == 0)) && grep -q 'PASSED  ] [1-9]' "$WORK/shard-0.log"
}

# The tests of results against FFTW, on the device as it is and on invented ones.
ACCURACY_TESTS='*/Accuracy.*:*/Property.*:*/LongPlan.*:LargeFactor.*:ShortLines.*'
UNIT_TESTS='*'
# The device tests, but for those that need a second device or a locale that ctest makes, or take hours.
DEVICE_TESTS='-TwoDevices.*:*Locale:*/Pairs.AllAre*'
if [[ -z ${CLFFT_TEST_EVERYTHING:-} ]]; then
  # Without the slowest: the planner's sweeps, millions of points, and most invented devices.
  UNIT_TESTS='-Planner.*'
  DEVICE_TESTS+=':*/Accuracy.*_???????_*:*/Accuracy.*_????????_*:*/Property.*/*pu:*/Property.*/GroupsOfOne'
  DEVICE_TESTS+=':*/LongPlan.*:*/Streaming.*:ShortLines.*:DeviceLimits.*:Layout.*:Extensions.*'
  DEVICE_TESTS+=':*/Pairs.*:LongTables.*:*/Accuracy.*_600011_*'
fi

# cross_build ARCHITECTURE TRIPLET "TARGET...": builds for Debian on another processor. That system's
# files, with PoCL, are in $WORK/root.
cross_build() {
  install_packages "g++-$2"
  debian_root "$WORK/root" bookworm "$1" pocl-opencl-icd ocl-icd-opencl-dev libfftw3-dev libgtest-dev \
    libboost-program-options-dev nlohmann-json3-dev
  quick_build "$3" --toolchain "$PWD/cmake/toolchains/debian-cross.cmake" "-DTRIPLET=$2" "-DDEBIAN_ROOT=$WORK/root"
}

MINGW_TOOLCHAIN=(--toolchain "$PWD/cmake/toolchains/mingw.cmake")

# Installs the compiler for Windows, and puts OpenCL for it in $WORK/opencl.
prepare_mingw() {
  install_packages "${MINGW_PACKAGES[@]}"
  once "$WORK/opencl" opencl_imports "$WORK/opencl"
}

# The OpenCL headers, and an import library with the names that the host's loader has.
opencl_imports() {
  mkdir -p "$1/lib" "$1/include"
  ln -s /usr/include/CL "$1/include"
  { echo EXPORTS && nm -D --defined-only --format=just-symbols "$(cc -print-file-name=libOpenCL.so)" |
    sed -n 's/^\(cl[A-Za-z0-9]*\).*/\1/p'; } >"$1/OpenCL.def"
  x86_64-w64-mingw32-dlltool --input-def "$1/OpenCL.def" --dllname OpenCL.dll --output-lib "$1/lib/libOpenCL.a"
}

# The tests that scripts/test builds, for the targets that change only the driver.
native_tests() { build_tests test "clfft-device-tests clfft-nufft-tests"; }
NATIVE_TESTS=$PWD/build/test/bin/clfft-device-tests
NUFFT_TESTS=$PWD/build/test/bin/clfft-nufft-tests

# conda_driver PACKAGE LIBRARY: makes a driver from conda-forge the only one that later commands see.
conda_driver() {
  conda_packages "$WORK/conda" "$1"
  export OCL_ICD_VENDORS=$WORK/conda/$2
  # It needs a newer C++ runtime than Debian's. The rest of its folder would replace the loader.
  mkdir -p "$WORK/runtime"
  ln -sf "$WORK"/conda/lib/{libstdc++.so.6,libgcc_s.so.1} "$WORK/runtime"
  export LD_LIBRARY_PATH=$WORK/runtime
}

intel_cpu_driver() { conda_driver intel-opencl-rt=2026.2 lib/intel-ocl-cpu/libintelocl.so; }
pocl_7_driver() { conda_driver pocl-cpu=7.1 lib/libpocl.so.2; }

# python_package INTERPRETER [REQUIREMENT]...: builds the package for it, and makes an environment
# for the tests. The targets share one build, so only the module's own few files are compiled again.
python_package() {
  install_packages libclfft2
  once "$WORK/venv" python_environment "$@"
  mkdir -p "$PLATFORMS/python"
  WORK=$PLATFORMS/python quick_build clfft_python -U 'Python_*' -U '_Python_*' -DCLFFT_BUILD_PYTHON=ON \
    "-DPython_EXECUTABLE=$1" -DBUILD_TESTING=OFF -DCLFFT_BUILD_CLIENT=OFF
}
python_environment() {
  "$1" -m venv "$WORK/venv"
  pip_install "$WORK/venv" --only-binary :all: matplotlib pyopencl pytest scipy "${@:2}"
}

# python_tests FOLDER: runs that part of src/tests/python on the package.
python_tests() {
  PYTHONPATH=$PLATFORMS/python/build/python PYTHONDONTWRITEBYTECODE=1 \
    "$WORK/venv/bin/pytest" --quiet -rsf --capture=sys -p no:cacheprovider "src/tests/python/$1"
}

# test_conda_python PACKAGE...: runs the Python tests as scripts/test does, with that interpreter.
test_conda_python() {
  install_packages oclgrind
  conda_packages "$WORK/conda" "$@"
  python_package "$WORK/conda/bin/python"
  "$WORK/venv/bin/python" -VV
  python_tests device
  OCL_ICD_VENDORS=$OCLGRIND_DRIVER OCLGRIND_BUILD_OPTIONS=-cl-opt-disable python_tests results
}

# compile_offline GPU...: gives the kernels that these GPUs would get to their vendor's compiler.
compile_offline() {
  build_tests test "clfft-dump-kernels clfft-dump-nufft-kernels clfft_mock_driver"
  python3 -B scripts/platforms/offline.py build/test "$WORK/kernels" "$@"
}
