# Compiles the libraries and the tools' file for Windows with MinGW, without making code.
prepare_mingw
cmake --preset quick -B "$WORK/build" "${MINGW_TOOLCHAIN[@]}" "-DCMAKE_FIND_ROOT_PATH=$WORK/opencl" \
  -DCMAKE_CXX_FLAGS_NONE=-fsyntax-only -DCLFFT_WARNINGS_AS_ERRORS=ON -DBUILD_TESTING=OFF -DCLFFT_BUILD_CLIENT=OFF >/dev/null
ninja -C "$WORK/build" -t targets all | sed -n 's/\(\.c[px]*\.obj\): .*/\1/p' >"$WORK/objects"
[[ -s $WORK/objects ]]
xargs -a "$WORK/objects" ninja -C "$WORK/build" -j "$CORES"
x86_64-w64-mingw32-g++-posix -std=c++20 -fsyntax-only -Wall -Wextra -Wshadow -Werror -Wno-missing-field-initializers \
  -DNOMINMAX -DWIN32_LEAN_AND_MEAN -DCL_TARGET_OPENCL_VERSION=120 -Isrc -Isrc/include "-I$WORK/opencl/include" \
  src/tools/system/windows.cpp
