# For rattler-build. `scripts/package conda` builds and tests it.
context:
  header: ${{ load_from_file("../src/include/clFFT.version.h") }}
  major: ${{ (header | split("Major "))[1] | split | first }}
  minor: ${{ (header | split("Minor "))[1] | split | first }}
  patch: ${{ (header | split("Patch "))[1] | split | first }}

package:
  name: clfft
  version: ${{ major }}.${{ minor }}.${{ patch }}

source:
  path: ..

build:
  number: 0
  script:
    # The client is built without FFTW, whose licence would then cover the package.
    - >-
      cmake -B build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release
      -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib
      -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
      -DBUILD_TESTING=OFF -DCLFFT_BUILD_MPI=OFF -DCLFFT_CLIENT_VERIFY=OFF
      -DCLFFT_BUILD_PYTHON=ON -DPython_EXECUTABLE="$PYTHON" -DCLFFT_PYTHON_DIR="$SP_DIR"
    - cmake --build build --parallel "$CPU_COUNT"
    - cmake --install build
  python:
    version_independent: true

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake >=3.22
    - ninja
  host:
    - libboost-devel
    - nlohmann_json
    - ocl-icd
    - opencl-headers
    - python 3.11.*
    - python-abi3
  run:
    - numpy >=1.24
    - pyopencl >=2022.3
    - python >=3.11
  run_exports:
    - ${{ pin_subpackage("clfft", upper_bound="x") }}

tests:
  - files:
      source:
        - src/tests/python/main_job.py
    requirements:
      run:
        - pocl
    script:
      - python src/tests/python/main_job.py
      - clfft-client -x 60
  - package_contents:
      include:
        - clFFT.h
      lib:
        - clFFT

about:
  summary: Fast Fourier transforms on OpenCL devices, for C, C++, Fortran and Python
  license: Apache-2.0
  license_file: LICENSE
