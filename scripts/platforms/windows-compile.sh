# Builds the libraries with MinGW, and compiles the tools' file for Windows.
prepare_mingw
quick_build "clFFT StatTimer" "${MINGW_TOOLCHAIN[@]}" "-DCMAKE_FIND_ROOT_PATH=$WORK/opencl" \
  -DBUILD_TESTING=OFF -DCLFFT_BUILD_CLIENT=OFF
x86_64-w64-mingw32-g++-posix -std=c++20 -fsyntax-only -Wall -Wextra -Wshadow -Werror -Wno-missing-field-initializers \
  -DNOMINMAX -DWIN32_LEAN_AND_MEAN -DCL_TARGET_OPENCL_VERSION=120 -Isrc -Isrc/include "-I$WORK/opencl/include" \
  src/tools/system/windows.cpp
