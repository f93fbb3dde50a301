# Sourced by the other scripts: moves to the project's root and offers the functions below.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

BUILD_PACKAGES=(g++ cmake ninja-build ocl-icd-opencl-dev pocl-opencl-icd libfftw3-dev
                libboost-program-options-dev nlohmann-json3-dev)
MPI_PACKAGES=(libopenmpi-dev openmpi-bin libfftw3-mpi-dev)
PYTHON_PACKAGES=(python3-dev python3-pyopencl python3-scipy python3-matplotlib python3-pytest libclfft2)
LINT_PACKAGES=(libgtest-dev libvkfft-dev clang-format python3-dev python3-venv)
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

# Copies what makes up a release into a new folder.
copy_sources() {
  mkdir -p "$1"
  cp -R CHANGELOG.md CMakeLists.txt CMakePresets.json LICENSE README.md cmake debian doc examples kernels pyproject.toml scripts src "$1"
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

# build PRESET "TARGET..." [CMAKE OPTION]...
build() {
  local targets
  read -ra targets <<<"$2"
  echo "Building $2 in build/$1" >&2
  cmake --preset "$1" "${@:3}" >/dev/null
  cmake --build --preset "$1" --target "${targets[@]}" >&2
}

# Builds the Python package into build/release/python.
build_python_package() {
  [[ -f build/release/CMakeCache.txt ]] || local first_time=(-DBUILD_TESTING=OFF)
  build release clfft_python "${WITH_PYTHON[@]}" "${first_time[@]}"
}
