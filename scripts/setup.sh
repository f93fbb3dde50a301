# Sourced by the other scripts: moves to the project's root and offers the functions below.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

BUILD_PACKAGES=(g++ cmake ninja-build ocl-icd-opencl-dev pocl-opencl-icd libfftw3-dev
                libboost-program-options-dev nlohmann-json3-dev)
MPI_PACKAGES=(libopenmpi-dev openmpi-bin libfftw3-mpi-dev)
LINT_PACKAGES=(libgtest-dev libvkfft-dev clang-format python3-venv)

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
  cp -R CMakeLists.txt CMakePresets.json LICENSE README.md cmake debian doc examples kernels scripts src "$1"
}

# build PRESET "TARGET..." [CMAKE OPTION]...
build() {
  local targets
  read -ra targets <<<"$2"
  echo "Building $2 in build/$1" >&2
  cmake --preset "$1" "${@:3}" >/dev/null
  cmake --build --preset "$1" --target "${targets[@]}" >&2
}
