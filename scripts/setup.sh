# Sourced by the other scripts: moves to the project's root and offers the functions below.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

BUILD_PACKAGES=(g++ cmake ninja-build ocl-icd-opencl-dev pocl-opencl-icd libfftw3-dev
                libboost-program-options-dev nlohmann-json3-dev)
MPI_PACKAGES=(libopenmpi-dev openmpi-bin libfftw3-mpi-dev)
PYTHON_PACKAGES=(python3-dev python3-pyopencl python3-scipy python3-matplotlib python3-pytest libclfft2)
# The locales and the last four let the tests run Debian's programs on this library.
TEST_PACKAGES=("${BUILD_PACKAGES[@]}" "${MPI_PACKAGES[@]}" "${PYTHON_PACKAGES[@]}" libgtest-dev oclgrind pkg-config make git
               gfortran locales python3-gpyfft clfft-client libufo-bin ufo-filters)
LINT_PACKAGES=(libgtest-dev libvkfft-dev clang-format python3-dev python3-venv)
SANITIZER_PACKAGES=(clang libclang-rt-dev libgtest-dev oclgrind)
MINGW_PACKAGES=(g++-mingw-w64-x86-64-posix)
CORES=$(getconf _NPROCESSORS_ONLN)
OCLGRIND_DRIVER=/usr/lib/oclgrind/liboclgrind-rt-icd.so
# Debian's modules are for Debian's interpreter, which may not be the first on the path.
WITH_PYTHON=(-DCLFFT_BUILD_PYTHON=ON "-DPython_EXECUTABLE=$(PATH=/usr/bin:$PATH command -v python3 || echo /usr/bin/python3)")

# Installs those of the given Debian packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Going on, but you need your system's equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status} ' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing with apt-get: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# timed NAME COMMAND...: runs the command, and says how it ended and how long it took.
timed() {
  local start=$SECONDS status=0
  "${@:2}" || status=$?
  echo "=== $1 $( ((status)) && echo FAILED || echo passed) in $((SECONDS - start)) s"
  return $status
}

# side_by_side "COMMAND"...: runs them at once, and shows each one's output when it has ended. The
# first failure stops the others.
side_by_side() {
  local command logs
  local -A running=()
  logs=$(mktemp -d)
  set -m # a process group for each, so that it can be stopped whole
  for command; do
    # shellcheck disable=SC2086
    timed "$command" $command </dev/null >"$logs/${#running[@]}" 2>&1 &
    running[$!]=$logs/${#running[@]}
  done
  set +m
  trap 'for group in "${!running[@]}"; do kill -- "-$group" 2>/dev/null || true; done' EXIT
  local ended status
  while ((${#running[@]})); do
    status=0
    wait -n -p ended "${!running[@]}" || status=$?
    cat "${running[$ended]}"
    unset "running[$ended]"
    ((status == 0)) || exit $status
  done
  trap - EXIT
  rm -r "$logs"
}

# Copies what makes up a release into a new folder.
copy_sources() {
  mkdir -p "$1"
  cp -R CHANGELOG.md CMakeLists.txt CMakePresets.json LICENSE README.md cmake conda debian doc examples kernels pyproject.toml scripts src "$1"
}

# Makes a repository of them, with one commit.
commit_sources() {
  copy_sources "$1"
  git -C "$1" init -q -b main
  git -C "$1" add .
  git -C "$1" -c user.name=test -c user.email=test@example.org commit -qm "The tree under test"
}

# pip_install FOLDER PACKAGE...: installs into a virtual environment, which it makes if need be.
pip_install() {
  [[ -x $1/bin/pip ]] || python3 -m venv "$1"
  "$1/bin/pip" install -q "${@:2}" >&2
}

# once FOLDER COMMAND...: fills a new folder with the command, unless an earlier run has finished it.
once() {
  [[ ! -f $1/.finished ]] || return 0
  echo "Preparing ${1#"$PWD/"}" >&2
  rm -rf "$1"
  mkdir -p "$(dirname "$1")"
  "${@:2}"
  touch "$1/.finished"
}

# conda_packages FOLDER PACKAGE...
conda_packages() {
  command -v micromamba >/dev/null || {
    echo "This takes ${*:2} from conda-forge, and needs micromamba on the PATH." >&2
    return 1
  }
  once "$1" micromamba create --quiet --yes --root-prefix "$PWD/build/micromamba" --prefix "$1" \
    --override-channels --channel conda-forge "${@:2}"
}

# build PRESET "TARGET..." [CMAKE OPTION]...; the variable CMAKE_ARGS may hold more options.
build() {
  local targets more
  read -ra more <<<"${CMAKE_ARGS:-}"
  read -ra targets <<<"$2"
  echo "Building $2 in build/$1" >&2
  cmake --preset "$1" "${@:3}" "${more[@]}" >/dev/null
  cmake --build "build/$1" --parallel "$CORES" --target "${targets[@]}" >&2
}

# build_tests PRESET "TARGET..." [CMAKE OPTION]...: on Debian, with all that any test needs.
build_tests() {
  install_packages "${TEST_PACKAGES[@]}"
  local everything=()
  ! command -v apt-get >/dev/null || everything=(-DCLFFT_TEST_REQUIRE_ALL=ON -DCLFFT_BUILD_MPI=ON "${WITH_PYTHON[@]}")
  build "$1" "$2" -DBUILD_TESTING=ON "${everything[@]}" "${@:3}"
}

# run_tests PRESET [CTEST OPTION]...
run_tests() { ctest --test-dir "build/$1" --output-on-failure --parallel "$CORES" --no-tests=error "${@:2}"; }

# Builds the Python package into build/release/python.
build_python_package() {
  [[ -f build/release/CMakeCache.txt ]] || local first_time=(-DBUILD_TESTING=OFF)
  build release clfft_python "${WITH_PYTHON[@]}" "${first_time[@]}"
}
